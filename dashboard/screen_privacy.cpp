#include "dashboard/screen_privacy.hpp"

#include <algorithm>

#include "common/regex.hpp"

namespace dashboard {

bool mentions_pin(const std::string& text) {
  static const common::Regex word(R"((?i)\bPIN\b)");
  return word.search(text).has_value();
}

bool fit_to_keep(const std::string& text, const language::Masker& secrets) {
  // Fewer digits than a card number has, since some may be misread.
  static const common::Regex hidden(R"(^[*•● ]+$|\*\*|(?:[0-9][^0-9]*){10})");
  return secrets.mask(text) == text && !hidden.search(text);
}

bool fit_to_keep(const screens::Locator& locator, const cv::Rect& box, const screens::Screen& screen,
                 const language::Masker& secrets) {
  const auto spoils_crop = [&](const screens::Element& element) {
    return !(element.box & box).empty() && !fit_to_keep(element.text(), secrets);
  };
  if (locator.image && std::ranges::any_of(screen.elements, spoils_crop)) return false;
  return fit_to_keep(locator.text.value_or(""), secrets) && std::ranges::all_of(locator.relations, [&](auto& relation) {
           return fit_to_keep(relation.anchor, box, screen, secrets);
         });
}

}  // namespace dashboard
