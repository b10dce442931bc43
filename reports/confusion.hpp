#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

// A case counts a classifier's answers among its measurements, under names that say which label got which answer.
namespace reports {

inline constexpr std::string_view confusion_prefix = "label <";
inline constexpr std::string_view confusion_middle = "> taken for <";

inline std::string confusion_name(const std::string& label, const std::string& answer) {
  return std::string(confusion_prefix) + label + std::string(confusion_middle) + answer + ">";
}

/// The label and the answer. Empty for any other measurement.
inline std::optional<std::pair<std::string, std::string>> confusion_cell(std::string_view name) {
  const auto middle = name.find(confusion_middle);
  if (!name.starts_with(confusion_prefix) || middle == std::string_view::npos || !name.ends_with('>')) return {};
  name.remove_suffix(1);
  return std::pair(std::string(name.substr(0, middle).substr(confusion_prefix.size())),
                   std::string(name.substr(middle + confusion_middle.size())));
}

}  // namespace reports
