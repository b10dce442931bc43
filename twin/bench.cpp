#include "twin/bench.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "common/text.hpp"
#include "firmware/feeder_logic.hpp"
#include "language/yaml_reader.hpp"
#include "twin/touch_screen.hpp"

namespace twin {
namespace {

using language::Diagnostics;
using language::Fields;
using language::Mistake;
using language::Node;

template <class Value>
auto one_of(std::map<std::string, Value> choices) {
  return [choices = std::move(choices)](const Node& node) {
    const std::string name = language::as_text(node);
    if (choices.contains(name)) return choices.at(name);
    std::vector<std::string> known;
    known.reserve(choices.size());
    for (const auto& choice : choices) known.push_back(choice.first);
    throw Mistake(node.where, fmt::format("the twin has no '{}'", name), common::suggest(name, known));
  };
}

auto whole_from(int least, int most) {
  return [=](const Node& node) { return language::as_integer(node, least, most); };
}

std::map<int, double> read_grbl_settings(const Node& node, GrblVersion version, Diagnostics& diagnostics) {
  std::map<int, double> values;
  GrblSettings trial(GrblDialect{version});
  if (const Node* homing = node.find("22")) trial.set(22, language::as_number(*homing));
  for (const Node::Entry& entry : language::as_entries(node)) {
    diagnostics.attempt([&] {
      const int number = language::as_integer(Node::scalar(entry.key, entry.where), 0, 255);
      values[number] = language::as_number(entry.value);
      if (GrblSettings(trial).set(number, values[number]) == GrblError::none) return;
      throw Mistake(entry.where, fmt::format("GRBL refuses ${}={}", number, entry.value.text),
                    "give a setting that `$$` lists, and a value that GRBL allows; soft limits need `22: 1`");
    });
  }
  return values;
}

Box read_frame(const Node& node, Diagnostics& diagnostics) {
  const Fields fields(node, "the frame", {"x", "y", "z"}, diagnostics);
  Box frame;
  for (size_t index = 0; index < axes.size(); ++index) {
    fields.required(std::string(1, "xyz"[index]), [&](const Node& value) {
      const Range range = language::as_range(value);
      frame.low.*axes[index] = range.low;
      frame.high.*axes[index] = range.high;
    });
  }
  return frame;
}

void read_gantry(const Node& node, Bench& bench, Diagnostics& diagnostics) {
  const Fields fields(node, "the twin's gantry",
                      {"grbl", "settings", "bootloader", "start", "switches", "frame", "camera_offset"}, diagnostics);
  GrblSetup& gantry = bench.gantry;
  gantry.bootloader = 1;
  fields.optional("grbl", gantry.version,
                  one_of<GrblVersion>({{"1.1h", GrblVersion::v1_1h}, {"0.9j", GrblVersion::v0_9j}}));
  fields.optional("settings",
                  [&](const Node& value) { gantry.settings = read_grbl_settings(value, gantry.version, diagnostics); });
  fields.optional("bootloader", gantry.bootloader, language::as_duration);
  fields.required("start", gantry.mechanics.start, language::as_vec3);
  fields.optional("switches", gantry.mechanics.switches, language::as_vec3);
  fields.required("frame", [&](const Node& value) { gantry.mechanics.frame = read_frame(value, diagnostics); });
  fields.required("camera_offset", bench.camera_offset, language::as_vec2);
}

Key read_keypad(const Node& node, Diagnostics& diagnostics) {
  const Fields fields(node, "a keypad", {"key_size", "travel", "tolerance", "hold"}, diagnostics);
  Key key;
  fields.optional("key_size", key.size, language::as_vec2);
  fields.optional("travel", key.travel, language::as_positive);
  fields.optional("tolerance", key.tolerance, language::as_positive);
  fields.optional("hold", key.hold, language::as_duration);
  return key;
}

Solid read_solid(const Node& node, Diagnostics& diagnostics) {
  const Fields fields(node, "a solid", {"x", "y", "top"}, diagnostics);
  Solid solid;
  fields.required("x", solid.area.x, language::as_range);
  fields.required("y", solid.area.y, language::as_range);
  fields.required("top", solid.top, language::as_number);
  return solid;
}

/// Reads a build file, and stands the terminal with its "1" key at `at`.
void read_build(const Node& name, Vec2 at, BenchTerminal& terminal, Diagnostics& diagnostics) {
  const Node root = language::load_yaml(language::as_path(name), diagnostics, name.where);
  const Fields fields(root, "a terminal build",
                      {"version", "display", "display_centre", "keypad", "keys", "glass", "solids"}, diagnostics);
  fields.check_version();
  fields.required("display", terminal.display,
                  one_of<DisplayKind>({{"dot-matrix", DisplayKind::dot_matrix},
                                       {"colour-tft", DisplayKind::colour_tft},
                                       {"touch", DisplayKind::touch},
                                       {"touch-wide", DisplayKind::touch_wide},
                                       {"touch-tall", DisplayKind::touch_tall}}));
  fields.required("display_centre",
                  [&](const Node& value) { terminal.display_centre = at + language::as_vec2(value); });
  Key key;
  fields.optional("keypad", [&](const Node& value) { key = read_keypad(value, diagnostics); });
  if (shows_pages(terminal.display)) {
    fields.required("glass", [&](const Node& height) {
      Key& glass = terminal.keys.emplace_back(key);
      glass.name = "glass";
      glass.at = {terminal.display_centre.x, terminal.display_centre.y, language::as_number(height) - key.travel};
      glass.size = display_size_mm(terminal.display);
      glass.glass = true;
    });
  }
  fields.optional("keys", [&](const Node& keys) {
    for (const Node::Entry& entry : language::as_entries(keys)) {
      key.name = entry.key;
      diagnostics.attempt([&] { key.at = language::as_vec3(entry.value) + Vec3{at.x, at.y, 0}; });
      terminal.keys.push_back(key);
    }
  });
  fields.required("solids", [&](const Node& solids) {
    for (const Node& item : language::as_list(solids)) {
      const Solid solid = read_solid(item, diagnostics);
      terminal.solids.push_back({solid.area.moved(at), solid.top});
    }
  });
}

void read_feeder(const Node& node, BenchTerminal& terminal, Diagnostics& diagnostics) {
  const Fields fields(node, "the twin's feeder", {"servo", "card_in", "card_out"}, diagnostics);
  fields.required("servo", terminal.servo, whole_from(1, firmware::servo_count));
  fields.optional("card_in", terminal.card_in_degrees, whole_from(0, firmware::max_angle_degrees));
  fields.optional("card_out", terminal.card_out_degrees, whole_from(0, firmware::max_angle_degrees));
}

BenchTerminal read_terminal(const Node::Entry& entry, Diagnostics& diagnostics) {
  const Fields fields(entry.value, "the twin's terminal",
                      {"build", "at", "feeder", "power", "camera_blocked_within", "language", "pin", "card_number",
                       "boot_time", "authorization_drift_per_hour", "disabled", "shuffle"},
                      diagnostics);
  BenchTerminal terminal{.name = entry.key};
  Vec2 at;
  fields.required("at", at, language::as_vec2);
  fields.required("build", [&](const Node& value) { read_build(value, at, terminal, diagnostics); });
  fields.optional("feeder", [&](const Node& value) { read_feeder(value, terminal, diagnostics); });
  fields.optional("power", terminal.power_channel, whole_from(1, firmware::power_channel_count));
  fields.optional("camera_blocked_within",
                  [&](const Node& value) { terminal.camera_blocked_within = language::as_area(value).moved(at); });

  ApplicationSettings& application = terminal.application;
  fields.optional("language", application.language,
                  one_of<Language>({{"en", Language::english}, {"fi", Language::finnish}, {"sv", Language::swedish}}));
  fields.optional("pin", application.pin, language::as_text);
  fields.optional("card_number", application.card_number, language::as_text);
  fields.optional("boot_time", application.boot_time, language::as_duration);
  fields.optional("authorization_drift_per_hour", application.authorization_drift_per_hour, language::as_duration);
  if (shows_pages(terminal.display)) application.shuffle = Shuffle::each_pin;
  fields.optional(
      "shuffle", application.shuffle,
      one_of<Shuffle>({{"never", Shuffle::never}, {"each-pin", Shuffle::each_pin}, {"each-key", Shuffle::each_key}}));
  fields.optional("disabled", [&](const Node& names) {
    std::map<std::string, std::string> buttons;
    for (const std::string& name : widget_names()) buttons.emplace(name, name);
    for (const Node* name : language::one_or_many(names)) application.disabled.insert(one_of(buttons)(*name));
  });
  return terminal;
}

BenchDevice read_bench_device(const Node::Entry& entry, const Bench& bench, Diagnostics& diagnostics) {
  using Kind = BenchDevice::Kind;
  using firmware::DataType;
  const Fields fields(entry.value, "the twin's device", {"kind", "data_type", "terminal"}, diagnostics);
  BenchDevice device{.name = entry.key};
  fields.required("kind", device.kind,
                  one_of<Kind>({{"inference-board", Kind::inference_board},
                                {"log-port", Kind::log_port},
                                {"pid-board", Kind::pid_board},
                                {"sdl-core", Kind::sdl_core}}));
  fields.optional("data_type", device.data_type,
                  one_of<DataType>({{"image-grayscale", DataType::image_grayscale},
                                    {"audio-pcm-16khz-mono-s16", DataType::audio_pcm_16khz_mono_s16},
                                    {"raw-int8", DataType::raw_int8},
                                    {"raw-float", DataType::raw_float}}));
  if (device.kind != Kind::log_port) return device;
  std::map<std::string, size_t> terminals;
  for (const BenchTerminal& terminal : bench.terminals) terminals.emplace(terminal.name, terminals.size());
  fields.required("terminal", device.terminal, one_of(terminals));
  return device;
}

template <class Part>
std::vector<std::string> names_of_parts(const std::vector<Part>& parts) {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const Part& part : parts) names.push_back(part.name);
  return names;
}

}  // namespace

