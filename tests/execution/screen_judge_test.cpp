#include "execution/screen_judge.hpp"

#include <catch2/catch.hpp>
#include <opencv2/imgcodecs.hpp>

using Outcome = execution::Judgement::Outcome;

TEST_CASE("fail_on outweighs a match, and an unreadable screen decides nothing") {
  const vision::Reading refusal{{{"Not approved", 1}, {"Remove card", 1}}};
  CHECK(execution::judge({.pattern = "approved"}, refusal).outcome == Outcome::met);
  CHECK(execution::judge({.pattern = "approved", .fail_on = {"not approved"}}, refusal).outcome == Outcome::forbidden);
  CHECK(execution::judge({.match = language::Look::Match::line, .pattern = "approved"}, refusal).outcome ==
        Outcome::not_met);
  CHECK(execution::judge({.goal = language::Look::Goal::absent, .pattern = "PIN"}, refusal).outcome == Outcome::met);
  CHECK(execution::judge({.goal = language::Look::Goal::absent, .pattern = "PIN"}, {{}, "blank"}).outcome ==
        Outcome::doubtful);
}

TEST_CASE("a saved frame hides the lines with a secret or a card number, and no others") {
  language::Masker secrets;
  secrets.add_typed("7395");
  const cv::Mat frame(480, 640, CV_8UC3, cv::Scalar::all(255));
  const vision::Reading reading{{{"Amount", 1, {100, 40, 400, 40}},
                                 {"73,95", 1, {100, 160, 400, 40}},
                                 {"4111 1111 1111 2345", 1, {100, 280, 400, 40}},
                                 {"4l11 1111 11I1 2345", 1, {100, 400, 400, 40}}}};
  const auto picture = execution::evidence(frame, 0, reading, secrets);
  const auto saved = cv::imdecode(std::vector<uchar>(picture.jpeg.begin(), picture.jpeg.end()), cv::IMREAD_GRAYSCALE);
  for (size_t line = 0; line < 4; ++line) {
    CHECK((saved.at<uchar>((60 + 120 * line) * saved.rows / 480, saved.cols / 2) < 50) == (line > 0));
  }
  CHECK_THAT(picture.text, Catch::StartsWith("Amount\n****\n**** **** **** 2345"));
}

TEST_CASE("a text that is one misread letter away does not count as gone, but another amount does") {
  const auto gone = [](const char* text, const char* screen) {
    return execution::judge({.goal = language::Look::Goal::absent, .pattern = text}, {{{screen, 1}}}).outcome;
  };
  CHECK(gone("Approved", "Payment Aproved") == Outcome::doubtful);
  CHECK(gone("Approved", "Payment declined") == Outcome::met);
  CHECK(gone("Total 2,00", "Total 2,01") == Outcome::met);
}
