#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/rig.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t most_keys = 500;
constexpr size_t most_boxes = 1000;

void read_keys(const Node& node, TerminalModel& model, Diagnostics& diagnostics) {
  if (as_entries(node).size() > most_keys) throw Mistake(node.where, fmt::format("more than {} keys", most_keys));
  for (const auto& entry : node.entries) {
    diagnostics.attempt([&] {
      if (const auto* other = model.find_key(entry.key)) {
        throw Mistake(entry.where, fmt::format("'{}' and '{}' name the same key", entry.key, other->name));
      }
      model.keys.push_back({entry.key, as_vec3(entry.value), entry.where});
    });
  }
}

Node as_screen_texts(const Node& node) {
  if (!node.is_map()) as_texts(node);
  for (const auto& language : node.entries) as_texts(language.value);
  return node;
}

void read_sections(const Fields& fields, TerminalModel& model, Diagnostics& diagnostics) {
  fields.optional("keypad", [&](const Node& node) {
    const Fields keypad(node, "the keypad", {"key_size", "travel", "tolerance", "hold"}, diagnostics);
    keypad.optional("key_size", model.keypad.key_size, as_vec2);
    keypad.optional("travel", model.keypad.travel, as_positive);
    keypad.optional("tolerance", model.keypad.tolerance, as_number);
    keypad.optional("hold", model.keypad.hold, as_duration);
  });
  fields.optional("display", [&](const Node& node) {
    const Fields display(node, "the display", {"look_from", "corners", "region", "language"}, diagnostics);
    display.optional("look_from", model.look_from, as_vec2);
    display.optional("corners", model.corners, as_corners);
    display.optional("region", model.region, as_region);
    display.optional("language", model.language, as_text);
  });
  fields.optional("timing", [&](const Node& node) {
    const Fields timing(node, "the timing", {"response", "prompt_timeout", "boot", "typical"}, diagnostics);
    timing.optional("response", model.response, as_duration);
    timing.optional("prompt_timeout", model.prompt_timeout, as_duration);
    timing.optional("boot", model.boot, as_duration);
    timing.optional("typical", [&](const Node& delays) {
      for (const auto& entry : as_entries(delays))
        model.typical_delays[common::fold(entry.key)] = as_duration(entry.value);
    });
  });
  fields.optional("screens", [&](const Node& node) {
    Fields(node, "'screens'", {"idle"}, diagnostics).optional("idle", model.idle_screen, as_screen_texts);
  });
  fields.optional("pin", [&](const Node& node) {
    const Fields pin(node, "'pin'", {"confirm", "accepted"}, diagnostics);
    pin.optional("accepted", model.pin_accepted, as_screen_texts);
    pin.optional("confirm", [&](const Node& name) {
      const auto* key = model.find_key(as_text(name));
      if (key == nullptr) throw Mistake(name.where, fmt::format("this model has no key '{}'", name.text));
      model.pin_confirm_key = key->name;
    });
  });
}

}  // namespace

const Key* TerminalModel::find_key(std::string_view key_name) const {
  const auto named = [&](auto&& same) -> const Key* {
    if (const auto found = std::ranges::find_if(keys, same); found != keys.end()) return &*found;
    if (!touch) return nullptr;
    const auto found = std::ranges::find_if(touch->keys, same);
    return found == touch->keys.end() ? nullptr : &*found;
  };
  if (const auto* exact = named([&](const Key& key) { return key.name == key_name; })) return exact;
  const auto canonical = [](std::string_view text) {
    return text == "*" ? "star" : text == "#" ? "hash" : common::fold(text);
  };
  return named([&, wanted = canonical(key_name)](const Key& key) { return canonical(key.name) == wanted; });
}

std::vector<std::string> Terminal::screen_texts(const Node& setting) const {
  const auto* texts = setting.is_map() ? setting.find(language()) : &setting;
  return texts == nullptr || texts->kind == Node::Kind::empty ? std::vector<std::string>{} : as_texts(*texts);
}

std::vector<Solid> read_solids(const Node& list, Diagnostics& diagnostics) {
  if (list.items.size() > most_boxes) throw Mistake(list.where, fmt::format("more than {} boxes", most_boxes));
  std::vector<Solid> solids;
  for (const auto& node : as_list(list)) {
    auto& solid = solids.emplace_back(Solid{"the box on line " + std::to_string(node.where.line)});
    const Fields fields(node, "a box", {"name", "x", "y", "top"}, diagnostics);
    fields.optional("name", solid.name, as_text);
    fields.required("x", solid.area.x, as_range);
    fields.required("y", solid.area.y, as_range);
    fields.required("top", solid.top, as_number);
  }
  return solids;
}

std::shared_ptr<const TerminalModel> load_model(const std::filesystem::path& file, Diagnostics& diagnostics,
                                                const Location& named_at) {
  const auto root = load_yaml(file, diagnostics, named_at);
  auto model = std::make_shared<TerminalModel>();
  model->where = root.where;
  model->name = file.stem();
  const Fields fields(root, "a terminal model",
                      {"version", "name", "keys", "keypad", "touch", "heights", "display", "timing", "screens", "pin",
                       "recovery", "probe"},
                      diagnostics);
  fields.check_version();
  fields.optional("name", model->name, as_text);
  const auto keys = [&](const Node& node) { read_keys(node, *model, diagnostics); };
  fields.find("touch") != nullptr ? fields.optional("keys", keys) : fields.required("keys", keys);
  fields.optional("touch", [&](const Node& node) { read_touch_screen(node, *model, diagnostics); });
  fields.optional("heights", [&](const Node& node) { model->heights = read_solids(node, diagnostics); });
  read_sections(fields, *model, diagnostics);
  fields.optional("recovery", [&](const Node& node) {
    for (const auto& stage : as_list(node)) model->recovery.push_back(parse_steps(stage, {}, diagnostics));
  });
  fields.optional("probe", [&](const Node& node) {
    if (model->recovery.empty()) throw Mistake(node.where, "a 'probe' needs a 'recovery' to undo it");
    model->probe = parse_steps(node, {}, diagnostics);
  });
  return model;
}

}  // namespace language
