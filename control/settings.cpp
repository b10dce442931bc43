#include "control/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace control {

Settings::Settings(const Node& node, std::string what, const std::vector<std::string>& keys)
    : node_(node), what_(std::move(what)) {
  language::Diagnostics diagnostics;
  const language::Fields checked(node, what_, keys, diagnostics);
  diagnostics.throw_first();
}

const Node& Settings::operator[](std::string_view key) const {
  if (const auto* value = find(key)) return *value;
  throw Mistake(node_.where, fmt::format("{} needs '{}'", what_, key));
}

double as_not_negative(const Node& node) {
  const double number = language::as_number(node);
  if (number < 0) throw Mistake(node.where, fmt::format("expected a number from 0 up, not '{}'", node.text));
  return number;
}

Seconds as_seconds(const Node& node) {
  const auto text = common::trim(node.text);
  const bool has_unit = !text.empty() && std::isalpha(static_cast<unsigned char>(text.back())) != 0;
  return has_unit ? language::as_duration(node) : as_not_negative(node);
}

Seconds as_positive_seconds(const Node& node) {
  const Seconds time = as_seconds(node);
  if (time == 0) throw Mistake(node.where, "expected a time above 0");
  return time;
}

size_t as_samples(const Node& node, Seconds dt) {
  const double samples = as_seconds(node) / dt;
  if (samples > most_samples / 2.0) {
    throw Mistake(node.where, fmt::format("'{}' is more than {} samples of {} s", node.text, most_samples / 2, dt),
                  "choose a longer 'dt'");
  }
  if (std::abs(samples - std::round(samples)) > 1e-6) {
    throw Mistake(node.where, fmt::format("'{}' is not a whole number of samples of {} s", node.text, dt),
                  fmt::format("the nearest is {:g}", std::max(1.0, std::round(samples)) * dt));
  }
  return static_cast<size_t>(std::llround(samples));
}

size_t as_choice(const Node& node, const std::string& what, const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), language::as_text(node));
  if (found != names.end()) return found - names.begin();
  throw Mistake(node.where, fmt::format("there is no {} '{}'", what, node.text), common::suggest(node.text, names));
}

}  // namespace control