std::vector<std::string> Bench::terminal_names() const {
  return names_of_parts(terminals);
}

std::vector<std::string> Bench::device_names() const {
  return names_of_parts(devices);
}

Obstacles Bench::obstacles() const {
  Obstacles all{.frame = gantry.mechanics.frame};
  for (const BenchTerminal& terminal : terminals) {
    all.solids.insert(all.solids.end(), terminal.solids.begin(), terminal.solids.end());
    all.keys.insert(all.keys.end(), terminal.keys.begin(), terminal.keys.end());
  }
  return all;
}

Bench load_bench(const std::filesystem::path& file) {
  Bench bench;
  Diagnostics diagnostics;
  diagnostics.attempt([&] {
    const Node root = language::load_yaml(file, diagnostics);
    const Fields fields(root, "a twin's bench", {"version", "gantry", "terminals", "devices"}, diagnostics);
    fields.check_version();
    fields.required("gantry", [&](const Node& value) { read_gantry(value, bench, diagnostics); });
    fields.required("terminals", [&](const Node& terminals) {
      for (const Node::Entry& entry : language::as_entries(terminals)) {
        bench.terminals.push_back(read_terminal(entry, diagnostics));
      }
    });
    fields.optional("devices", [&](const Node& devices) {
      for (const Node::Entry& entry : language::as_entries(devices)) {
        bench.devices.push_back(read_bench_device(entry, bench, diagnostics));
      }
    });
  });
  diagnostics.throw_if_any();
  return bench;
}

}  // namespace twin
