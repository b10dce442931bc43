#include <catch2/catch.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "twin/screen_samples.hpp"
#include "vision/evidence.hpp"
#include "vision/line_finder.hpp"
#include "vision/line_picture.hpp"
#include "vision/rectify.hpp"
#include "vision/screen_memory.hpp"
#include "vision/second_reader.hpp"
#include "vision/vote.hpp"

namespace {

vision::TextLine line_of(const std::string& ascii, float certainty) {
  return {.text = ascii, .confidence = certainty, .certainty = std::vector<float>(ascii.size(), certainty)};
}

}  // namespace

TEST_CASE("rough corners move to the display's edges, and stay where there are none") {
  const std::vector<cv::Point> display{{105, 122}, {552, 134}, {538, 361}, {90, 343}};
  const common::Corners rough{{{0.15, 0.27}, {0.85, 0.27}, {0.85, 0.73}, {0.15, 0.73}}};
  cv::Mat frame(480, 640, CV_8UC3, cv::Scalar::all(40));
  CHECK(cv::norm(vision::locate_display(frame, rough)[0] - cv::Point2f(96, 129.6F)) < 0.1);
  cv::fillConvexPoly(frame, display, {140, 190, 165});
  const auto found = vision::locate_display(frame, rough);
  for (size_t i = 0; i < 4; ++i) CHECK(cv::norm(found[i] - cv::Point2f(display[i])) < 3);
}

TEST_CASE("bands make rows along the text's slope") {
  const auto band = [](float left, float right, float y) {
    return vision::Band{{left, y + left / 5}, {right, y + right / 5}, 10, 10, 1};
  };
  const auto rows = vision::rows_of({band(0, 90, 40), band(200, 260, 20), band(0, 50, 20), band(60, 90, 20)});
  REQUIRE(rows.size() == 2);
  REQUIRE(rows[0].size() == 2);
  CHECK(rows[0][0].length() == 90);
  CHECK(rows[0][1].left.x == 200);
}

TEST_CASE("what one view reads otherwise is in doubt") {
  const auto other = GENERATE("18,00", "110,00", "1,00");
  const auto voted = vision::vote({line_of(other, 0.95F), line_of("10,00", 0.99F), line_of("10, 00", 0.8F)});
  CHECK(voted.text == "10,00");
  CHECK(voted.certainty[1] < vision::least_certainty);
  CHECK(voted.certainty[4] > vision::least_certainty);
}

TEST_CASE("the second reader objects to wrong digits, and backs letters only of a line that it reads alike") {
  const auto sample = twin::sample_screen(twin::DisplayKind::colour_tft, {"Total 48,20"}, 1);
  const auto band = vision::rows_of(vision::LineFinder().find(sample.image, 80'000)).at(0).at(0);
  vision::TesseractReader tesseract("eng");
  auto line = line_of(GENERATE("Total 48,20", "Total 43,20", "Total 8,20"), 1);
  vision::check_digits(tesseract, vision::line_picture(sample.image, band, {20, 20}), line);
  CHECK(line.second_reading == "Total 48,20");

  line = line_of(line.text, 0.6F);
  vision::check_letters(tesseract, vision::line_picture(sample.image, band, {20, 20}), line);
  CHECK((line.certainty.front() > vision::least_certainty) == (line.text == "Total 48,20"));
  CHECK(line.certainty.back() == 0.6F);
}

TEST_CASE("digits that the second reader cannot read need more certainty") {
  vision::TesseractReader tesseract("eng");
  auto line = line_of("A1", 0.85F);
  vision::check_digits(tesseract, cv::Mat1f(vision::line_height_px, 64, 0.F), line);
  CHECK_FALSE(line.second_reading);
  CHECK(line.certainty[0] > vision::least_certainty);
  CHECK(line.certainty[1] < vision::least_certainty);
}

TEST_CASE("one changed dot anywhere makes a new screen") {
  const auto sample = twin::sample_screen(twin::DisplayKind::dot_matrix, {"Amount"}, 2);
  const cv::Rect display(100, 135, 440, 210);
  vision::ScreenMemory memory;
  memory.remember(sample.image, {}, {{{"Amount", 1, {250, 220, 140, 40}}}}, display, 24);
  CHECK(memory.recall(sample.image, {}));
  CHECK_FALSE(memory.recall(sample.image, {.language = "fin"}));
  cv::RNG random(2);
  for (int i = 0; i < 100; ++i) {
    cv::Mat frame = sample.image.clone();
    frame(display)(cv::Rect(random.uniform(0, 437), random.uniform(0, 207), 3, 3)) += cv::Scalar::all(30);
    REQUIRE_FALSE(memory.recall(frame, {}));
  }
}

TEST_CASE("evidence is small and hides its boxes with a margin") {
  auto frame = twin::sample_screen(twin::DisplayKind::touch, {"4000 1234"}, 3).image;
  const int zoom = GENERATE(1, 3);
  cv::resize(frame, frame, {}, zoom, zoom);
  const auto jpeg = vision::evidence_jpeg(frame, {{200 * zoom, 90 * zoom, 240 * zoom, 50 * zoom}, {-50, -50, 60, 60}});
  CHECK(jpeg.size() < 30'000);
  const auto picture = cv::imdecode(std::vector<uchar>(jpeg.begin(), jpeg.end()), cv::IMREAD_GRAYSCALE);
  CHECK(cv::norm(picture(cv::Rect(190, 80, 260, 70)), cv::NORM_INF) < 10);
  CHECK(cv::mean(picture)[0] > 80);
  CHECK(vision::evidence_jpeg({}, {}).empty());
}

TEST_CASE("an annotation draws the boxes and lists the lines below the picture") {
  const cv::Mat picture(100, 500, CV_8UC3, cv::Scalar::all(0));
  const auto drawn = vision::annotated(picture, {{{"5 €", 1, {50, 20, 100, 30}}}});
  CHECK(drawn.at<cv::Vec3b>(20, 100) != cv::Vec3b());
  CHECK(cv::norm(drawn.rowRange(100, drawn.rows)) > 0);
  CHECK(cv::norm(picture) == 0);
}
