#include "execution/device_steps.hpp"

#include <fmt/core.h>

#include "reports/confusion.hpp"

namespace execution {
namespace {

void add_label_accuracy(std::map<std::string, double>& measurements) {
  double right = 0;
  double all = 0;
  for (const auto& [name, count] : measurements) {
    const auto cell = reports::confusion_cell(name);
    all += cell ? count : 0;
    right += cell && cell->first == cell->second ? count : 0;
  }
  if (all > 0) measurements["label accuracy"] = right / all;
}

}  // namespace

Task<> DeviceSteps::begin() {
  begun_ = true;
  return ask_each(devices::BeginCase{lane_.suite});
}

void DeviceSteps::require(const language::Device& device) const {
  if (lane_.devices.contains(&device)) return;
  throw RigError(
      fmt::format("'{0}' was not set aside for this case, since only the run could tell that it needs it; "
                  "add an 'await: {0}' step",
                  device.name));
}

Task<std::string> DeviceSteps::perform(const language::DeviceStep& step) {
  require(*step.device);
  auto reply = co_await ask(step.device, devices::make_command(step));
  co_return std::move(reply.log);
}

Task<control::Trace> DeviceSteps::run_loop(const language::Device& device, devices::RunLoop run) {
  require(device);
  const devices::Command command = std::move(run);
  auto reply = co_await ask(&device, command);
  co_return std::move(reply.trace);
}

Task<> DeviceSteps::note_action() {
  return ask_each(devices::NoteAction{});
}

Task<> DeviceSteps::conclude() {
  if (!lane_.devices.empty()) lane_.gantry.release();
  // Waiting for one device leaves time for another to go wrong, so none settles until all are decided.
  const devices::Command decide = devices::Await{};
  const devices::Command settle = devices::Await{.settle = true};
  co_await ask_each(decide);
  co_return co_await ask_each(settle);
}

Task<> DeviceSteps::end() {
  if (!std::exchange(begun_, false)) co_return {};
  for (const auto* device : lane_.devices) {
    try {
      const devices::Request request{devices::EndCase{}};
      co_await lane_.station.ask_device(*device, request);
    } catch (const std::runtime_error&) {
      // The next case's beginning ends this one too.
    }
  }
  co_return {};
}

Task<> DeviceSteps::ask_each(devices::Command command) {
  // After a failure, a device that is down must not keep the teardown from the terminal.
  const bool lenient = lane_.past_failure && !std::holds_alternative<devices::Await>(command);
  for (const auto* device : lane_.devices) {
    try {
      co_await ask(device, command);
    } catch (const RigError&) {
      if (!lenient) throw;
      traffic_.clear();
    }
  }
  co_return {};
}

Task<devices::Reply> DeviceSteps::ask(const language::Device* device, devices::Command command) {
  const devices::Request request{std::move(command), lane_.secrets()};
  auto reply = co_await lane_.station.ask_device(*device, request);
  for (auto& [name, binding] : reply.captured) lane_.interpreter.variables().assign(name, std::move(binding));
  for (const auto& [name, count] : reply.counts) measurements_[name] += count;
  if (!reply.counts.empty()) add_label_accuracy(measurements_);
  if (reply.verdict == reports::Verdict::passed) co_return reply;
  traffic_ = std::move(reply.log);
  if (reply.verdict == reports::Verdict::failed) throw StepFailure(reply.message);
  throw RigError(reply.message);
}

}  // namespace execution
