#include "vision/screen_reader.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "vision/rectify.hpp"
#include "vision/tesseract_reader.hpp"

namespace vision {
namespace {

/// Why the picture as a whole shows nothing, or an empty string.
std::string camera_problem(const cv::Mat& frame) {
  constexpr int least_side_px = 8;
  constexpr double least_contrast = 8;
  if (frame.cols < least_side_px || frame.rows < least_side_px) return "the camera gave no picture";
  cv::Mat coarse;
  cv::resize(frame, coarse, {160, 120}, 0, 0, cv::INTER_AREA);
  cv::cvtColor(coarse, coarse, cv::COLOR_BGR2GRAY);
  cv::blur(coarse, coarse, {3, 3});
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(coarse, &darkest, &brightest);
  if (brightest - darkest >= least_contrast) return {};
  if (brightest < 40) return "the picture is black; check the camera and the lighting";
  if (darkest > 215) return "the picture is saturated; check the camera's exposure";
  return "the picture is blank; check the camera";
}

/// How far each pixel's colour is from its surroundings.
cv::Mat ink_of(const cv::Mat& display) {
  cv::Mat ground;
  cv::resize(display, ground, {}, 0.125, 0.125, cv::INTER_AREA);
  cv::medianBlur(ground, ground, 15);
  cv::resize(ground, ground, display.size());
  cv::Mat ink;
  cv::GaussianBlur(display, ink, {}, 1.2);
  cv::absdiff(ink, ground, ink);
  cv::cvtColor(ink, ink, cv::COLOR_BGR2GRAY);
  return ink;
}

std::vector<cv::Rect> rows_of(const cv::Mat& ink) {
  cv::Mat mask;
  if (cv::threshold(ink, mask, 0, 255, cv::THRESH_OTSU) < 10) return {};
  cv::Mat joined;
  cv::morphologyEx(mask, joined, cv::MORPH_CLOSE, cv::Mat::ones(3, ink.cols / 6, CV_8U), {-1, -1}, 1,
                   cv::BORDER_REPLICATE);
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(joined, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::vector<cv::Rect> rows;
  for (const auto& outline : outlines) {
    const auto row = cv::boundingRect(outline);
    if (row.height >= 9 && row.width >= 6 && row.height < ink.rows * 0.9) rows.push_back(row);
  }
  std::ranges::sort(rows, {}, &cv::Rect::y);
  return rows;
}

}  // namespace

struct ScreenReader::Engines {
  std::map<std::string, TesseractReader> tesseracts;

  Reading read(const cv::Mat& picture, const Quad& area, const std::string& language) {
    const auto size = size_of(area);
    if (!(size.width >= 8 && size.height >= 8)) return {.problem = "the area to read is too small"};
    const cv::Size working = size * std::sqrt(100'000 / size.area());
    const auto ink = ink_of(cut_out(picture, area, working));
    Reading reading;
    for (const auto& row : rows_of(ink)) {
      cv::Mat line;
      const cv::Rect grown = (row - cv::Point(3, 3) + cv::Size(6, 6)) & cv::Rect({}, working);
      const double scale = 30. / row.height;
      cv::resize(ink(grown), line, {}, scale, scale, scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
      cv::normalize(line, line, -40, 300, cv::NORM_MINMAX);
      cv::copyMakeBorder(255 - line, line, 8, 8, 12, 12, cv::BORDER_CONSTANT, 255);
      auto text = tesseracts.try_emplace(language, language).first->second.read(line);
      text.box = box_around(transformed(quad_of(row), homography_to(area, working)), picture.size());
      if (!text.text.empty()) reading.lines.push_back(std::move(text));
    }
    if (reading.lines.empty()) reading.problem = "the display is dark or shows no text";
    return reading;
  }
};

ScreenReader::ScreenReader() : engines_(std::make_unique<Engines>()) {
  cv::setNumThreads(0);  // Readers run side by side, each on a thread of its own.
}

ScreenReader::~ScreenReader() = default;

Reading ScreenReader::read_photo(const cv::Mat& photo, const std::string& language) {
  return read_display(photo, {.language = language});
}

Reading ScreenReader::read_display(const cv::Mat& frame, const DisplaySetup& setup) {
  if (auto problem = camera_problem(frame); !problem.empty()) return {.problem = problem, .camera_at_fault = true};
  const auto display = setup.corners ? locate_display(frame, *setup.corners) : quad_of(cv::Rect({}, frame.size()));
  const auto area = part_of(display, setup.region.value_or(common::Area{{0.01, 0.99}, {0.015, 0.985}}));
  return engines_->read(frame, area, setup.language);
}

}  // namespace vision
