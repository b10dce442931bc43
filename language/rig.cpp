#include "language/rig.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/resources.hpp"
#include "common/text.hpp"
#include "language/variables.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t most_terminals = 100;

int as_channel(const Node& node) {
  return as_integer(node, 1, most_terminals);
}

class RigReader {
 public:
  RigReader(Rig& rig, Diagnostics& diagnostics) : rig_(rig), diagnostics_(diagnostics) {}

  void read(const Node& root) {
    const Fields fields(root, "a rig",
                        {"version", "name", "twin", "simulated", "gantry", "feeders", "camera", "cards", "terminals",
                         "positions", "obstacles", "devices"},
                        diagnostics_);
    fields.check_version();
    fields.optional("name", rig_.name, as_text);
    fields.optional("twin", rig_.twin_bench, as_path);
    fields.optional("simulated", rig_.simulated, as_flag);
    rig_.simulated = rig_.simulated || rig_.twin_bench;
    rig_.has_gantry = root.find("devices") == nullptr || root.find("gantry") != nullptr ||
                      root.find("terminals") != nullptr || root.find("positions") != nullptr;
    if (rig_.has_gantry) fields.required("gantry", [&](const Node& node) { read_gantry(node); });
    fields.optional("devices", [&](const Node& node) {
      rig_.devices = read_devices(node, rig_.twin_bench.has_value(), rig_.simulated, diagnostics_);
    });
    fields.optional("feeders", [&](const Node& node) {
      read_port(Fields(node, "the feeder board", {"port", "baud"}, diagnostics_), rig_.feeders);
    });
    fields.optional("camera", [&](const Node& node) {
      read_camera(Fields(node, "the camera", {"source", "settle", "lag"}, diagnostics_), rig_.camera);
    });
    fields.optional("obstacles", [&](const Node& node) { rig_.obstacles = read_solids(node, diagnostics_); });
    each_entry(fields, "positions", [&](auto& entry) { rig_.positions[entry.key] = as_vec3(entry.value); });
    each_entry(fields, "cards", [&](auto& entry) { read_card(entry); });
    each_entry(fields, "terminals", [&](auto& entry) { read_terminal(entry); });
    if (!rig_.twin_bench) check_devices_are_named(root);
  }

 private:
  template <class Read>
  void each_entry(const Fields& fields, std::string_view key, Read&& read) {
    fields.optional(key, [&](const Node& node) {
      for (const auto& entry : as_entries(node)) diagnostics_.attempt([&] { read(entry); });
    });
  }

  // A rig is either the twin or hardware, so that neither is ever taken for the other.
  void read_address(const Fields& fields, std::string_view key, std::string& address) const {
    if (!rig_.twin_bench) return fields.required(key, address, as_text);
    fields.optional(key, [&](const Node& node) {
      throw Mistake(node.where, fmt::format("this rig has both a 'twin' and a '{}'", key),
                    "remove the 'twin' line to use hardware");
    });
  }

  void read_port(const Fields& fields, Port& port) const {
    read_address(fields, "port", port.address);
    fields.optional("baud", [&](const Node& node) { port.baud = as_integer(node, 50, 12'000'000); });
  }

  void read_camera(const Fields& fields, CameraSetup& camera) const {
    read_address(fields, "source", camera.source);
    if (camera.source.find("://") != std::string::npos) camera.lag = 1;  // Encoders and networks hold frames back.
    fields.optional("settle", camera.settle, as_duration);
    fields.optional("lag", camera.lag, as_duration);
  }

  void read_gantry(const Node& node) {
    auto& gantry = rig_.gantry;
    const Fields fields(
        node, "the gantry",
        {"port", "baud", "homing", "zero", "travel", "safe_height", "clearance", "rate", "acceleration"}, diagnostics_);
    read_port(fields, gantry.port);
    fields.optional("homing", gantry.homing, as_flag);
    fields.required("zero", gantry.zero, as_vec3);
    fields.required("safe_height", gantry.safe_height, as_number);
    fields.optional("clearance", gantry.clearance, as_positive);
    const auto per_axis = [](const Node& triple) {
      for (const auto& item : triple.items) as_positive(item);
      return as_vec3(triple);
    };
    fields.optional("rate", gantry.limits.rate_mm_per_min, per_axis);
    fields.optional("acceleration", gantry.limits.acceleration_mm_per_s2, per_axis);
    fields.required("travel", [&](const Node& ranges) {
      const Fields travel(ranges, "the travel", {"x", "y", "z"}, diagnostics_);
      travel.required("x", gantry.travel.x, as_range);
      travel.required("y", gantry.travel.y, as_range);
      travel.required("z", gantry.travel_z, as_range);
    });
  }

  void read_card(const Node::Entry& entry) {
    auto& card = cards_[entry.key] = {entry.key};
    const Fields fields(entry.value, "a card", {"pin", "tries"}, diagnostics_);
    fields.optional("pin", [&](const Node& node) {
      card.pin = node;
      // A PIN that cannot be had is a mistake only in a case that enters it.
      Diagnostics().attempt([&] { diagnostics_.secrets().add(Variables().text_of(node)); });
    });
    fields.optional("tries", [&](const Node& node) {
      card.tries = node.text == "unlimited" ? std::nullopt : std::optional(as_integer(node, 1, 100));
    });
  }

