#pragma once

#include <array>
#include <set>
#include <string>

namespace twin {

enum class Language { english, finnish, swedish };

inline std::string in_language(Language language, const std::array<const char*, 3>& texts) {
  return texts.at(static_cast<size_t>(language));
}

/// What a touch screen shows beside its lines of text. Each model lays it out in its own way.
struct TouchPage {
  enum class Kind {
    plain,
    keypad,
    amount,      // The keypad, and a button for a tip.
    tip_dialog,  // Over the amount, which is dimmed.
    cancellable,
    success,
    failure,
  };

  Kind kind = Kind::plain;
  Language language = Language::english;
  std::string digits = "1234567890";  // Of the keypad, in reading order.
  std::set<std::string> disabled;

  bool operator==(const TouchPage&) const = default;
};

}  // namespace twin
