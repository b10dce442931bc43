#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "commissioning/yaml_writer.hpp"
#include "language/rig.hpp"

namespace commissioning {

struct DraftKey {
  std::string name;
  common::Vec3 at;
  bool guessed = false;  // Filled in from the grid, and not yet marked.
};

/// `One` is `1`, and `#` or `Hashtag` is `hash`.
std::string canonical_key_name(const std::string& name);

/// A terminal model that is being taught or imported. Its positions are in rig coordinates.
class ModelDraft {
 public:
  explicit ModelDraft(const std::string& name);
  /// Starts from a model file, keeping all that is not taught again. Throws language::InputError.
  ModelDraft(const std::filesystem::path& file, common::Vec2 at);

  const std::vector<DraftKey>& keys() const { return keys_; }
  const DraftKey* find(const std::string& name) const;
  void mark(const std::string& name, common::Vec3 at);
  bool forget(const std::string& name);
  /// Guesses the keys of a payment keypad that are not marked, now and after every further mark.
  /// False unless three marked keys span it.
  bool fill_grid();

  const std::optional<language::TouchScreen>& touch() const { return touch_; }
  /// `labels` gives on-screen keys by name. Keys that the model has already are kept.
  void set_touch(const language::TouchScreen& screen, const std::map<std::string, std::string>& labels);

  /// What the rig's `at` must be: the "1" key, or without keys the touch screen's centre, unless the model came with
  /// another origin.
  common::Vec2 origin() const;
  void set_origin(common::Vec2 origin) { origin_ = origin; }
  /// Moves the whole terminal.
  void move_by(common::Vec2 offset);

  const std::optional<common::Vec2>& viewpoint() const { return viewpoint_; }
  void set_view(common::Vec2 viewpoint, const std::optional<common::Corners>& corners);
  const std::string& language() const { return language_; }
  void set_language(const std::string& language);
  void set_idle_text(const std::string& text);
  bool has_idle_text() const;
  double key_travel() const { return key_travel_; }
  void set_key_travel(double travel_mm);

  std::string to_yaml(const std::string& heading) const;

 private:
  void add_usual_settings(Node& root) const;
  void move_touch_by(common::Vec2 offset);

  Node root_;
  std::vector<DraftKey> keys_;  // In the order of their first marking.
  std::optional<language::TouchScreen> touch_;
  std::optional<common::Vec2> origin_;
  std::optional<common::Vec2> viewpoint_;
  std::string language_ = "eng";
  double key_travel_;
  bool filling_ = false;
  std::vector<std::string> forgotten_;
};

}  // namespace commissioning
