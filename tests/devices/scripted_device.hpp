#pragma once

#include <fmt/core.h>

#include "devices/device.hpp"
#include "language/interpreter.hpp"
#include "language/rig.hpp"
#include "tests/support/files.hpp"

/// A devices::Device whose far end is played by the test, on a clock that moves only when told.
class ScriptedDevice {
 public:
  explicit ScriptedDevice(const std::string& settings = "port: dut") {
    rig_ = language::load_rig(folder_.write("rig.yaml", "devices: {dut: {" + settings + "}}"), diagnostics_);
    diagnostics_.throw_if_any();
    device_ = std::make_unique<devices::Device>(rig_.devices.at(0), rig_);
    begin_case();
  }

  void begin_case(const void* suite = nullptr) {
    ask(devices::BeginCase{suite});
    wait();
  }

  /// Begins one step, written as YAML.
  void step(const std::string& text) {
    const auto node = language::load_yaml(folder_.write("step.yaml", "- " + text), diagnostics_);
    const auto& steps = steps_.emplace_back(language::parse_steps(node, {}, diagnostics_));
    diagnostics_.throw_if_any();
    language::Interpreter interpreter(variables, &rig_, nullptr);
    interpreter.start({{"", &steps}});
    const auto event = interpreter.next().value_or(language::Interpreter::Event{});
    ask(devices::make_command(std::get<language::DeviceStep>(event.action)));
  }

  void says(std::string_view bytes, size_t port = 0) {
    device_->received(port, bytes, now);
    pump();
  }

  void unplug() {
    plugged = false;
    device_->lost("it was unplugged", now);
    pump();
  }

  /// Lets time pass until the request is answered: "passed", or the verdict and the message.
  std::string wait() {
    while (!answered_) pass(device_->next_deadline() - now);
    if (reply.verdict == reports::Verdict::passed) return "passed";
    return fmt::format("{} {}", reply.verdict == reports::Verdict::failed ? "failed" : "error", reply.message);
  }

  std::string run(const std::string& text) {
    step(text);
    return wait();
  }

  std::string end_case() {
    ask(devices::Await{.settle = true});
    auto outcome = wait();
    ask(devices::EndCase{});
    return outcome;
  }

  void pass(double seconds) {
    if (seconds == common::never) throw std::logic_error("the device would wait for ever");
    for (const double end = now + seconds + 1e-9; now < end; pump()) {
      device_->tick(now = std::clamp(device_->next_deadline(), now + 1e-9, std::max(end, now + 1e-9)));
    }
  }

  std::string take_sent() { return std::exchange(sent_, {}); }
  bool answered() const { return answered_; }
  devices::Device& device() { return *device_; }

  double now = 0;
  bool plugged = true;
  language::Variables variables;
  devices::Reply reply;

 private:
  void ask(devices::Command command) {
    answered_ = false;
    device_->request({std::move(command), variables.secrets()}, now);
    pump();
  }

  void pump() {
    for (std::vector<devices::LinkOrder> orders; !(orders = device_->take_orders()).empty();) {
      for (const auto& order : orders) obey(order);
    }
    auto answer = device_->take_reply();
    if (!answer) return;
    answered_ = true;
    reply = std::move(*answer);
    for (const auto& [name, binding] : reply.captured) variables.assign(name, binding);
  }

  void obey(const devices::LinkOrder& order) {
    if (order.kind == devices::LinkOrder::Kind::open) {
      if (!plugged) return device_->lost("it is not there", now);
      hmi_ = devices::WebSocket::server();
      for (size_t port = 0; port < rig_.devices[0].ports.size(); ++port) device_->opened(port, now);
    } else if (order.port == 0) {
      sent_ += order.bytes;
    } else {
      for (const auto& message : hmi_.read(order.bytes)) sent_ += message;
      if (const auto bytes = hmi_.take_output(); !bytes.empty()) device_->received(1, bytes, now);
    }
  }

  support::ScratchFolder folder_;
  language::Diagnostics diagnostics_;
  language::Rig rig_;
  std::deque<language::Steps> steps_;
  std::unique_ptr<devices::Device> device_;
  devices::WebSocket hmi_ = devices::WebSocket::server();
  std::string sent_;
  bool answered_ = false;
};
