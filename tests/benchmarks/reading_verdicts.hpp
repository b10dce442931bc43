#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "vision/expectation.hpp"

namespace benchmarks {

/// Texts that a careless reader would take for `line`: each digit changed, lost or gained, a first word lost, a "not"
/// gained, and another currency.
inline std::vector<std::string> near_misses(const std::string& line) {
  std::vector<std::string> misses{"Not " + line};
  for (size_t i = 0; i < line.size(); ++i) {
    if (line[i] < '0' || line[i] > '9') continue;
    misses.push_back(std::string(line).erase(i, 1));
    for (char digit = '0'; digit <= '9'; ++digit) {
      misses.push_back(std::string(line).replace(i, 1, 1, digit));
      misses.push_back(std::string(line).insert(i, 1, digit));
    }
  }
  if (const auto space = line.find(' '); space != std::string::npos) misses.push_back(line.substr(space + 1));
  const std::vector<std::string> currencies{"€", "$", "£", "kr"};
  for (const auto& shown : currencies) {
    if (!line.ends_with(" " + shown)) continue;
    for (const auto& other : currencies) misses.push_back(line.substr(0, line.size() - shown.size()) + other);
  }
  return misses;
}

/// Verdicts on readings, judged by the verdicts that a perfect reading gets.
struct Verdicts {
  int lines = 0;
  int doubted = 0;       // True lines left in doubt, which costs another frame.
  int denied = 0;        // True lines called absent.
  int misses = 0;        // Near misses tried.
  int false_passes = 0;  // Near misses called present.

  /// Returns what went wrong, for people.
  std::string add(const vision::Reading& reading, const std::vector<std::string>& shown) {
    using Kind = vision::Expectation::Kind;
    using Presence = vision::Finding::Presence;
    vision::Reading truth;
    for (const auto& line : shown) truth.lines.push_back({line, 1});
    std::string wrong;
    for (const auto& line : shown) {
      const auto presence = vision::find_for_absence(reading, {Kind::line, line}).presence;
      ++lines;
      doubted += presence == Presence::doubtful ? 1 : 0;
      denied += presence == Presence::absent ? 1 : 0;
      if (presence != Presence::present)
        wrong += fmt::format(" {} '{}'", presence == Presence::absent ? "denied" : "doubted", line);
      for (const auto& miss : near_misses(line)) {
        for (const auto kind : {Kind::text, Kind::line}) {
          if (vision::find(truth, {kind, miss}).presence != Presence::absent) continue;
          ++misses;
          if (vision::find(reading, {kind, miss}).presence != Presence::present) continue;
          ++false_passes;
          wrong += fmt::format(" PASSED '{}'", miss);
        }
      }
    }
    if (wrong.empty()) return wrong;
    for (const auto& line : reading.lines) {
      wrong += fmt::format(" | read '{}' at {:.2f}, second '{}'", line.text, line.confidence,
                           line.second_reading.value_or(""));
    }
    return wrong;
  }

  std::string summary() const {
    return fmt::format("{} false passes in {} near misses; of {} true lines {} doubted and {} denied ({:.2f}%)",
                       false_passes, misses, lines, doubted, denied, 100. * (doubted + denied) / std::max(1, lines));
  }
};

}  // namespace benchmarks
