#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include "reports/overview.hpp"

namespace reports {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD, and numbers that are not finite become null.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

inline Seconds to_millisecond(Seconds time) {
  return std::round(time * 1000) / 1000;
}

inline void to_json(Json& json, const Tally& tally) {
  json = {{"cases", tally.finished()}, {"passed", tally.passed},        {"failed", tally.failed},
          {"error", tally.error},      {"skipped", tally.skipped},      {"failed_non_critical", tally.tolerated},
          {"flaky", tally.flaky},      {"unfinished", tally.unfinished}};
}

}  // namespace reports
