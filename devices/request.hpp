#pragma once

#include <map>
#include <string>

#include "devices/command.hpp"
#include "reports/records.hpp"

namespace devices {

struct Request {
  Command command;
  language::Masker secrets;  // Those that the case knows by now.
};

/// Its texts have secrets masked.
struct Reply {
  reports::Verdict verdict = reports::Verdict::passed;
  std::string message;  // Why it did not pass.
  std::string log;      // What the step did, or after a failure the recent traffic.
  language::Bindings captured;
  std::map<std::string, double> counts;
  std::vector<double> trace;  // Of a RunLoop. It is cut short where the physical range was left.
};

}  // namespace devices
