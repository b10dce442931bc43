#pragma once

#include <caf/all.hpp>
#include <map>

#include "messages/messages.hpp"

// The typed interface of each actor. A request that cannot be done is answered with `failure(cause)`.
namespace messages {

using execution::Done;

using LinkOwner = caf::typed_actor<caf::reacts_to<LinkEvent>, caf::reacts_to<Reconnect>, caf::reacts_to<Tick>>;

using GantryActor = LinkOwner::extend<
    // Plans, checks and streams a job, and answers once its arrival is confirmed.
    caf::replies_to<planning::GantryJob>::with<execution::Arrival>,
    // Whether the gantry has spoilt a frame.
    caf::replies_to<ViewQuery>::with<planning::View>,
    // For Ctrl-C.
    caf::reacts_to<Halt>>;

using FeederBoardActor = LinkOwner::extend<caf::replies_to<BoardCommand>::with<Done>>;

/// One terminal's servo and supply. Both answer when the board has done it.
using FeederActor = caf::typed_actor<caf::replies_to<Sweep>::with<Done>, caf::replies_to<SwitchPower>::with<Done>>;

using CameraActor = caf::typed_actor<
    // Answers with a fresh frame, or fails if the camera is lost or frozen.
    caf::replies_to<Expose>::with<execution::Frame>,
    // From its frame source, and from its own timer.
    caf::reacts_to<Captured>, caf::reacts_to<Wake>>;

using OcrActor = caf::typed_actor<caf::replies_to<ReadFrame>::with<vision::Reading>, caf::reacts_to<Tick>>;

/// A device under test. It answers one request at a time; Tick also says that its links have news.
using DutActor = caf::typed_actor<caf::replies_to<devices::Request>::with<devices::Reply>, caf::reacts_to<Tick>>;

/// Simulates controllers: a worker, or the pool of them.
using SimulatorActor = caf::typed_actor<caf::replies_to<control::Batch>::with<control::BatchResult>>;

using JournalActor = caf::typed_actor<
    // Answered once durable.
    caf::replies_to<TouchCase>::with<Done>, caf::replies_to<FinishCases>::with<Done>,
    caf::replies_to<PinAttempts>::with<Done>, caf::replies_to<EndRun>::with<Done>,
    // Stored with the next durable write, or only shown.
    caf::reacts_to<BeginCase>, caf::reacts_to<reports::GantrySpan>, caf::reacts_to<reports::RigEvent>,
    caf::reacts_to<ShowStep>,
    // Progress is made durable at the Tick that the journal sends itself, so that one wait for the disk serves many.
    caf::reacts_to<SaveProgress>, caf::replies_to<LoadProgress>::with<std::string>, caf::reacts_to<Tick>>;

using SchedulerActor = caf::typed_actor<
    // Answered when the turn is granted; false for a refused `only_if_idle`.
    caf::replies_to<planning::Turn>::with<bool>, caf::reacts_to<Release>, caf::replies_to<YieldQuery>::with<bool>,
    // On a node.
    caf::replies_to<Claim>::with<bool>, caf::reacts_to<execution::Orders>,
    // News from runners, devices, the user and its own timer.
    caf::reacts_to<JobDone>, caf::reacts_to<DeviceState>, caf::reacts_to<Interrupt>, caf::reacts_to<Tick>>;

/// The actors that serve one lane. Sent again when one of them has been restarted.
struct Devices {
  GantryActor gantry;
  FeederActor feeder;
  CameraActor camera;
  OcrActor reader;
  std::map<const language::Device*, DutActor> under_test;
  SimulatorActor simulators;
};

using RunnerActor = caf::typed_actor<
    // Answered with JobDone.
    caf::reacts_to<execution::Job>,
    // Ends the job under way.
    caf::reacts_to<Abort>, caf::reacts_to<Devices>, caf::reacts_to<Wake>>;

inline caf::error failure(std::string cause) {
  return caf::make_error(caf::sec::runtime_error, std::move(cause));
}

/// Why a request to `whom` failed, for a user.
inline std::string cause_of(const caf::error& error, const std::string& whom) {
  if (error.context().match_elements<std::string>()) return error.context().get_as<std::string>(0);
  return whom + (error == caf::sec::request_timeout ? " did not answer in time" : " stopped working");
}

}  // namespace messages
