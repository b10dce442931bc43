#pragma once

#include <string>
#include <vector>

#include "language/action.hpp"
#include "reports/records.hpp"
#include "vision/expectation.hpp"

namespace cv {
class Mat;
}

namespace execution {

struct Judgement {
  enum class Outcome { met, not_met, forbidden, ambiguous, doubtful };

  Outcome outcome = Outcome::doubtful;
  std::vector<std::string> groups;  // A regex's match and captures.
  std::string forbidden_text;
};

Judgement judge(const language::Look& look, const vision::Reading& reading);

/// "the line 'Approved'"
std::string describe_expectation(const language::Look& look);
/// "the screen shows 'Not approved' / 'Remove card'"
std::string describe_screen(const vision::Reading& reading);
/// "; the nearest miss ...": what became of a look's locators. Empty for other looks.
std::string describe_located(const language::Look& look, const vision::Reading& reading);
std::string screen_text(const vision::Reading& reading);

/// Where the lines are that hold a secret or a card number.
std::vector<vision::Box> secret_lines(const vision::Reading& reading, const language::Masker& secrets);

/// The frame for the reports, with those lines blacked out.
reports::Picture evidence(const cv::Mat& frame, common::Seconds exposed, const vision::Reading& reading,
                          const language::Masker& secrets);

}  // namespace execution
