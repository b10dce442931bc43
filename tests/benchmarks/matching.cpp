// Image matching beside OpenCV's matchTemplate: speed at 1280 x 720, and verdicts on drawn cases.
// usage: matching_benchmark [CASES_OF_EACH_KIND [FIRST_SEED]]

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <opencv2/imgproc.hpp>

#include "tests/screens/drawn/match_cases.hpp"
#include "tests/screens/drawn/pages.hpp"

namespace {

/// Normalised correlation in colour at one scale, with a threshold of 0.8.
screens::Matches plain_match(cv::Mat wanted, const cv::Mat& picture) {
  if (wanted.channels() == 4) cv::cvtColor(wanted, wanted, cv::COLOR_BGRA2BGR);
  cv::Mat scores;
  cv::matchTemplate(picture, wanted, scores, cv::TM_CCOEFF_NORMED);
  double best = 0;
  cv::Point at;
  cv::minMaxLoc(scores, nullptr, &best, nullptr, &at);
  return best < 0.8 ? screens::Matches{} : screens::Matches{{{{at, wanted.size()}}}};
}

template <class Work>
double median_cpu_ms(Work work) {
  std::array<double, 5> times{};
  for (auto& time : times) {
    const auto began = std::clock();
    work();
    time = 1000. * (std::clock() - began) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void compare_speed() {
  cv::RNG random(2024);
  std::vector<cv::Mat> pages(3);
  const auto first = drawn::random_page(random);
  for (auto& page : pages) page = drawn::draw(&page == pages.data() ? first : drawn::random_page(random), 1.125);
  cv::Mat picture;
  cv::hconcat(pages, picture);
  picture = picture.colRange(0, 1280).clone();
  const auto button =
      drawn::scaled(std::ranges::find(first.widgets, drawn::Widget::Kind::button, &drawn::Widget::kind)->box, 1.125);
  const auto middle = (button.tl() + button.br()) / 2;
  fmt::print("CPU ms at 1280 x 720, one thread\n{:<22}{:>8}{:>13}{:>8}{:>12}\n", "template", "plain", "known scale",
             "ratio", "any scale");
  for (const auto& box : {cv::Rect(middle - cv::Point(16, 12), cv::Size(32, 24)), button, cv::Rect(10, 80, 400, 300)}) {
    for (const bool present : {true, false}) {
      cv::Mat wanted = picture(box).clone();
      if (!present) cv::flip(wanted, wanted, 1);
      const double plain = median_cpu_ms([&] { plain_match(wanted, picture); });
      const double known = median_cpu_ms([&] { screens::find_image(wanted, picture, {1, 1}); });
      const double any = median_cpu_ms([&] { screens::find_image(wanted, picture); });
      fmt::print("{:<22}{:8.1f}{:13.1f}{:8.1f}{:12.1f}\n",
                 fmt::format("{} x {}, {}", box.width, box.height, present ? "present" : "absent"), plain, known,
                 plain / known, any);
    }
  }
}

void compare_verdicts(int count, int first_seed) {
  using Tally = std::array<int, 3>;
  fmt::print("\nRight / missed / false, over screenshots, rescaled screens and camera pictures\n{:<14}{:>18}{:>18}\n",
             "", "find", "plain");
  for (size_t fate = 0; fate < drawn::fate_names.size(); ++fate) {
    Tally ours{};
    Tally plain{};
    for (int i = 0; i < count; ++i) {
      const auto trial =
          drawn::match_case(drawn::Fate(fate), drawn::Medium(i % drawn::medium_names.size()), first_seed + i);
      ++ours[static_cast<size_t>(drawn::judge(trial, screens::find_image(trial.wanted, trial.picture)))];
      ++plain[static_cast<size_t>(drawn::judge(trial, plain_match(trial.wanted, trial.picture)))];
    }
    const auto text = [](const Tally& tally) { return fmt::format("{} / {} / {}", tally[0], tally[1], tally[2]); };
    fmt::print("{:<14}{:>18}{:>18}\n", drawn::fate_names[fate], text(ours), text(plain));
  }
}

}  // namespace

int main(int argc, char** argv) {
  cv::setNumThreads(0);
  compare_speed();
  compare_verdicts(argc > 1 ? std::stoi(argv[1]) : 100, argc > 2 ? std::stoi(argv[2]) : 1000);
}
