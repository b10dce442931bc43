#include "commissioning/model_draft.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "commissioning/key_grid.hpp"
#include "common/text.hpp"
#include "language/rig.hpp"

namespace commissioning {

std::string canonical_key_name(const std::string& name) {
  static const std::map<std::string, std::string> names = {
      {"zero", "0"}, {"one", "1"},        {"two", "2"},     {"three", "3"}, {"four", "4"},        {"five", "5"},
      {"six", "6"},  {"seven", "7"},      {"eight", "8"},   {"nine", "9"},  {"*", "star"},        {"star", "star"},
      {"#", "hash"}, {"hashtag", "hash"}, {"hash", "hash"}, {"red", "red"}, {"yellow", "yellow"}, {"green", "green"}};
  const auto found = names.find(common::fold(name));
  return found == names.end() ? name : found->second;
}

ModelDraft::ModelDraft(const std::string& name)
    : root_(map_of({{"version", to_node(1)}, {"name", Node::scalar(name)}, {"keys", {}}})),
      key_travel_(language::Keypad().travel) {}

ModelDraft::ModelDraft(const std::filesystem::path& file, common::Vec2 at) : origin_(at) {
  language::Diagnostics diagnostics;
  std::shared_ptr<const language::TerminalModel> model;
  diagnostics.attempt([&] {
    model = language::load_model(file, diagnostics);
    root_ = language::load_yaml(file, diagnostics);
  });
  diagnostics.throw_if_any();
  for (const auto& key : model->keys) keys_.push_back({key.name, key.at + common::Vec3{at.x, at.y, 0}});
  if (model->look_from) viewpoint_ = at + *model->look_from;
  touch_ = model->touch;
  move_touch_by(at);
  language_ = model->language;
  key_travel_ = model->keypad.travel;
}

const DraftKey* ModelDraft::find(const std::string& name) const {
  const auto compared = [](const std::string& text) { return common::fold(canonical_key_name(text)); };
  const auto found = std::ranges::find(keys_, compared(name), [&](auto& key) { return compared(key.name); });
  return found == keys_.end() ? nullptr : &*found;
}

void ModelDraft::mark(const std::string& name, common::Vec3 at) {
  if (const auto* known = find(name)) {
    keys_[known - keys_.data()] = {known->name, at};
  } else {
    keys_.push_back({canonical_key_name(name), at});
  }
  if (filling_) fill_grid();
}

bool ModelDraft::forget(const std::string& name) {
  const auto* known = find(name);
  if (known == nullptr) return false;
  forgotten_.push_back(known->name);
  keys_.erase(keys_.begin() + (known - keys_.data()));
  return true;
}

bool ModelDraft::fill_grid() {
  std::vector<GridKey> marked;
  for (const auto& key : keys_) {
    if (!key.guessed) marked.push_back({canonical_key_name(key.name), key.at});
  }
  const auto guesses = guess_grid(marked);
  if (!guesses) return false;
  std::erase_if(keys_, [](const DraftKey& key) { return key.guessed; });
  for (const auto& [name, at] : *guesses) {
    if (std::ranges::count(forgotten_, name) == 0) keys_.push_back({name, at, true});
  }
  filling_ = true;
  return true;
}

void ModelDraft::set_touch(const language::TouchScreen& screen, const std::map<std::string, std::string>& labels) {
  touch_ = screen;
  auto& touch = entry_of(root_, "touch");
  for (const char* corner : {"top_left", "top_right", "bottom_left"}) entry_of(touch, corner);  // They come first.
  if (touch.find("keys") != nullptr) return;
  for (const auto& [name, label] : labels) {
    if (find(name) == nullptr) entry_of(entry_of(touch, "keys"), name) = Node::scalar(label);
  }
}

void ModelDraft::move_touch_by(common::Vec2 offset) {
  if (!touch_) return;
  for (auto* corner : {&touch_->top_left, &touch_->top_right, &touch_->bottom_left}) {
    *corner = *corner + common::Vec3{offset.x, offset.y, 0};
  }
}

common::Vec2 ModelDraft::origin() const {
  if (!origin_ && keys_.empty() && touch_) {
    const auto centre = touch_->point({0.5, 0.5});
    return {std::round(centre.x), std::round(centre.y)};
  }
  if (origin_ || keys_.empty()) return origin_.value_or(common::Vec2());
  return (find("1") != nullptr ? find("1") : keys_.data())->at.xy();
}

void ModelDraft::move_by(common::Vec2 offset) {
  for (auto& key : keys_) key.at = key.at + common::Vec3{offset.x, offset.y, 0};
  move_touch_by(offset);
  if (origin_) origin_ = *origin_ + offset;
  if (viewpoint_) viewpoint_ = *viewpoint_ + offset;
}

void ModelDraft::set_view(common::Vec2 viewpoint, const std::optional<common::Corners>& corners) {
  viewpoint_ = viewpoint;
  auto& display = entry_of(root_, "display");
  entry_of(display, "look_from");  // Keeps its place before the corners.
  if (corners) entry_of(display, "corners") = to_node(*corners);
}

void ModelDraft::set_language(const std::string& language) {
  language_ = language;
  entry_of(entry_of(root_, "display"), "language") = Node::scalar(language);
}

void ModelDraft::set_idle_text(const std::string& text) {
  auto& idle = entry_of(entry_of(root_, "screens"), "idle");
  (idle.is_map() ? entry_of(idle, language_) : idle) = Node::scalar(text);
}

bool ModelDraft::has_idle_text() const {
  const auto* screens = root_.find("screens");
  return screens != nullptr && screens->find("idle") != nullptr;
}

void ModelDraft::set_key_travel(double travel_mm) {
  key_travel_ = travel_mm;
  entry_of(entry_of(root_, "keypad"), "travel") = to_node(travel_mm);
}

std::string ModelDraft::to_yaml(const std::string& heading) const {
  auto root = root_;
  auto sorted = keys_;
  std::ranges::stable_sort(sorted, {}, [](const DraftKey& key) { return grid_index(canonical_key_name(key.name)); });
  auto& keys = entry_of(root, "keys") = map_of({});
  for (const auto& key : sorted) entry_of(keys, key.name) = to_node(key.at - common::Vec3{origin().x, origin().y, 0});
  if (touch_) {
    const common::Vec3 from{origin().x, origin().y, 0};
    auto& touch = entry_of(root, "touch");
    entry_of(touch, "top_left") = to_node(touch_->top_left - from);
    entry_of(touch, "top_right") = to_node(touch_->top_right - from);
    entry_of(touch, "bottom_left") = to_node(touch_->bottom_left - from);
    if (keys_.empty()) std::erase_if(root.entries, [](auto& entry) { return entry.key == "keys"; });
    // A key that was marked since is no longer looked for on the screen.
    if (auto* labels = root.find("touch")->find("keys"))
      std::erase_if(labels->entries, [&](auto& entry) { return find(entry.key) != nullptr; });
  }
  if (viewpoint_) entry_of(entry_of(root, "display"), "look_from") = to_node(*viewpoint_ - origin());
  add_usual_settings(root);
  return commissioning::to_yaml(
      root, heading + "\nMillimetres. X and Y count from the rig's 'at'; Z is the height at full press.");
}

void ModelDraft::add_usual_settings(Node& root) const {
  const auto* labels = touch_ ? root_.find("touch")->find("keys") : nullptr;
  const auto first_of = [&](std::initializer_list<const char*> names) -> std::optional<std::string> {
    for (const char* name : names) {
      if (const auto* key = find(name)) return key->name;
      if (labels != nullptr && labels->find(name) != nullptr) return name;
    }
    return std::nullopt;
  };
  const auto confirm = first_of({"green", "ok", "enter"});
  if (confirm && root.find("pin") == nullptr) {
    // Only an approval proves a PIN for certain, since a bank may check it while the terminal says "Authorizing".
    const auto approved = map_of(
        {{"eng", Node::scalar("Approved")}, {"fin", Node::scalar("Hyväksytty")}, {"swe", Node::scalar("Godkänt")}});
    entry_of(root, "pin") = map_of({{"confirm", Node::scalar(*confirm)}, {"accepted", approved}});
  }
  if (root.find("recovery") != nullptr) return;
  const auto stage = [](const char* step, const std::string& value) {
    return list_of({map_of({{step, Node::scalar(value)}})});
  };
  auto& recovery = entry_of(root, "recovery") = list_of({});
  const auto cancel = first_of({"red", "cancel", "stop"});
  if (cancel) recovery.items.push_back(stage("press", *cancel));
  recovery.items.push_back(stage("power", "cycle"));
  if (cancel && first_of({"1"})) entry_of(root, "probe") = stage("press", "1");
}

}  // namespace commissioning
