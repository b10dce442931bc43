#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry.hpp"
#include "common/motion.hpp"
#include "language/device.hpp"
#include "language/step.hpp"
#include "screens/locator.hpp"

// What rig files and terminal models say. docs/rigs.md describes each setting.
namespace language {

using common::Seconds;

/// A box standing on the table.
struct Solid {
  std::string name;
  common::Area area;
  double top = 0;
};

struct Key {
  std::string name;
  common::Vec3 at;  // X and Y from the "1" key; Z at full press, from the table.
  Location where;
  bool on_screen = false;  // It is looked for on the touch screen, and has no `at`.
  /// How, by language, or under "" for all. A digit has none, since a pad's ten are found together.
  std::map<std::string, screens::Locator> labels;
};

/// Where the tool presses a display. X and Y from the terminal's `at`; Z at full press, from the table.
struct TouchScreen {
  common::Vec3 top_left;
  common::Vec3 top_right;
  common::Vec3 bottom_left;
  std::vector<Key> keys;
  bool reshuffles = false;  // Its PIN pad changes after every digit.

  /// Fractions count from the display's top left.
  common::Vec3 point(common::Vec2 fraction) const;
  common::Vec2 fraction_at(common::Vec2 point) const;
  std::array<common::Vec3, 4> corners() const { return {top_left, top_right, point({1, 1}), bottom_left}; }
  /// Why these corners cannot be a display's, or nothing.
  std::optional<std::string> flaw() const;
};

struct Keypad {
  common::Vec2 key_size{8, 8};
  double travel = 3;
  double tolerance = 0;
  Seconds hold = 0.08;
};

struct TerminalModel {
  Location where;
  std::string name;
  std::vector<Key> keys;
  Keypad keypad;
  std::optional<TouchScreen> touch;
  std::vector<Solid> heights;  // X and Y from the "1" key. Empty if they were not measured.

  std::optional<common::Vec2> look_from;
  std::optional<common::Corners> corners;
  std::optional<common::Area> region;
  std::string language = "eng";

  Seconds response = 0.5;
  Seconds prompt_timeout = 30;
  Seconds boot = 60;
  std::map<std::string, Seconds> typical_delays;  // From an input until a screen, by its folded text. For estimates.

  Node idle_screen;  // Like `pin_accepted`: a text, or texts by language.
  std::string pin_confirm_key;
  Node pin_accepted;
  std::vector<Steps> recovery;
  Steps probe;  // Takes a working terminal off its idle screen.

  /// Ignores letter case, and knows `*` as star and `#` as hash. Null if there is none.
  const Key* find_key(std::string_view key_name) const;
};

struct Card {
  std::string name;
  Node pin;                      // As written, since it may come from the environment and is only looked up when used.
  std::optional<int> tries = 3;  // Wrong PINs in a row that block it. None if it may be blocked.
};

struct Feeder {
  int servo = 0;
  std::map<std::string, std::vector<int>> actions;  // The angles to pass through, by step name.
};

struct CameraSetup {
  std::string source;
  Seconds settle = 0.1;
  Seconds lag = 0.2;
};

struct FixedCamera {
  CameraSetup setup;
  std::optional<common::Corners> corners;
  common::Area blocked_within;  // Tool positions, from the "1" key, at which the gantry hides the display.
};

struct Terminal {
  Location where;
  std::string name;
  std::shared_ptr<const TerminalModel> model;
  common::Vec2 at;
  std::string software;
  std::string language_override;
  std::optional<Card> card;
  std::optional<Feeder> feeder;
  std::optional<int> power_channel;
  std::optional<FixedCamera> camera;

  const std::string& language() const { return language_override.empty() ? model->language : language_override; }
  /// The texts that a model's setting gives for this terminal's language.
  std::vector<std::string> screen_texts(const Node& setting) const;
  /// Null if the key has none for this terminal's language.
  const screens::Locator* label_of(const Key& key) const;
};

struct Port {
  std::string address;
  int baud = 115200;
};

struct Gantry {
  Port port;
  bool homing = true;
  common::Vec3 zero;
  common::Area travel;
  common::Range travel_z;
  double safe_height = 0;
  double clearance = 1.5;
  common::MachineLimits limits;  // For estimates. A run takes them from the controller.
};

struct Rig {
  Location where;
  std::string name;
  std::optional<std::filesystem::path> twin_bench;
  bool simulated = false;
  bool has_gantry = true;  // A rig of devices alone has none.
  Gantry gantry;
  Port feeders;
  CameraSetup camera;
  std::map<std::string, common::Vec3> positions;
  std::vector<Solid> obstacles;
  std::vector<Terminal> terminals;
  std::vector<Device> devices;

  const Terminal* find_terminal(std::string_view terminal_name) const;
  std::vector<std::string> terminal_names() const;
};

/// Both collect mistakes, and throw a Mistake only if the file cannot be read at all.
Rig load_rig(const std::filesystem::path& file, Diagnostics& diagnostics, const Location& named_at = {});
std::shared_ptr<const TerminalModel> load_model(const std::filesystem::path& file, Diagnostics& diagnostics,
                                                const Location& named_at = {});

/// Reads a model's `heights` or a rig's `obstacles`.
std::vector<Solid> read_solids(const Node& list, Diagnostics& diagnostics);

/// Adds a model's `touch` to it, after its `keys`.
void read_touch_screen(const Node& node, TerminalModel& model, Diagnostics& diagnostics);

/// The file that `--rig` or `rig:` stands for: `twin` is the built-in one.
std::filesystem::path rig_file(const Node& name);

}  // namespace language
