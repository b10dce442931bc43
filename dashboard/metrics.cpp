#include "dashboard/metrics.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace dashboard {

void Metrics::family(std::string_view name, std::string_view type, std::string_view help) {
  name_ = fmt::format("orchestrator_{}", name);
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
}

void Metrics::sample(double value, Labels labels, std::string_view suffix) {
  std::vector<std::string> pairs;
  for (const auto& [name, text] : labels) {
    std::string escaped;
    for (const char c : common::printable(text)) {
      if (c == '\\' || c == '"' || c == '\n') escaped += '\\';
      escaped += c == '\n' ? 'n' : c;
    }
    pairs.push_back(fmt::format("{}=\"{}\"", name, escaped));
  }
  text_ += fmt::format("{}{}{} {}\n", name_, suffix, pairs.empty() ? "" : "{" + common::join(pairs, ",") + "}", value);
}

void Metrics::gauge(std::string_view name, std::string_view help, double value) {
  family(name, "gauge", help);
  sample(value);
}

}  // namespace dashboard
