#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "common/time.hpp"
#include "protocols/frame_source.hpp"
#include "protocols/link.hpp"

// Setting a rig up. Unlike a run, this does one thing at a time, so it blocks on the drivers and needs no actors.
namespace commissioning {

using common::Seconds;

/// The ways to a rig. Nothing here knows whether they lead to hardware or to the twin.
struct Hardware {
  std::shared_ptr<protocols::Link> gantry;
  std::shared_ptr<protocols::Link> feeders;
  std::shared_ptr<protocols::FrameSource> carriage_camera;
  std::map<std::string, std::shared_ptr<protocols::FrameSource>> fixed_cameras;  // By terminal.

  // Only for a world that moves when told, on a virtual clock.
  std::function<Seconds()> next_event;
  std::function<void(Seconds)> advance_to;

  std::function<bool()> interrupted = [] { return false; };
};

/// A board has failed. The text says why, and what to do.
struct BoardFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CameraFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The user has pressed Ctrl-C.
struct Interrupted : std::exception {};

}  // namespace commissioning
