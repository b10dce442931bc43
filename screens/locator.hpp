#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Plain values, so that suites and messages can hold them without OpenCV.
namespace screens {

enum class Class : std::uint8_t { text, button, field, icon, popup, group };
inline constexpr std::array<std::string_view, 6> class_names{"text", "button", "field", "icon", "popup", "group"};

enum class Side : std::uint8_t { below, above, right_of, left_of, inside };
inline constexpr std::array<std::string_view, 5> side_names{"below", "above", "right_of", "left_of", "inside"};

constexpr std::string_view name_of(Class kind) {
  return class_names[static_cast<size_t>(kind)];
}

constexpr std::string_view name_of(Side side) {
  return side_names[static_cast<size_t>(side)];
}

struct ImageFile {
  std::string name;  // For messages.
  std::string bytes;

  bool operator==(const ImageFile&) const = default;
};

struct Relation;

/// Names something on a screen. All that is given must hold, and at least a text, an image or a class is given.
struct Locator {
  std::optional<std::string> text;  // Whole words and whole numbers, ignoring case and spacing.
  std::optional<ImageFile> image;
  std::optional<Class> kind;
  std::vector<Relation> relations;

  bool operator==(const Locator&) const = default;
};

struct Relation {
  Side side = Side::below;
  Locator anchor;

  bool operator==(const Relation&) const = default;
};

/// For messages, such as `button 'OK' below 'Add a tip?'`.
std::string describe(const Locator& locator);

}  // namespace screens
