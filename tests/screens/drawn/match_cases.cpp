#include "tests/screens/drawn/match_cases.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "screens/grouping.hpp"
#include "tests/screens/drawn/pages.hpp"

namespace drawn {
namespace {

/// One character becomes another of about its width.
std::string misspelled(std::string text, cv::RNG& random) {
  auto& character = text[random.uniform(0, 2) == 0 ? 1 : text.size() - 1];
  const std::string_view kin = std::isdigit(character) != 0 ? "0123456789" : "aeounsdhk";
  const auto place = std::min(kin.find(character), kin.size() - 1);
  character = kin[(place + random.uniform(1, static_cast<int>(kin.size()))) % kin.size()];
  return text;
}

/// Makes all transparent that has the ground's colour, and the middle too.
cv::Mat masked(const cv::Mat& crop, const cv::Vec3b& ground) {
  cv::Mat transparent;
  cv::inRange(crop, ground, ground, transparent);
  cv::dilate(transparent, transparent, {});
  transparent(cv::Rect(crop.cols / 12, crop.rows / 3, crop.cols / 12, crop.rows / 3)) = 255;
  cv::Mat result;
  cv::merge(std::vector<cv::Mat>{crop, ~transparent}, result);
  result.setTo(cv::Scalar(255, 0, 255, 0), transparent);
  return result;
}

}  // namespace

MatchCase match_case(Fate fate, Medium medium, int seed) {
  cv::RNG random(7919 * seed + 101 * static_cast<int>(fate) + static_cast<int>(medium) + 1);
  random.next();
  auto page = random_page(random);
  auto& target = page.widgets[random.uniform(1, static_cast<int>(page.widgets.size()))];
  const bool on_button = fate == Fate::masked || fate == Fate::disabled || fate == Fate::recoloured;
  if (target.kind == Widget::Kind::icon && (on_button || fate == Fate::lookalike))
    target = {{}, {target.box.tl(), cv::Size(120, 50)}, "Amend"};
  if (on_button) target.kind = Widget::Kind::button;

  const bool flat = fate == Fate::flat_kept || fate == Fate::flat_absent;
  const auto place =
      flat ? cv::Rect(target.box.tl(), cv::Size(40, 30)) : screens::grown(target.box, random.uniform(0, 5));
  const cv::Vec3b hue(random.uniform(0, 180), random.uniform(200, 256), random.uniform(190, 256));
  cv::Mat3b colour(1, 1, hue);
  cv::cvtColor(colour, colour, cv::COLOR_HSV2BGR);
  auto source = draw(page);
  if (flat) source(screens::grown(place, 3)) = cv::Scalar(colour(0));
  cv::Mat wanted =
      (medium == Medium::both_camera && fate != Fate::masked ? photographed(source, random) : source)(place).clone();

  auto& theme = page.theme;
  if (fate == Fate::masked) {
    wanted = masked(wanted, theme.ground);
    theme.ground = colour(0);
  }
  if (fate == Fate::removed) target = {Widget::Kind::text, target.box, " "};
  if (fate == Fate::lookalike) target.text = misspelled(target.text, random);
  if (fate == Fate::disabled) target.disabled = true;
  if (fate == Fate::recoloured) {
    const int weakest = std::min_element(theme.face.val, theme.face.val + 3) - theme.face.val;
    theme.face += cv::Vec3b(weakest == 0 ? 70 : 0, weakest == 1 ? 70 : 0, weakest == 2 ? 70 : 0);
    theme.face[(weakest + 1) % 3] -= std::min<int>(40, theme.face[(weakest + 1) % 3]);
  }
  if (fate == Fate::dimmed) {
    page.popup = {60, target.box.y < 320 ? 420 : 40, 360, 180};
    page.on_popup = {{Widget::Kind::text, page.popup, "Are you sure?"}};
    page.dimming = random.uniform(0.3, 0.6);
  }

  const bool rescaled = (medium == Medium::resampled || medium == Medium::redrawn) && !flat;
  const double scale = rescaled ? std::exp(random.uniform(std::log(0.6), std::log(2.))) : 1;
  auto picture = draw(page, medium == Medium::redrawn ? scale : 1);
  if (fate == Fate::flat_kept) picture(screens::grown(place, 3)) = cv::Scalar(colour(0));
  if (medium == Medium::resampled)
    cv::resize(picture, picture, {}, scale, scale, scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
  if (medium >= Medium::camera) picture = photographed(picture, random);
  return {wanted, picture, fate <= Fate::flat_kept ? scaled(place, scale) : cv::Rect()};
}

Judgement judge(const MatchCase& match_case, const screens::Matches& matches) {
  if (matches.found.empty()) return match_case.truth.empty() ? Judgement::right : Judgement::missed;
  return screens::overlap_of(matches.found[0].box, match_case.truth) >= 0.6 ? Judgement::right : Judgement::false_match;
}

}  // namespace drawn
