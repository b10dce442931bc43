#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace dashboard {

/// Writes Prometheus's text format. Every name gets the prefix `orchestrator_`.
class Metrics {
 public:
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  /// Begins a metric; its samples follow.
  void family(std::string_view name, std::string_view type, std::string_view help);
  void sample(double value, Labels labels = {}, std::string_view suffix = "");
  void gauge(std::string_view name, std::string_view help, double value);

  const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

}  // namespace dashboard
