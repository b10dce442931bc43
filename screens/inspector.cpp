#include "screens/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>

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
  auto reading = reader_.read_display(frame, setup);
  if (inquiry.empty() || reading.camera_at_fault) return reading;
  const auto display = setup.corners ? rectify(frame, *setup.corners) : Rectified{frame, cv::Matx33d::eye()};
  const Placer placer(display.to_frame, frame.size(),
                      setup.corners.value_or(common::Corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}}));
  Screen screen;
  if (inquiry.digits || !std::ranges::all_of(inquiry.locators, is_image_alone)) {
    if (!parser_) parser_.emplace();
    screen = parser_->parse(display.picture, setup.language);
  }
  try {
    for (const auto& locator : inquiry.locators) {
      reading.located.push_back(placer.located(is_image_alone(locator) ? resolve_image(display.picture, *locator.image)
                                                                       : resolve(screen, locator)));
    }
  } catch (const PictureError& error) {
    reading.located = {{.evidence = error.what()}};  // The file has changed since it was checked.
    return reading;
  }
  if (!inquiry.digits) return reading;
  for (const auto& key : resolve_digits(screen)) reading.located.push_back(placer.located(key));
  return reading;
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
