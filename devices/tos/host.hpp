#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "devices/tos/config.hpp"

namespace devices::tos {

using common::Seconds;

struct Result {
  bool passed = false;
  std::string line;
  std::string answer;   // The label that the board's line stands for.
  Seconds seconds = 0;  // From `!DATA` until that line.
};

/// Takes a board through a configuration's tests. It is given lines and the time, and gives bytes to send.
class Host {
 public:
  Host(std::shared_ptr<const Config> config, Seconds now);

  void received(std::string_view line, Seconds now);
  void tick(Seconds now);
  Seconds next_deadline() const { return deadline_; }
  std::string take_output() { return std::exchange(output_, {}); }

  bool done() const { return stage_ == Stage::done; }
  /// What ended the run early.
  const std::optional<std::string>& fatal() const { return fatal_; }
  const Config& config() const { return *config_; }
  const std::vector<Result>& results() const { return results_; }
  size_t begun() const { return begun_; }
  size_t passed() const;
  bool in_test_mode() const { return line_bytes_ > 0; }
  /// How often each label got each answer.
  std::map<std::pair<std::string, std::string>, int> confusion() const;

 private:
  enum class Stage { greeting, sending, closing, judging, resting, done };

  const Test& test() const { return config_->tests[results_.size()]; }
  std::string data_header() const;
  void take_line(std::string_view line, Seconds now);
  void take_greeting(std::string_view size, Seconds now);
  void take_acknowledgement(std::string_view size, Seconds now);
  void begin_test(Seconds now);
  void send_lines(Seconds now);
  void finish_test(std::string_view line, Seconds now);
  void enter(Stage stage, Seconds deadline);
  void give_up(const std::string& cause);

  std::shared_ptr<const Config> config_;
  Stage stage_ = Stage::greeting;
  Seconds deadline_;
  Seconds test_began_ = 0;
  size_t line_bytes_ = 0;
  size_t begun_ = 0;
  size_t sent_bytes_ = 0;
  std::deque<size_t> unacknowledged_;
  std::optional<std::string> early_result_;
  std::string output_ = "!TEST\n";
  std::vector<Result> results_;
  std::optional<std::string> fatal_;
};

}  // namespace devices::tos
