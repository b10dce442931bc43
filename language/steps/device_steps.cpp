#include "language/steps/device_steps.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "language/step_kind.hpp"
#include "language/yaml_reader.hpp"

// These steps only find their device here. devices/command.cpp gives their arguments a meaning.
namespace language {
namespace {

const std::vector<Device>& devices_of(const Call& call, const Location& where) {
  if (call.rig != nullptr && !call.rig->devices.empty()) return call.rig->devices;
  throw Mistake(where, fmt::format("'{}' needs a device, and there is none", call.step.name),
                "name a rig with 'rig: FILE' or --rig, and list the device under its 'devices'");
}

const Device& usable(const Device& device, const Call& call) {
  if (call.rig->twin_bench || !device.ports.back().address.empty()) return device;
  throw Mistake(device.where, fmt::format("'{}' is used, but has no address", device.name));
}

const Device& device_of(const Call& call) {
  const auto* written = call.step.arguments.find("device");
  const auto& devices = devices_of(call, call.step.where);
  if (written == nullptr && !call.variables.has("device")) {
    if (devices.size() == 1) return usable(devices[0], call);
    throw Mistake(call.step.where, "the rig has several devices, and this step names none",
                  "add 'device: NAME' to the step, or to the variables of its case or suite");
  }
  return find_device(call.variables.expand(written != nullptr ? *written : Node::scalar("${device}", call.step.where)),
                     call);
}

StepKind device_step(StepKind kind, std::optional<Device::Kind> only_for = std::nullopt) {
  kind.value_optional = kind.parameters.empty() || kind.name == "app_start" || kind.name == "app_stop";
  kind.parameters.push_back({"device"});
  kind.build = [only_for](const Call& call) {
    DeviceStep step{&device_of(call), &call.step, call.step.kind->name, call.arguments, call.unknown};
    if (only_for && step.device->kind != *only_for) {
      throw Mistake(call.step.where, fmt::format("'{}' is not for a device like '{}'", step.name, step.device->name),
                    fmt::format("it needs one with 'kind: {}'", only_for == Device::Kind::sdl ? "sdl" : "lines"));
    }
    if (const auto* into = call.find("into")) step.into = as_texts(*into);
    if (!call.step.bodies.empty() || call.find("valid_if") != nullptr) {
      auto variables = call.variables.flattened();
      variables.assign("device", {Node::scalar(step.device->name)});
      step.variables = std::make_shared<const Variables>(std::move(variables));
    }
    return step;
  };
  return kind;
}

}  // namespace

const Device& find_device(const Node& name, const Call& call) {
  std::vector<std::string> known;
  for (const auto& device : devices_of(call, name.where)) {
    if (device.name == name.text) return usable(device, call);
    known.push_back(device.name);
  }
  throw Mistake(name.where, fmt::format("the rig has no device '{}'", name.text), common::suggest(name.text, known));
}

std::vector<StepKind> device_steps() {
  using Type = ParameterType;
  const std::vector<Parameter> expectation = {{"text"},
                                              {"line"},
                                              {"regex", Type::regex},
                                              {"prompt"},
                                              {"method"},
                                              {"id"},
                                              {"event"},
                                              {"any", Type::flag},
                                              {"session"},
                                              {"with", Type::any},
                                              {"valid_if", Type::expression},
                                              {"times", Type::any},
                                              {"timeout", Type::duration},
                                              {"into", Type::texts},
                                              {"do", Type::steps},
                                              {"do_once", Type::steps},
                                              {"pin"}};
  return {
      device_step({"send",
                   "Send a device a line of text, or bytes in hex.",
                   "send: {text: status, device: left-log}",
                   {{"text", Type::any}, {"bytes"}}}),
      device_step({"expect", "Wait for what a device says after the case's last action.",
                   "expect: {regex: 'state=(\\w+)', into: state, device: left-log}", expectation}),
      device_step({"arm", "Expect from now on, while the case goes on.",
                   "arm: {text: PANIC, times: never, device: left-log}", expectation}),
      device_step({"await", "Wait until all that is armed on a device is decided.", "await: left-log"}),
      device_step({"unpin",
                   "Let a pinned expectation end with this case.",
                   "unpin: {name: no panic, device: left-log}",
                   {{"name", Type::text, true}}}),
      device_step({"raise",
                   "Give a device's expectations an event of your own.",
                   "raise: {event: done, device: left-log}",
                   {{"event", Type::text, true}, {"params", Type::any}}}),
      device_step({"run_after",
                   "Run steps on a device later, while the case goes on.",
                   "run_after: {delay: 2s, steps: [{send: status}], device: left-log}",
                   {{"delay", Type::duration, true}, {"steps", Type::steps, true}}}),
      device_step({"reconnect", "Close a device's links and open them again.", "reconnect: left-log"}),
      device_step({"serial_test",
                   "Send a board sample data by Test-over-Serial, and judge its answers.",
                   "serial_test: {config: shapes.json, device: image-board}",
                   {{"config"},
                    {"folder"},
                    {"file"},
                    {"type"},
                    {"label"},
                    {"regex", Type::regex},
                    {"expr", Type::expression},
                    {"qqvga", Type::flag},
                    {"in_flight", Type::number},
                    {"timeout", Type::duration}}},
                  Device::Kind::lines),
  };
}

std::vector<StepKind> sdl_steps() {
  using Type = ParameterType;
  const Parameter method{"method", Type::text, true};
  const Parameter params{"params", Type::any};
  const Parameter file{"file", Type::text, true};
  const std::vector<Parameter> service = {
      {"service"}, {"session"}, params, {"refused", Type::flag}, {"timeout", Type::duration}};
  auto start = service;
  start.push_back({"version", Type::number});
  std::vector<StepKind> kinds = {
      {"app_start", "Open an app's session with SDL Core, or start a service in it.",
       "app_start: {version: 5, device: core}", start},
      {"app_stop", "End a service, or the app's session.", "app_stop: {service: video, device: core}", service},
      {"app_request",
       "Send Core an RPC from an app, with a file as its bulk data.",
       "app_request: {method: ListFiles, into: id, device: core}",
       {method, params, {"file"}, {"session"}, {"into"}}},
      {"app_send",
       "Send Core any frame from an app.",
       "app_send: {service: control, frame_type: 0, device: core}",
       {{"service", Type::text, true},
        {"frame_type", Type::number},
        {"frame_info", Type::number},
        {"version", Type::number},
        {"encrypted", Type::flag},
        {"method"},
        {"rpc_type", Type::number},
        {"id", Type::number},
        {"payload", Type::any},
        {"bytes"},
        {"session"}}},
      {"start_stream",
       "Stream a file to Core in the background.",
       "start_stream: {file: clip.h264, bandwidth: 30720, device: core}",
       {file, {"service"}, {"bandwidth", Type::number}, {"session"}}},
      {"stop_stream", "Stop streaming a file.", "stop_stream: {file: clip.h264, device: core}", {file, {"session"}}},
      {"hmi_request",
       "Send Core a request from the HMI.",
       "hmi_request: {method: SDL.ActivateApp, params: {appID: 1}, device: core}",
       {method, params, {"into"}}},
      {"hmi_notify",
       "Send Core a notification from the HMI.",
       "hmi_notify: {method: BasicCommunication.OnReady, device: core}",
       {method, params}},
      {"hmi_respond",
       "Answer a request that Core sent the HMI.",
       "hmi_respond: {to: {id: 1, method: UI.Show}, code: SUCCESS, device: core}",
       {{"to", Type::any, true}, {"code"}, params, {"error"}}},
  };
  for (auto& kind : kinds) kind = device_step(std::move(kind), Device::Kind::sdl);
  return kinds;
}

}  // namespace language
