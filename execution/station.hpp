#pragma once

#include <opencv2/core/mat.hpp>
#include <stdexcept>
#include <string>

#include "control/batch.hpp"
#include "devices/request.hpp"
#include "execution/task.hpp"
#include "planning/gantry_arbiter.hpp"
#include "planning/path_planner.hpp"
#include "planning/view_tracker.hpp"
#include "reports/records.hpp"
#include "vision/reading.hpp"

namespace execution {

using common::Seconds;

/// The rig, not the device under test, kept a step from its verdict.
struct RigError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The run is being stopped.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("the run was interrupted") {}
};

struct Frame {
  cv::Mat image;
  Seconds exposed = 0;  // Its exposure began no sooner than this.
};

struct Arrival {
  Seconds first_press = 0;  // About when the job reached its first key.
  Seconds pressed = 0;      // The job's last key was released no later than this.
};

/// All that a running case can ask of the rig. Tasks end with RigError or Interrupted if they cannot be done.
class Station {
 public:
  virtual ~Station() = default;

  virtual Seconds now() const = 0;
  virtual Task<> sleep(Seconds duration) = 0;

  /// Gives the gantry back if held, and waits for this turn. False only for a refused `only_if_idle`.
  virtual Task<bool> acquire(const planning::Turn& turn) = 0;
  virtual void release() = 0;
  virtual Task<bool> must_yield() = 0;
  virtual Task<Arrival> move(const planning::GantryJob& job) = 0;
  virtual Task<planning::View> view(Seconds since) = 0;

  virtual Task<> sweep(int angle_degrees) = 0;
  virtual Task<> switch_power(bool on) = 0;

  /// A frame exposed at least `settle` from now, by a camera that was live after `live_since`.
  virtual Task<Frame> expose(Seconds settle, Seconds live_since) = 0;
  virtual Task<vision::Reading> read(const Frame& frame, const vision::DisplaySetup& setup,
                                     const screens::Inquiry& inquiry) = 0;

  virtual Task<devices::Reply> ask_device(const language::Device& device, const devices::Request& request) = 0;

  /// Several batches may be under way at once.
  virtual Task<control::BatchResult> simulate(control::Batch batch) = 0;
  /// For going on with a long step after a resume. What is saved soon becomes durable; nobody waits for that.
  virtual void save_progress(int64_t case_id, const std::string& key, std::string bytes) = 0;
  virtual Task<std::string> load_progress(int64_t case_id, const std::string& key) = 0;

  /// These three are durable when they end.
  virtual Task<> mark_touched(int64_t case_id) = 0;
  virtual Task<> store_pin_attempts(int attempts) = 0;
  virtual Task<> finish_case(reports::CaseRecord record) = 0;

  virtual void begin_case(const reports::CaseRecord& record) = 0;
  virtual void show_step(const std::string& text) = 0;
  virtual void record(const reports::GantrySpan& span) = 0;
  virtual void record(const reports::RigEvent& event) = 0;
};

}  // namespace execution
