#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>

#include "commissioning/event_loop.hpp"
#include "language/rig.hpp"

namespace commissioning {

/// A camera that is waited for. Its calls throw CameraFault, also if it is frozen, and Interrupted.
class Camera {
 public:
  /// Lags beyond this cannot be measured.
  static constexpr Seconds longest_lag = 4;

  Camera(EventLoop& loop, protocols::FrameSource& source, const language::CameraSetup& setup)
      : loop_(loop), source_(source), setup_(setup) {}

  const language::CameraSetup& setup() const { return setup_; }
  /// From now on, waits as if the rig file gave this lag.
  void allow_for_lag(Seconds lag) { extra_lag_ = lag - setup_.lag; }

  /// A picture taken after the gantry has settled.
  cv::Mat look();

  /// Bounds the delay from exposure to arrival, by timing a change in a scene that has been still for `longest_lag`.
  /// `change` starts it, and tells by when it will be plain to see. Nothing if the picture never changes.
  std::optional<common::Range> measure_lag(const std::function<Seconds()>& change);

 private:
  /// Hands over frames as they arrive, until `use` returns false.
  void watch(const std::function<bool(const cv::Mat&)>& use);

  EventLoop& loop_;
  protocols::FrameSource& source_;
  language::CameraSetup setup_;
  Seconds extra_lag_ = 0;
};

}  // namespace commissioning
