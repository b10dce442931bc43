#include "commissioning/camera.hpp"

#include <algorithm>
#include <deque>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "vision/rectify.hpp"

namespace commissioning {
namespace {

// A sensor's noise makes every frame differ, but a compressed stream may repeat one until its next key frame.
constexpr Seconds longest_repetition = 2.5;
constexpr Seconds request_interval = 0.025;
constexpr int frames_to_gauge_noise = 6;

bool same_pixels(const cv::Mat& a, const cv::Mat& b) {
  return a.size == b.size && (a.data == b.data || cv::norm(a, b, cv::NORM_INF) == 0);
}

cv::Mat thumbnail(const cv::Mat& frame) {
  cv::Mat grey;
  cv::cvtColor(frame, grey, cv::COLOR_BGR2GRAY);
  return vision::resized(grey, {80, 60});
}

}  // namespace

// Requests overlap, so that one is due whenever a frame arrives, whatever lag the source allows for.
void Camera::watch(const std::function<bool(const cv::Mat&)>& use) {
  const auto arrived = std::make_shared<std::deque<protocols::Capture>>();
  cv::Mat last;
  Seconds last_new = 0;
  for (Seconds next_request = 0;; loop_.step(next_request)) {
    loop_.throw_if_interrupted();
    for (; !arrived->empty(); arrived->pop_front()) {
      const auto& [image, problem] = arrived->front();
      if (!problem.empty()) throw CameraFault(problem);
      if (last.empty() || !same_pixels(image, last)) {
        last = image;
        last_new = loop_.now();
        if (!use(image)) return;
      } else if (loop_.now() > last_new + longest_repetition) {
        throw CameraFault("it is frozen: it repeats the same frame; restart it, or check its cable");
      }
    }
    if (loop_.now() < next_request) continue;
    next_request = loop_.now() + request_interval;
    source_.capture([post = loop_.poster(), arrived](protocols::Capture capture) {
      post([arrived, capture = std::move(capture)] { arrived->push_back(capture); });
    });
  }
}

// The first frame only shows that the second is new.
cv::Mat Camera::look() {
  loop_.sleep(setup_.settle + std::max(0.0, extra_lag_));
  cv::Mat picture;
  watch([&](const cv::Mat& frame) { return std::exchange(picture, frame).empty(); });
  return picture;
}

std::optional<common::Range> Camera::measure_lag(const std::function<Seconds()>& change) {
  cv::Mat still;
  double noise = 0;
  int frames = 0;
  common::Range changing;
  common::Range lag;
  bool changed = false;
  watch([&](const cv::Mat& frame) {
    const Seconds now = loop_.now();
    const auto small = thumbnail(frame);
    if (still.empty()) still = small;
    const double difference = cv::norm(small, still, cv::NORM_L1) / static_cast<double>(small.total());
    if (++frames <= frames_to_gauge_noise) noise = std::max(noise, difference);
    if (frames == frames_to_gauge_noise) changing = {now, now + change()};
    if (frames <= frames_to_gauge_noise) return true;
    changed = difference > 2 * noise + 1;
    // A frame that shows the change was exposed after it began, and one that does not before it was plain.
    lag = {changed ? lag.low : std::max(0.0, now - changing.high), now - changing.low};
    return !changed && lag.low < longest_lag;
  });
  return changed ? std::optional(lag) : std::nullopt;
}

}  // namespace commissioning
