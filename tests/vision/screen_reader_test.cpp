#include "vision/screen_reader.hpp"

#include <catch2/catch.hpp>
#include <opencv2/imgproc.hpp>

#include "twin/screen_samples.hpp"
#include "vision/expectation.hpp"

namespace {

using twin::DisplayKind;
using Seen = vision::Finding::Presence;

vision::DisplaySetup setup_of(const twin::ScreenSample& sample, const std::string& language = "eng") {
  return {sample.corners, sample.text_region, language};
}

vision::Reading read_sample(const twin::ScreenSample& sample, const std::string& language = "eng") {
  return vision::ScreenReader().read_display(sample.image, setup_of(sample, language));
}

Seen line_on(const vision::Reading& reading, const std::string& line) {
  return vision::find(reading, {vision::Expectation::Kind::line, line}).presence;
}

Seen text_on(const vision::Reading& reading, const std::string& text) {
  return vision::find(reading, {vision::Expectation::Kind::text, text}).presence;
}

DisplayKind each_display() {
  return GENERATE(DisplayKind::dot_matrix, DisplayKind::colour_tft, DisplayKind::touch);
}

}  // namespace

TEST_CASE("each display's screens are read in three languages") {
  const auto kind = each_display();
  const std::vector<std::pair<std::string, twin::Screen>> screens{
      {"eng", {"Amount", "20,00 €"}}, {"eng", {"Not approved", "Remove card"}},
      {"eng", {"Enter PIN", "****"}}, {"fin", {"Hyväksytty", "Poista kortti"}},
      {"fin", {"Syötä kortti"}},      {"swe", {"Kortet är spärrat"}}};
  vision::ScreenReader reader;
  uint64_t seed = 0;
  for (const auto& [language, lines] : screens) {
    const auto sample = twin::sample_screen(kind, lines, ++seed);
    const auto reading = reader.read_display(sample.image, setup_of(sample, language));
    INFO(lines.front() << " on display " << static_cast<int>(kind));
    for (const auto& line : lines) CHECK((line == "****" || line_on(reading, line) == Seen::present));
    CHECK(line_on(reading, "Approved") == Seen::absent);
    CHECK(text_on(reading, "0,00") == Seen::absent);
  }
}

TEST_CASE("a ring over a letter is read, and never taken for another mark or none") {
  const auto kind = each_display();
  const auto reading = read_sample(twin::sample_screen(kind, {"Tiden har gått ut"}, 6), "swe");
  CHECK(line_on(reading, "Tiden har gått ut") == Seen::present);
  const auto dotted = read_sample(twin::sample_screen(kind, {"Tiden har gätt ut"}, 6), "swe");
  CHECK(text_on(dotted, "gått") != Seen::present);
  for (const auto* wrong : {"gätt", "gatt", "gâtt"}) CHECK(text_on(reading, wrong) != Seen::present);
}

TEST_CASE("a box surrounds its line in the frame that was given") {
  const auto sample = twin::sample_screen(DisplayKind::colour_tft, {"Please wait"}, 1);
  const auto reading = read_sample(sample);
  REQUIRE(reading.lines.size() == 1);
  const auto& box = reading.lines[0].box;
  cv::Mat bright;
  cv::inRange(sample.image, cv::Scalar::all(220), cv::Scalar::all(255), bright);
  const auto print = cv::boundingRect(bright);
  CHECK((cv::Rect(box.x, box.y, box.width, box.height) & print) == print);
  CHECK(box.width * box.height < 2 * print.area());
}

TEST_CASE("only the region is read") {
  const auto sample = twin::sample_screen(DisplayKind::touch, {"Insert card"}, 2);
  vision::ScreenReader reader;
  CHECK(text_on(reader.read_display(sample.image, setup_of(sample)), "Clear") == Seen::absent);
  const auto keypad = reader.read_display(sample.image, {sample.corners, common::Area{{0, 1}, {0.4, 1}}});
  CHECK(text_on(keypad, "Clear") == Seen::present);
  CHECK(text_on(keypad, "Insert card") == Seen::absent);
  CHECK_THAT(reader.read_display(sample.image, {sample.corners, common::Area{{0, 1}, {0.5, 0.5}}}).problem,
             Catch::Contains("too small"));
}

TEST_CASE("a photograph needs no hints, and its lines come in reading order") {
  auto photo = twin::sample_screen(each_display(), {"Total 148,20 €", "Thank you"}, 3).image;
  cv::warpAffine(photo, photo, cv::getRotationMatrix2D({320, 240}, 7, 0.9), photo.size());
  const auto reading = vision::ScreenReader().read_photo(photo);
  REQUIRE(reading.lines.size() >= 2);
  CHECK(line_on({{reading.lines[0]}}, "Total 148,20 €") == Seen::present);
  CHECK(line_on({{reading.lines[1]}}, "Thank you") == Seen::present);
}

TEST_CASE("a tilted photograph is levelled, and its boxes lie in the photograph as given") {
  const double degrees = GENERATE(-22, 15);
  auto photo = twin::sample_screen(DisplayKind::colour_tft, {"Total 148,20 €", "Thank you", "Remove card"}, 3).image;
  cv::warpAffine(photo, photo, cv::getRotationMatrix2D({320, 240}, degrees, 0.8), photo.size());
  const auto reading = vision::ScreenReader().read_photo(photo);
  REQUIRE(reading.lines.size() == 3);
  CHECK(line_on({{reading.lines[0]}}, "Total 148,20 €") == Seen::present);
  CHECK(line_on({{reading.lines[2]}}, "Remove card") == Seen::present);
  cv::Mat print;
  cv::inRange(photo, cv::Scalar::all(220), cv::Scalar::all(255), print);
  REQUIRE(cv::countNonZero(print) > 0);
  for (const auto& line : reading.lines) print(cv::Rect(line.box.x, line.box.y, line.box.width, line.box.height)) = 0;
  CHECK(cv::countNonZero(print) == 0);
}

