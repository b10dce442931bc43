#include <fmt/core.h>

#include "twin/linked_device.hpp"

namespace twin {
namespace {

/// A terminal's service port: its log in colour, and a small shell.
class LogPort : public LinkedDevice {
 public:
  explicit LogPort(PaymentTerminal& terminal) : LinkedDevice(1, serial_byte_time), terminal_(terminal) {
    terminal.log_to(
        [this](const std::string& line) { emit(0, fmt::format("\r\x1b[K\x1b[32mINFO\x1b[0m {}\r\n", line)); });
  }

 private:
  void connected(size_t /*port*/) override { typed_.clear(); }
  Seconds next_timer() const override { return ever_connected() ? terminal_.next_change() : common::never; }

  void received(size_t /*port*/, std::string_view bytes) override {
    constexpr size_t longest_command = 200;
    for (const char byte : bytes) {
      if (byte == '\n') answer(std::exchange(typed_, {}));
      if (byte != '\n' && byte != '\r' && typed_.size() < longest_command) typed_ += byte;
    }
  }

  void answer(const std::string& command) {
    if (!terminal_.alive()) return;
    auto text = command.empty() ? "" : fmt::format("unknown command '{}'", command);
    if (command == "status") text = terminal_.status();
    if (command == "charges") text = fmt::format("charges={}", terminal_.tally().charges);
    emit(0, "\r\n" + text + "\r\nterminal> ");
  }

  PaymentTerminal& terminal_;
  std::string typed_;
};

}  // namespace

std::unique_ptr<LinkedDevice> make_log_port(PaymentTerminal& terminal) {
  return std::make_unique<LogPort>(terminal);
}

}  // namespace twin
