#include "app/tally.hpp"

#include <fmt/core.h>

namespace app {

using reports::Verdict;

Tally::Tally(const reports::Journal& journal) {
  journal.for_each_result([&](const reports::CaseRecord& record) {
    ++all[static_cast<size_t>(record.verdict)];
    if (record.critical) ++critical[static_cast<size_t>(record.verdict)];
    if (record.verdict == Verdict::passed && record.attempt > 1) ++flaky;
  });
}

ExitStatus Tally::exit_status() const {
  const auto any_critical = [&](Verdict verdict) { return critical[static_cast<size_t>(verdict)] > 0; };
  if (any_critical(Verdict::failed)) return ExitStatus::failed;
  const bool nothing_ran = all == decltype(all){};
  return any_critical(Verdict::error) || any_critical(Verdict::skipped) || nothing_ran ? ExitStatus::rig_error
                                                                                       : ExitStatus::ok;
}

std::string Tally::to_string() const {
  const auto if_any = [](int64_t number, std::string_view pattern) {
    return number > 0 ? fmt::format(fmt::runtime(pattern), number) : "";
  };
  const auto not_critical = count(Verdict::failed) - critical[static_cast<size_t>(Verdict::failed)];
  return fmt::format("{} passed{}, {} failed{}{}{}", count(Verdict::passed), if_any(flaky, " ({} flaky)"),
                     count(Verdict::failed), if_any(not_critical, " ({} not critical)"),
                     if_any(count(Verdict::error), ", {} with an error"),
                     if_any(count(Verdict::skipped), ", {} skipped"));
}

}  // namespace app
