#include <fmt/core.h>

#include <algorithm>

#include "control/loop_session.hpp"
#include "devices/dialect.hpp"
#include "devices/tos/session.hpp"
#include "reports/confusion.hpp"

namespace devices {
namespace {

constexpr size_t most_paced_bytes = 1 << 20;

/// A console, a log port, a Test-over-Serial board or a controller.
class LineDialect : public Dialect {
 public:
  LineDialect(const language::Device& setup, Conversation& conversation)
      : setup_(setup), conversation_(conversation), whole_messages_(setup.is_websocket(0)) {}

  void received(size_t /*port*/, std::string_view bytes, Seconds now) override {
    // A line at a time, so that what a reaction arms counts from the end of its line and not from that of the read.
    for (size_t size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
      size = std::find_if(bytes.begin(), bytes.end() - 1, [](char c) { return c == '\n' || c == '\r'; }) -
             bytes.begin() + 1;
      for (auto& line : splitter_.read(bytes.substr(0, size))) take(std::move(line), now);
    }
    if (whole_messages_) end_line(now);
  }

  void perform(const Command& command, Seconds now) override {
    if (const auto* test = std::get_if<SerialTest>(&command)) {
      host_.emplace(test->config, now);
      return pass_on();
    }
    if (const auto* loop = std::get_if<RunLoop>(&command)) {
      loop_.emplace(loop->run, ++loop_runs_, now);
      return pass_on_loop();
    }
    const auto& send = std::get<Send>(command);
    conversation_.note_sent({.line = {send.is_text ? send.bytes : fmt::format("({} bytes)", send.bytes.size())}});
    const auto bytes = send.is_text && !whole_messages_ ? send.bytes + setup_.line_end : send.bytes;
    if (setup_.pace == 0 || whole_messages_) return conversation_.write(0, bytes);
    if (paced_.size() + bytes.size() > most_paced_bytes) throw Refusal("more than 1 MB waits to be sent at this pace");
    paced_.insert(paced_.end(), bytes.begin(), bytes.end());
    tick(now);
  }

  bool busy() const override { return host_ || loop_ || !paced_.empty(); }

  void abandon_action() override {
    host_.reset();
    paced_.clear();
    if (!loop_) return;
    loop_->abandon();
    send_loop_lines();
    loop_.reset();
  }

  void tick(Seconds now) override {
    if (conversation_.awaits_prompt(splitter_.unfinished())) end_line(now);
    if (!paced_.empty() && now >= next_byte_) {
      conversation_.write(0, {paced_.front()});
      paced_.pop_front();
      next_byte_ = now + setup_.pace;
    }
    if (loop_) {
      loop_->tick(now);
      pass_on_loop();
    }
    if (!host_) return;
    host_->tick(now);
    pass_on();
  }

  Seconds next_deadline() const override {
    return std::min({host_ ? host_->next_deadline() : common::never, loop_ ? loop_->next_deadline() : common::never,
                     paced_.empty() ? common::never : next_byte_});
  }

  void disconnected() override {
    abandon_action();
    end_line(0);
  }

  uint64_t text_position() const override { return splitter_.position(); }
  std::string unfinished_line() const override { return splitter_.unfinished().text; }

 private:
  void end_line(Seconds now) {
    if (auto line = splitter_.take_unfinished(); !line.text.empty()) take(std::move(line), now);
  }

  void take(Line line, Seconds now) {
    if (loop_ && loop_->received(line.text, now)) {
      conversation_.note_received({.line = std::move(line)});
      return pass_on_loop();
    }
    const bool acknowledgement = host_ && line.text.starts_with("!DATA_ACK");  // Hundreds would bury all else.
    if (host_) host_->received(line.text, now);
    if (!acknowledgement) conversation_.deliver({.line = std::move(line)});
    if (host_) pass_on();
  }

  void pass_on() {
    const auto bytes = host_->take_output();
    if (bytes.starts_with('!')) conversation_.note_sent({.line = {bytes.substr(0, bytes.find('\n'))}});
    if (!bytes.empty()) conversation_.write(0, bytes);
    if (host_->done()) conclude(*std::exchange(host_, std::nullopt));
  }

  void send_loop_lines() {
    for (const auto& line : loop_->take_lines()) {
      conversation_.note_sent({.line = {line}});
      conversation_.write(0, whole_messages_ ? line : line + setup_.line_end);
    }
  }

  void pass_on_loop() {
    send_loop_lines();
    if (!loop_->done()) return;
    const auto ended = *std::exchange(loop_, std::nullopt);
    if (const auto& failure = ended.failure()) {
      return failure->of_the_rig ? conversation_.spoil(failure->cause) : conversation_.refuse(failure->cause);
    }
    conversation_.keep_trace(ended.trace());
  }

  void conclude(const tos::Host& host) {
    const auto& results = host.results();
    std::string first_failure;
    for (size_t i = 0; i < results.size(); ++i) {
      const auto& test = host.config().tests[i];
      const auto text = fmt::format("#{} {} <{}> {}: '{}'", i + 1, test.file, test.label,
                                    results[i].passed ? "passed" : "failed", results[i].line);
      conversation_.log(text);
      if (!results[i].passed && first_failure.empty()) first_failure = text;
    }
    for (const auto& [pair, count] : host.confusion()) {
      conversation_.measure(reports::confusion_name(pair.first, pair.second), count);
    }
    const auto summary = tos::summary_line(host.config().tests.size(), results.size(), host.passed());
    conversation_.log(summary);
    if (host.fatal() || !first_failure.empty())
      conversation_.refuse(summary + "; " + host.fatal().value_or(first_failure));
  }

  const language::Device& setup_;
  Conversation& conversation_;
  bool whole_messages_;
  LineSplitter splitter_;
  std::deque<char> paced_;
  Seconds next_byte_ = 0;
  std::optional<tos::Host> host_;
  std::optional<control::LoopSession> loop_;
  uint64_t loop_runs_ = 0;
};

}  // namespace

std::unique_ptr<Dialect> make_line_dialect(const language::Device& setup, Conversation& conversation) {
  return std::make_unique<LineDialect>(setup, conversation);
}

}  // namespace devices
