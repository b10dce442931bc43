#pragma once

#include <array>
#include <string_view>

#include "reports/records.hpp"

// The words that stand for each enumeration in the journal and in the reports.
namespace reports {

constexpr auto names_of(Verdict /*tag*/) {
  return std::to_array<std::string_view>({"passed", "failed", "error", "skipped"});
}
constexpr auto names_of(StepRecord::Role /*tag*/) {
  return std::to_array<std::string_view>({"step", "setup", "teardown"});
}
constexpr auto names_of(GantrySpan::Activity /*tag*/) {
  return std::to_array<std::string_view>({"travel", "press", "look", "wait", "home"});
}
constexpr auto names_of(RigEvent::Kind /*tag*/) {
  return std::to_array<std::string_view>({"fault", "crash", "recovered", "withdrawn", "note"});
}
constexpr auto names_of(RunStatus::State /*tag*/) {
  return std::to_array<std::string_view>({"running", "finished", "interrupted"});
}

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<size_t>(value));
}

constexpr bool went_wrong(Verdict verdict) {
  return verdict == Verdict::failed || verdict == Verdict::error;
}

}  // namespace reports
