#include "devices/tos/host.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "devices/bytes.hpp"

namespace devices::tos {
namespace {

constexpr Seconds greeting_timeout = 5;
constexpr Seconds reply_timeout = 1;

}  // namespace

Host::Host(std::shared_ptr<const Config> config, Seconds now)
    : config_(std::move(config)), deadline_(now + greeting_timeout) {}

void Host::received(std::string_view line, Seconds now) {
  try {
    if (!done()) take_line(line, now);
  } catch (const std::runtime_error& error) {
    give_up(fmt::format("cannot judge '{}': {}", line, error.what()));
  }
}

void Host::take_line(std::string_view line, Seconds now) {
  constexpr std::string_view greeting = "!OK TEST ";
  constexpr std::string_view acknowledgement = "!DATA_ACK ";
  if (line.starts_with("!FAIL")) return give_up(fmt::format("ABORTED: the device answered '{}'", line));
  if (stage_ == Stage::greeting && line.starts_with(greeting)) return take_greeting(line.substr(greeting.size()), now);
  if (stage_ == Stage::sending && line.starts_with(acknowledgement)) {
    return take_acknowledgement(line.substr(acknowledgement.size()), now);
  }
  if (stage_ == Stage::closing && line == "!OK " + data_header()) {
    return enter(Stage::judging, now + config_->result_timeout);
  }
  if (stage_ == Stage::judging && test().whole_line.search(line)) return finish_test(line, now);
  // A board that listens infers as the sound arrives, and may name the word before the clip has ended.
  const bool listening = config_->type->source == DataType::Source::wav &&
                         (stage_ == Stage::sending || stage_ == Stage::closing) &&
                         sent_bytes_ > line_bytes_ * config_->lines_in_flight;
  if (listening && test().whole_line.search(line)) early_result_ = line;
}

void Host::take_greeting(std::string_view size, Seconds now) {
  const auto unit = static_cast<int64_t>(config_->type->unit_bytes);
  const auto bytes = json_integer(Node::scalar(std::string(size))).value_or(0);
  if (bytes < unit || bytes > 65536) return give_up(fmt::format("the device takes '{}' bytes to a line", size));
  line_bytes_ = bytes / unit * unit;
  begin_test(now);
}

void Host::take_acknowledgement(std::string_view size, Seconds now) {
  if (size != std::to_string(unacknowledged_.front())) {
    return give_up(fmt::format("ABORTED: the device acknowledged {} bytes of {}", size, unacknowledged_.front()));
  }
  unacknowledged_.pop_front();
  send_lines(now);
}

std::string Host::data_header() const {
  return fmt::format("DATA {} {}", config_->type->name, test().payload.size());
}

void Host::begin_test(Seconds now) {
  if (results_.size() == config_->tests.size()) return enter(Stage::done, common::never);
  ++begun_;
  test_began_ = now;
  sent_bytes_ = 0;
  early_result_.reset();
  output_ += "!" + data_header() + "\n";
  send_lines(now);
}

void Host::send_lines(Seconds now) {
  const std::string_view payload = test().payload;
  while (sent_bytes_ < payload.size() && std::ssize(unacknowledged_) < config_->lines_in_flight) {
    const auto chunk = payload.substr(sent_bytes_, line_bytes_);
    output_ += base64(chunk) + "\n";
    unacknowledged_.push_back(chunk.size());
    sent_bytes_ += chunk.size();
  }
  enter(unacknowledged_.empty() ? Stage::closing : Stage::sending, now + reply_timeout);
}

void Host::finish_test(std::string_view line, Seconds now) {
  const bool right = test().judge(line) == true;
  results_.push_back(
      {right, std::string(line), right ? test().label : config_->mistaken_for(test(), line), now - test_began_});
  if (results_.size() == config_->tests.size() || config_->delay_after == 0) return begin_test(now);
  enter(Stage::resting, now + config_->delay_after);
}

void Host::tick(Seconds now) {
  if (now < deadline_) return;
  if (stage_ == Stage::resting) return begin_test(now);
  if (stage_ == Stage::greeting) {
    return give_up(
        "Timeout while waiting for TEST command reply; check the port, and that ModemManager leaves it alone");
  }
  if (stage_ != Stage::judging) {
    return give_up(fmt::format("TIMEOUT waiting for {} after {} bytes",
                               stage_ == Stage::sending ? "!DATA_ACK" : "!OK DATA", sent_bytes_));
  }
  if (!early_result_) return give_up("TIMEOUT waiting for inference result");
  received(std::string(*early_result_), now);
}

void Host::enter(Stage stage, Seconds deadline) {
  stage_ = stage;
  deadline_ = deadline;
}

void Host::give_up(const std::string& cause) {
  fatal_ = begun_ > 0 ? fmt::format("Test #{} {}", begun_, cause) : cause;
  enter(Stage::done, common::never);
}

size_t Host::passed() const {
  return std::count_if(results_.begin(), results_.end(), [](const Result& result) { return result.passed; });
}

std::map<std::pair<std::string, std::string>, int> Host::confusion() const {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (size_t i = 0; i < results_.size(); ++i) ++counts[{config_->tests[i].label, results_[i].answer}];
  return counts;
}

}  // namespace devices::tos