TEST_CASE("a picture of nothing is the camera's fault") {
  auto sample = twin::sample_screen(DisplayKind::dot_matrix, {"Approved"}, 4);
  vision::ScreenReader reader;
  reader.read_display(sample.image, setup_of(sample));
  for (const auto& [level, word] : {std::pair{5, "black"}, {128, "blank"}, {252, "saturated"}}) {
    cv::RNG(1).fill(sample.image, cv::RNG::NORMAL, level, 4);
    const auto reading = reader.read_display(sample.image, setup_of(sample));
    CHECK_THAT(reading.problem, Catch::Contains(word));
    CHECK(reading.camera_at_fault);
  }
  CHECK(reader.read_display({}, setup_of(sample)).camera_at_fault);
}

TEST_CASE("a dark or empty display proves nothing, but the camera is not at fault") {
  const auto kind = each_display();
  for (const auto& lines : {twin::Screen{}, twin::Screen{" "}}) {
    const auto reading = read_sample(twin::sample_screen(kind, lines, 5));
    CHECK_FALSE(reading.problem.empty());
    CHECK_FALSE(reading.camera_at_fault);
  }
}

TEST_CASE("however blurred, a screen gives no wrong verdict") {
  const auto sample = twin::sample_screen(each_display(), {"Not approved", "18,60 €"}, 6);
  vision::ScreenReader reader;
  const bool only_down = GENERATE(false, true);
  for (int smear_px = 3; smear_px < 40; smear_px += 3) {
    cv::Mat frame;
    cv::blur(sample.image, frame, {only_down ? 1 : smear_px, smear_px});
    const auto reading = reader.read_display(frame, setup_of(sample));
    INFO(smear_px);
    for (const auto* wrong : {"18,80", "10,60", "13,60", "8,60", "18.60"})
      CHECK(text_on(reading, wrong) != Seen::present);
    CHECK(line_on(reading, "Approved") != Seen::present);
    CHECK(text_on(reading, "Not approved") != Seen::absent);
    CHECK(text_on(reading, "18,60") != Seen::absent);
  }
}

TEST_CASE("glare that hides a word does not pass the rest as the whole line") {
  const auto kind = GENERATE(DisplayKind::dot_matrix, DisplayKind::colour_tft);
  auto sample = twin::sample_screen(kind, {"Not approved"}, 7, 0);
  const auto box = read_sample(sample).lines.at(0).box;
  cv::Mat glare(sample.image.size(), CV_8UC3, cv::Scalar::all(0));
  cv::circle(glare, {box.x + box.width * 3 / 10 - 60, box.y + box.height / 2}, 60, cv::Scalar::all(255), cv::FILLED);
  cv::blur(glare, glare, {9, 9});
  sample.image += glare;
  CHECK(line_on(read_sample(sample), "approved") == Seen::doubtful);
}

TEST_CASE("noise is not read again, but the smallest change is") {
  const auto kind = each_display();
  twin::Optics optics(twin::Random(8, "camera"), twin::usual_degradation);
  const auto setup = setup_of(twin::sample_screen(kind, {}, 8));
  vision::ScreenReader reader;
  const auto read = [&](const std::string& amount) {
    return reader.read_display(optics.expose(optics.project(twin::display_patches(kind, {"Amount", amount}, {}, {}))),
                               setup);
  };
  const auto first = read("18,00 €");
  CHECK(read("18,00 €").lines.at(1).certainty == first.lines.at(1).certainty);
  for (const auto* amount : {"10,00 €", "18.00 €", "16,00 €", "18,08 €", "18,00 €"}) {
    CHECK(line_on(read(amount), amount) == Seen::present);
  }
}

TEST_CASE("Tesseract reads the languages that the model lacks") {
  CHECK(vision::language_installed("fin"));
  CHECK_FALSE(vision::language_installed("xyz"));
  CHECK_FALSE(vision::language_installed("eng+xyz"));
  const auto sample = twin::sample_screen(DisplayKind::colour_tft, {"Summa", "12,50 €"}, 9);
  CHECK(line_on(read_sample(sample, "fin+swe"), "12,50 €") == Seen::present);
  CHECK_THROWS_WITH(read_sample(sample, "xyz"), Catch::Contains("tesseract-ocr-xyz"));
}

TEST_CASE("pictures of any shape and corners in any place are survived") {
  vision::ScreenReader reader;
  cv::RNG random(10);
  for (const cv::Size size : {cv::Size(1, 1), {8, 8}, {9, 3000}, {3000, 9}, {300, 200}}) {
    cv::Mat picture(size, CV_8UC3);
    random.fill(picture, cv::RNG::UNIFORM, 0, 256);
    CHECK(text_on(reader.read_photo(picture), "Approved") != Seen::present);
    for (int i = 0; i < 6; ++i) {
      common::Corners corners;
      for (auto& corner : corners) corner = {random.uniform(-0.5, 1.5) * i / 5, random.uniform(-0.5, 1.5) * i / 5};
      CHECK(text_on(reader.read_display(picture, {corners}), "Approved") != Seen::present);
    }
  }
}
