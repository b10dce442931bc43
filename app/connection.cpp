#include "app/connection.hpp"

#include <fmt/core.h>

#include "devices/ports.hpp"
#include "protocols/camera.hpp"

namespace app {

Connection::Connection(const language::Rig& rig, uint64_t seed, const std::vector<std::string>& faults) {
  const auto open_camera = [](const language::CameraSetup& setup) {
    return setup.source.empty() ? nullptr : protocols::make_camera(setup.source, setup.lag);
  };
  if (rig.twin_bench) {
    twin_ = std::make_unique<twin::Twin>(*rig.twin_bench, seed, faults);
    transports_ = {twin_->gantry_link(), twin_->feeder_link(), twin_->carriage_camera()};
  } else {
    if (!faults.empty())
      throw language::InputError("--fault is for the embedded twin; a served one takes it from 'orchestrator twin'");
    io_thread_ = std::make_unique<protocols::IoThread>();
    transports_ = {protocols::make_link(*io_thread_, rig.gantry.port.address, rig.gantry.port.baud),
                   protocols::make_link(*io_thread_, rig.feeders.address, rig.feeders.baud), open_camera(rig.camera)};
  }
  for (const auto& terminal : rig.terminals) {
    if (!terminal.camera) continue;
    const auto camera = twin_ ? twin_->fixed_camera(terminal.name) : open_camera(terminal.camera->setup);
    if (!camera) {
      throw language::InputError(fmt::format("{}: '{}' has its own camera here, but not in the twin's bench file",
                                             terminal.where.file_and_line(), terminal.name));
    }
    transports_.fixed_cameras[terminal.name] = camera;
  }
  for (const auto& device : rig.devices) transports_.devices[device.name] = links_to(device);
}

std::vector<std::shared_ptr<protocols::Link>> Connection::links_to(const language::Device& device) const {
  if (twin_) {
    auto links = twin_->device_links(device.name);
    if (links.size() == device.ports.size()) return links;
    throw language::InputError(
        fmt::format("{}: the twin's bench file has no such device as '{}'", device.where.file_and_line(), device.name));
  }
  std::vector<std::shared_ptr<protocols::Link>> links;
  links.reserve(device.ports.size());
  for (const auto& port : device.ports) {
    links.push_back(protocols::make_link(*io_thread_, devices::stream_address(port.address), port.baud,
                                         device.dtr ? protocols::Dtr::high : protocols::Dtr::low));
  }
  return links;
}

std::optional<actors::VirtualWorld> Connection::world() const {
  if (!twin_) return std::nullopt;
  return actors::VirtualWorld{[this] { return twin_->next_event(); },
                              [this](common::Seconds now) { twin_->advance_to(now); }};
}

std::map<std::string, int64_t> Connection::twin_counters() const {
  if (!twin_) return {};
  const auto counters = twin_->counters();
  return {{"collisions", counters.collisions},
          {"charges", counters.charges},
          {"prompt_timeouts", counters.prompt_timeouts},
          {"blocked_cards", counters.blocked_cards}};
}

}  // namespace app
