#include "screens/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "common/text.hpp"
#include "screens/picture.hpp"
#include "screens/resolve.hpp"
#include "vision/rectify.hpp"

namespace screens {
namespace {

bool is_image_alone(const Locator& locator) {
  return locator.image && !locator.text && !locator.kind && locator.relations.empty();
}

/// Turns boxes in the rectified picture into places on the display and in the frame.
class Placer {
 public:
  Placer(const cv::Matx33d& to_frame, cv::Size frame, const common::Corners& corners)
      : to_frame_(to_frame), frame_(frame) {
    vision::Quad taught;
    for (size_t i = 0; i < taught.size(); ++i)
      taught[i] = cv::Point2f(corners[i].x * frame.width, corners[i].y * frame.height);
    to_fractions_ = vision::homography_to(taught, {1, 1}).inv();
  }

  vision::Located::Place place(const Place& found) const {
    const auto in_frame = vision::transformed(vision::quad_of(found.box), to_frame_);
    const auto quad = vision::transformed(in_frame, to_fractions_);
    const auto box = vision::box_around(in_frame, frame_);
    return {{{(quad[0].x + quad[3].x) / 2, (quad[1].x + quad[2].x) / 2},
             {(quad[0].y + quad[1].y) / 2, (quad[2].y + quad[3].y) / 2}},
            {box.x, box.y, box.width, box.height},
            found.disabled};
  }

  vision::Located located(const Resolution& resolution) const {
    using From = Resolution::Outcome;
    using To = vision::Located::Outcome;
    const From outcome = resolution.outcome;
    vision::Located result{outcome == From::found       ? To::found
                           : outcome == From::absent    ? To::absent
                           : outcome == From::ambiguous ? To::ambiguous
                                                        : To::unreadable,
                           {},
                           resolution.evidence};
    for (const auto& found : resolution.places) result.places.push_back(place(found));
    if (result.places.empty() && resolution.nearest) result.places.push_back(place({*resolution.nearest}));
    return result;
  }

 private:
  cv::Matx33d to_frame_;
  cv::Size frame_;
  cv::Matx33d to_fractions_;
};

std::vector<Resolution> resolve_digits(const Screen& screen) {
  constexpr int digits = 10;
  std::vector<Resolution> keys;
  if (const auto boxes = digit_keys(screen)) {
    for (const auto& box : *boxes) keys.push_back({Resolution::Outcome::found, {{box}}});
    return keys;
  }
  // Most of a pad means that the rest was misread, which is the rig's fault and not the terminal's.
  int seen = 0;
  for (int digit = 0; digit < digits; ++digit) {
    seen += resolve(screen, {.text = std::to_string(digit)}).places.empty() ? 0 : 1;
  }
  const bool absent = screen.problem.empty() && 2 * seen < digits;
  keys.resize(digits, {absent ? Resolution::Outcome::absent : Resolution::Outcome::unreadable});
  return keys;
}

void check_images_of(const Locator& locator) {
  try {
    if (locator.image) decode_template(locator.image->bytes);
  } catch (const PictureError& error) {
    throw PictureError(fmt::format("{}: {}", locator.image->name, error.what()));
  }
  for (const auto& relation : locator.relations) check_images_of(relation.anchor);
}

}  // namespace

vision::Reading Inspector::inspect(const cv::Mat& frame, const vision::DisplaySetup& setup, const Inquiry& inquiry) {
  constexpr size_t most_bytes = 24 << 20;
  if (inquiry.empty() || frame.empty()) return reader_.read_display(frame, setup);
  cv::Mat smoothed;
  cv::blur(frame, smoothed, {3, 3});
  auto seen = recall(smoothed, setup);
  if (!seen) {
    seen = {setup, smoothed, reader_.read_display(frame, setup)};
    if (seen->reading.camera_at_fault) return seen->reading;
    seen->display = setup.corners ? rectify(frame, *setup.corners) : Rectified{frame, cv::Matx33d::eye()};
  }
  auto reading = seen->reading;
  try {
    reading.located = locate(*seen, inquiry);
  } catch (const PictureError& error) {
    reading.located = {{.evidence = error.what()}};  // The file has changed since it was checked.
  }
  const bool dark = reading.lines.empty();  // Another frame of the same would tell no more.
  if (dark ||
      std::ranges::count(reading.located, vision::Located::Outcome::unreadable, &vision::Located::outcome) == 0) {
    recent_.push_front(std::move(*seen));
    recent_.resize(std::clamp<size_t>(most_bytes / (2 * frame.total() * frame.elemSize()), 1, recent_.size()));
  }
  return reading;
}

// Frames are compared at their greatest difference in any colour, so one changed mark makes a new screen.
std::optional<Inspector::Seen> Inspector::recall(const cv::Mat& smoothed, const vision::DisplaySetup& setup) {
  constexpr double noise_levels = 16;
  constexpr int most_reuses_in_a_row = 8;  // A wait that goes on may be held up by one unlucky frame.
  const auto same = std::ranges::find_if(recent_, [&](const Seen& seen) {
    return seen.setup == setup && seen.smoothed.size() == smoothed.size() &&
           cv::norm(seen.smoothed, smoothed, cv::NORM_INF) <= noise_levels;
  });
  if (same == recent_.end()) return std::nullopt;
  auto seen = std::move(*same);
  seen.reuses_in_a_row = same == recent_.begin() ? seen.reuses_in_a_row + 1 : 0;
  recent_.erase(same);
  return seen.reuses_in_a_row <= most_reuses_in_a_row ? std::optional(std::move(seen)) : std::nullopt;
}

std::vector<vision::Located> Inspector::locate(Seen& seen, const Inquiry& inquiry) {
  const auto screen = [&]() -> const Screen& {
    if (!parser_) parser_.emplace();
    if (!seen.screen) seen.screen = parser_->parse(seen.display.picture, seen.setup.language);
    return *seen.screen;
  };
  const Placer placer(seen.display.to_frame, seen.smoothed.size(),
                      seen.setup.corners.value_or(common::Corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}));
  std::vector<vision::Located> answers;
  answers.reserve(inquiry.locators.size());
  for (const auto& locator : inquiry.locators) {
    answers.push_back(placer.located(is_image_alone(locator) ? resolve_image(seen.display.picture, *locator.image)
                                                             : resolve(screen(), locator)));
  }
  if (!inquiry.digits) return answers;
  for (const auto& key : resolve_digits(screen())) answers.push_back(placer.located(key));
  return answers;
}

std::string describe(const Inquiry& inquiry) {
  std::vector<std::string> parts;
  parts.reserve(inquiry.locators.size() + 1);
  for (const auto& locator : inquiry.locators) parts.push_back(describe(locator));
  if (inquiry.digits) parts.emplace_back("a keypad with all ten digits");
  return common::join(parts, " and ");
}

void check_images(const Inquiry& inquiry) {
  for (const auto& locator : inquiry.locators) check_images_of(locator);
}

}  // namespace screens
