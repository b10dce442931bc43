#include "devices/traffic.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"

namespace devices {

void Traffic::add(Entry entry) {
  constexpr size_t most_entries = 100;
  constexpr size_t heaviest = 4 << 20;
  weight_ += entry.weight = entry.message->weight();
  entries_.push_back(std::move(entry));
  while (entries_.size() > most_entries || (weight_ > heaviest && entries_.size() > 1)) {
    weight_ -= entries_.front().weight;
    entries_.pop_front();
  }
}

std::string Traffic::recent() const {
  constexpr size_t most_shown = 20;
  std::vector<std::string> lines;
  for (size_t i = entries_.size() - std::min(entries_.size(), most_shown); i < entries_.size(); ++i) {
    const auto& entry = entries_[i];
    lines.push_back(fmt::format("{:.3f} {} {}", entry.time, entry.sent ? '>' : '<', shown(entry.message->to_string())));
  }
  return common::join(lines, "\n");
}

std::string Traffic::nearest_miss(const Selector& selector, const Mark& since) const {
  const Message* nearest = nullptr;
  size_t least = SIZE_MAX;
  bool came_early = false;
  for (const auto& entry : entries_) {
    if (entry.sent) continue;
    const auto& message = *entry.message;
    came_early = came_early || (selector.selects(message, {}) && !selector.selects(message, since));
    if (message.serial < since.serial || selector.selects(message, since)) continue;
    const auto distance = selector.distance(message);
    if (!distance || *distance > least) continue;
    least = *distance;
    nearest = &message;
  }
  return (nearest != nullptr ? fmt::format("; the nearest miss was '{}'", shown(nearest->to_string())) : "") +
         (came_early ? "; one came before it was expected, which does not count" : "");
}

std::string Traffic::shown(std::string_view text) const {
  constexpr size_t longest_shown = 300;
  const auto masked = secrets.mask(text);
  return common::printable(masked.substr(0, longest_shown)) + (masked.size() > longest_shown ? "..." : "");
}

}  // namespace devices
