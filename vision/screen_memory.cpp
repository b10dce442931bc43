#include "vision/screen_memory.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

// Pictures are compared at their greatest difference after averaging over one display dot, and never by a mean or a
// hash, so a single dot counts as much as a new screen.
namespace vision {
namespace {

cv::Mat over_dots(const cv::Mat& part, int dot_px) {
  cv::Mat smoothed;
  cv::blur(part, smoothed, {dot_px, dot_px});
  return smoothed;
}

/// The contrast of the faintest stretch of the line that has any, as under glare.
double faintest_contrast(const cv::Mat& line) {
  cv::Mat darkest;
  cv::Mat brightest;
  cv::reduce(line, darkest, 0, cv::REDUCE_MIN);
  cv::reduce(line, brightest, 0, cv::REDUCE_MAX);
  const cv::Mat range = brightest - darkest;
  const auto half = range.cols / 2;
  return std::min(cv::norm(range.colRange(0, half + 1), cv::NORM_INF),
                  cv::norm(range.colRange(half, range.cols), cv::NORM_INF));
}

}  // namespace

bool ScreenMemory::Screen::shown_in(const cv::Mat& frame) const {
  const auto same_within = [&](cv::Rect part) {
    return cv::norm(over_dots(frame(part), dot_px), smoothed(part - area.tl()), cv::NORM_INF) <= tolerance;
  };
  // Nearly all other screens already differ along the middle of the last line, which is quick to see.
  const auto& last = reading.lines.back().box;
  const auto middle = cv::Rect(last.x, last.y + last.height / 2, last.width, 2) & area;
  return (middle.empty() || same_within(middle)) && same_within(area);
}

std::optional<Reading> ScreenMemory::recall(const cv::Mat& frame, const DisplaySetup& setup) {
  for (auto screen = screens_.begin(); screen != screens_.end(); ++screen) {
    if (screen->setup != setup || screen->frame_size != frame.size() || !screen->shown_in(frame)) continue;
    screens_.splice(screens_.begin(), screens_, screen);
    return screen->reading;
  }
  return std::nullopt;
}

void ScreenMemory::remember(const cv::Mat& frame, const DisplaySetup& setup, const Reading& reading, cv::Rect area,
                            float cap_px) {
  constexpr size_t most_bytes = 16 << 20;
  constexpr size_t most_screens = 48;
  constexpr double greatest_tolerance = 16;  // Grey levels: fainter marks than this are not taken for text.
  constexpr double share_of_contrast = 0.2;
  const int dot_px = std::clamp(cvRound(cap_px / 7), 1, 4);
  Screen screen{setup, frame.size(), area, dot_px, over_dots(frame(area), dot_px), greatest_tolerance, reading};
  for (const auto& line : reading.lines) {
    const auto box = cv::Rect(line.box.x, line.box.y, line.box.width, line.box.height) & area;
    if (box.empty()) return;
    const double contrast = faintest_contrast(screen.smoothed(box - area.tl()));
    screen.tolerance = std::min(screen.tolerance, share_of_contrast * contrast);
  }
  screens_.push_front(std::move(screen));
  size_t bytes = 0;
  size_t count = 0;
  screens_.remove_if([&](const Screen& kept) {
    bytes += kept.smoothed.total() * kept.smoothed.elemSize();
    return ++count > most_screens || bytes > most_bytes;
  });
}

}  // namespace vision
