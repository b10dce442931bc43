#pragma once

#include <deque>
#include <functional>
#include <list>
#include <vector>

#include "protocols/frame_source.hpp"
#include "twin/bench.hpp"
#include "twin/optics.hpp"

namespace twin {

/// What lies under a camera at one moment.
struct View {
  Vec2 centre;                  // In rig coordinates.
  std::vector<Screen> screens;  // One for each terminal of the bench.
  bool blocked = false;         // The gantry is in the way.
  Seconds still_for = common::never;
  std::vector<TouchPage> pages;  // Like `screens`. Those that are missing are plain.
};

/// A camera that looks straight down on the bench.
class Camera : public protocols::FrameSource {
 public:
  Camera(const Bench& bench, Random random, std::function<View()> look);

  void capture(std::function<void(protocols::Capture)> done) override;

  /// For some seconds, every frame is the last one again.
  void freeze();

  Seconds next_event() const;
  /// Ends the exposures that are due, and keeps their frames for `deliver`.
  void advance_to(Seconds now);
  void deliver();

 private:
  struct Exposure {
    Seconds end;
    View at_start;
    std::function<void(protocols::Capture)> done;
    cv::Mat image;
  };
  struct Projection {
    View view;
    cv::Mat image;
  };

  cv::Mat develop(View at_start, const View& at_end);
  cv::Mat projection_of(View view);
  std::vector<Patch> patches_in(const View& view) const;

  const Bench& bench_;
  Optics optics_;
  std::function<View()> look_;
  Seconds now_ = 0;
  Seconds frozen_until_ = 0;
  cv::Mat last_frame_;
  std::deque<Exposure> exposures_;
  std::list<Projection> recent_;  // Most recently used first. A run shows the same few screens again and again.
};

}  // namespace twin