  Feeder read_feeder(const Node& node) const {
    Feeder feeder;
    const std::vector<std::string> actions = {"insert_card", "remove_card", "tap_card", "swipe_card"};
    auto keys = actions;
    keys.emplace_back("servo");
    const Fields fields(node, "a feeder", keys, diagnostics_);
    fields.required("servo", feeder.servo, as_channel);
    for (const auto& action : actions) {
      fields.optional(action, [&](const Node& angles) {
        for (const auto* angle : one_or_many(angles)) feeder.actions[action].push_back(as_integer(*angle, 0, 180));
      });
    }
    return feeder;
  }

  Card find_card(const Node& name) const {
    if (const auto found = cards_.find(as_text(name)); found != cards_.end()) return found->second;
    std::vector<std::string> known;
    for (const auto& card : cards_) known.push_back(card.first);
    throw Mistake(name.where, fmt::format("there is no card '{}' under 'cards'", name.text),
                  common::suggest(name.text, known));
  }

  void read_terminal(const Node::Entry& entry) {
    if (rig_.terminals.size() == most_terminals)
      throw Mistake(entry.where, fmt::format("more than {} terminals", most_terminals));
    if (entry.key == "any" || entry.key == "each" || entry.key.empty()) {
      throw Mistake(entry.where, fmt::format("a terminal cannot be named '{}'", entry.key));
    }
    Terminal terminal{.where = entry.where, .name = entry.key};
    const Fields fields(entry.value, "a terminal",
                        {"model", "at", "card", "feeder", "power", "camera", "software", "language"}, diagnostics_);
    fields.required("model", [&](const Node& node) {
      auto& model = models_[as_path(node)];
      if (!model) model = load_model(as_path(node), diagnostics_, node.where);
      terminal.model = model;
    });
    fields.required("at", terminal.at, as_vec2);
    fields.optional("software", terminal.software, as_text);
    fields.optional("language", terminal.language_override, as_text);
    fields.optional("card", [&](const Node& node) { terminal.card = find_card(node); });
    fields.optional("feeder", [&](const Node& node) { terminal.feeder = read_feeder(node); });
    fields.optional("power", terminal.power_channel, as_channel);
    fields.optional("camera", [&](const Node& node) {
      const Fields camera(node, "a fixed camera", {"source", "settle", "lag", "corners", "blocked_within"},
                          diagnostics_);
      auto& fixed = terminal.camera.emplace();
      read_camera(camera, fixed.setup);
      camera.optional("corners", fixed.corners, as_corners);
      camera.required("blocked_within", fixed.blocked_within, as_area);
    });
    for (const auto& other : rig_.terminals) refuse_sharing(terminal, other);
    if (terminal.model) rig_.terminals.push_back(std::move(terminal));
  }

  void refuse_sharing(const Terminal& terminal, const Terminal& other) const {
    const auto refuse = [&](bool shared, std::string_view what) {
      if (shared)
        diagnostics_.add(terminal.where, fmt::format("'{}' has the same {} as '{}'", terminal.name, what, other.name));
    };
    refuse(terminal.card && other.card && terminal.card->name == other.card->name, "card");
    refuse(terminal.feeder && other.feeder && terminal.feeder->servo == other.feeder->servo, "servo");
    refuse(terminal.power_channel && terminal.power_channel == other.power_channel, "power channel");
  }

  void check_devices_are_named(const Node& root) const {
    for (const auto& terminal : rig_.terminals) {
      if ((terminal.feeder || terminal.power_channel) && root.find("feeders") == nullptr) {
        diagnostics_.add(terminal.where, fmt::format("'{}' needs the feeder board, which the rig lacks", terminal.name),
                         "add 'feeders: {port: /dev/serial/by-id/...}'");
      }
    }
  }

  Rig& rig_;
  Diagnostics& diagnostics_;
  std::map<std::string, Card> cards_;
  std::map<std::filesystem::path, std::shared_ptr<const TerminalModel>> models_;
};

}  // namespace

const Terminal* Rig::find_terminal(std::string_view terminal_name) const {
  const auto found = std::find_if(terminals.begin(), terminals.end(), [&](auto& t) { return t.name == terminal_name; });
  return found == terminals.end() ? nullptr : &*found;
}

std::vector<std::string> Rig::terminal_names() const {
  std::vector<std::string> names(terminals.size());
  std::transform(terminals.begin(), terminals.end(), names.begin(), [](auto& terminal) { return terminal.name; });
  return names;
}

Rig load_rig(const std::filesystem::path& file, Diagnostics& diagnostics, const Location& named_at) {
  const auto root = load_yaml(file, diagnostics, named_at);
  Rig rig{.where = root.where, .name = file.stem()};
  RigReader(rig, diagnostics).read(root);
  return rig;
}

std::filesystem::path rig_file(const Node& name) {
  return common::fold(name.text) == "twin" ? common::resource_path("config/rigs/twin.yaml") : as_path(name);
}

}  // namespace language
