#pragma once

#include <caf/allowed_unsafe_message_type.hpp>
#include <caf/type_id.hpp>
#include <memory>
#include <string>
#include <vector>

#include "execution/job.hpp"
#include "execution/orders.hpp"
#include "execution/station.hpp"
#include "protocols/frame_source.hpp"

// What actors say to each other. Pointers lead into the run's plan, which outlives them all and never changes.
namespace messages {

using common::Seconds;

// ---- to any actor that owns a link or a timer

struct LinkEvent {
  enum class Kind { opened, received, closed };

  int connection = 0;  // Events of an earlier connection are dropped.
  Kind kind = Kind::opened;
  std::string text;  // The bytes, or the cause.
};
struct Reconnect {};
struct Tick {};

// ---- to the gantry

struct ViewQuery {
  const language::Terminal* terminal = nullptr;
  Seconds since = 0;
};
/// Ends the current move cleanly. From then on the gantry only parks.
struct Halt {};

// ---- to a feeder, and from there to the board that the feeders share

struct Sweep {
  int angle_degrees = 0;
};
struct SwitchPower {
  bool on = true;
};
struct BoardCommand {
  bool power = false;
  int channel = 0;  // The servo, or the power channel.
  int value = 0;    // The angle, or 1 for on.
};

// ---- to a camera, and an OCR worker

struct Expose {
  Seconds settle = 0;
  Seconds live_since = 0;
};
struct Captured {
  int ticket = 0;
  protocols::Capture capture;
};
struct ReadFrame {
  execution::Frame frame;
  vision::DisplaySetup setup;
  screens::Inquiry inquiry;
};

// ---- to the scheduler

struct DeviceState {
  enum class Device { gantry, feeders };
  enum class State { ready, down, dead };

  Device device = Device::gantry;
  State state = State::ready;
  std::string cause;
  common::Vec3 position;
  common::MachineLimits limits;
};
struct Release {
  int lane = 0;
};
struct YieldQuery {};
/// In a lab, a case needs the coordinator's leave before it first presses, feeds or sends.
struct Claim {
  int64_t id = 0;
};
struct JobDone {
  execution::JobResult result;
  int lane = 0;
};
/// Stops the run: for Ctrl-C with no cause, or because results can no longer be stored.
struct Interrupt {
  std::string cause;
};

// ---- to a case runner

struct Wake {
  int ticket = 0;
};
struct Abort {};

// ---- to the journal

struct BeginCase {
  reports::CaseRecord record;
};
struct TouchCase {
  int64_t id = 0;
};
struct FinishCases {
  std::shared_ptr<const std::vector<reports::CaseRecord>> records;
};
struct PinAttempts {
  const language::Terminal* terminal = nullptr;
  int attempts = 0;
};
struct ShowStep {
  std::string terminal;
  std::string text;
};
struct SaveProgress {
  int64_t id = 0;
  std::string key;
  std::string bytes;
};
struct LoadProgress {
  int64_t id = 0;
  std::string key;
};
struct EndRun {
  bool interrupted = false;
};

struct Devices;

}  // namespace messages

// These, unlike batches of simulations, never leave the process, so they need no serialization.
#define ORCHESTRATOR_MESSAGE(type)      \
  CAF_ADD_TYPE_ID(orchestrator, (type)) \
  CAF_ALLOW_UNSAFE_MESSAGE_TYPE(type)

// clang-format off
CAF_BEGIN_TYPE_ID_BLOCK(orchestrator, first_custom_type_id)
  CAF_ADD_TYPE_ID(orchestrator, (control::Batch))
  CAF_ADD_TYPE_ID(orchestrator, (control::BatchResult))
  ORCHESTRATOR_MESSAGE(devices::Reply)
  ORCHESTRATOR_MESSAGE(devices::Request)
  ORCHESTRATOR_MESSAGE(execution::Arrival)
  ORCHESTRATOR_MESSAGE(execution::Done)
  ORCHESTRATOR_MESSAGE(execution::Frame)
  ORCHESTRATOR_MESSAGE(execution::Job)
  ORCHESTRATOR_MESSAGE(execution::Orders)
  ORCHESTRATOR_MESSAGE(messages::Abort)
  ORCHESTRATOR_MESSAGE(messages::BeginCase)
  ORCHESTRATOR_MESSAGE(messages::BoardCommand)
  ORCHESTRATOR_MESSAGE(messages::Captured)
  ORCHESTRATOR_MESSAGE(messages::Claim)
  ORCHESTRATOR_MESSAGE(messages::Devices)
  ORCHESTRATOR_MESSAGE(messages::DeviceState)
  ORCHESTRATOR_MESSAGE(messages::EndRun)
  ORCHESTRATOR_MESSAGE(messages::Expose)
  ORCHESTRATOR_MESSAGE(messages::FinishCases)
  ORCHESTRATOR_MESSAGE(messages::Halt)
  ORCHESTRATOR_MESSAGE(messages::Interrupt)
  ORCHESTRATOR_MESSAGE(messages::JobDone)
  ORCHESTRATOR_MESSAGE(messages::LinkEvent)
  ORCHESTRATOR_MESSAGE(messages::LoadProgress)
  ORCHESTRATOR_MESSAGE(messages::PinAttempts)
  ORCHESTRATOR_MESSAGE(messages::ReadFrame)
  ORCHESTRATOR_MESSAGE(messages::Reconnect)
  ORCHESTRATOR_MESSAGE(messages::Release)
  ORCHESTRATOR_MESSAGE(messages::SaveProgress)
  ORCHESTRATOR_MESSAGE(messages::ShowStep)
  ORCHESTRATOR_MESSAGE(messages::Sweep)
  ORCHESTRATOR_MESSAGE(messages::SwitchPower)
  ORCHESTRATOR_MESSAGE(messages::Tick)
  ORCHESTRATOR_MESSAGE(messages::TouchCase)
  ORCHESTRATOR_MESSAGE(messages::ViewQuery)
  ORCHESTRATOR_MESSAGE(messages::Wake)
  ORCHESTRATOR_MESSAGE(messages::YieldQuery)
  ORCHESTRATOR_MESSAGE(planning::GantryJob)
  ORCHESTRATOR_MESSAGE(planning::Turn)
  ORCHESTRATOR_MESSAGE(planning::View)
  ORCHESTRATOR_MESSAGE(reports::GantrySpan)
  ORCHESTRATOR_MESSAGE(reports::RigEvent)
  ORCHESTRATOR_MESSAGE(vision::Reading)
CAF_END_TYPE_ID_BLOCK(orchestrator)
// clang-format on
