// usage: reading_photos_benchmark FOLDER
// Compares three readers on photographs. FOLDER/labels.json lists them as {"file": NAME, "lines": [TEXT, ...]}.
#include <fmt/format.h>
#include <tesseract/baseapi.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <functional>
#include <memory>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "common/text.hpp"
#include "tests/benchmarks/reading_verdicts.hpp"
#include "vision/screen_reader.hpp"

namespace {

using Lines = std::vector<std::string>;

struct Photo {
  std::string name;
  cv::Mat picture;
  Lines lines;
};

Lines without_spacing(Lines lines) {
  for (auto& line : lines) std::erase(line, ' ');
  std::erase(lines, "");
  return lines;
}

/// Character errors are the edit distance over a whole screen, and at most its length.
void score(const std::string& name, const std::vector<Photo>& photos,
           const std::function<Lines(const cv::Mat&)>& read) {
  double characters = 0;
  double errors = 0;
  double lines = 0;
  double exact = 0;
  read(photos.front().picture);  // Loads what it needs.
  const auto start = std::clock();
  for (const auto& photo : photos) {
    const auto wanted = without_spacing(photo.lines);
    auto got = without_spacing(read(photo.picture));
    const auto text = common::decode_utf8(common::join(wanted, ""));
    characters += text.size();
    errors += std::min(text.size(), common::edit_distance(text, common::decode_utf8(common::join(got, ""))));
    lines += wanted.size();
    for (const auto& line : wanted) {
      if (const auto same = std::ranges::find(got, line); same != got.end()) {
        got.erase(same);
        ++exact;
      }
    }
  }
  fmt::print("{:16} {:5.1f}% character errors, {:3.0f}% of lines exact, {:4.0f} ms of CPU an image\n", name,
             100 * errors / characters, 100 * exact / lines,
             1000. * (std::clock() - start) / CLOCKS_PER_SEC / photos.size());
}

/// As `tesseract --psm 6`, without the cost of starting it.
Lines read_page(tesseract::TessBaseAPI& api, const cv::Mat& picture, const char* whitelist) {
  api.SetVariable("tessedit_char_whitelist", whitelist);
  api.SetPageSegMode(tesseract::PSM_SINGLE_BLOCK);
  api.SetImage(picture.data, picture.cols, picture.rows, picture.channels(), picture.step);
  const std::unique_ptr<char[]> text(api.GetUTF8Text());
  std::istringstream page(text ? text.get() : "");
  Lines lines;
  for (std::string line; std::getline(page, line);) lines.push_back(line);
  return lines;
}

Lines read_as_the_thesis(tesseract::TessBaseAPI& api, const cv::Mat& photo) {
  cv::Mat picture;
  cv::GaussianBlur(photo, picture, {5, 5}, 0);
  cv::cvtColor(picture, picture, cv::COLOR_BGR2GRAY);
  cv::threshold(picture, picture, 0, 255, cv::THRESH_OTSU);
  return read_page(api, picture, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.,:-");
}

}  // namespace

int main(int argc, char** argv) {
  const std::filesystem::path folder = argc == 2 ? argv[1] : "";
  std::ifstream labels(folder / "labels.json");
  tesseract::TessBaseAPI api;
  if (!labels || api.Init(nullptr, "eng") != 0) {
    fmt::print(stderr, "usage: reading_photos_benchmark FOLDER_WITH_LABELS_JSON\n");
    return 2;
  }
  api.SetVariable("debug_file", "/dev/null");
  std::vector<Photo> photos;
  for (const auto& label : nlohmann::json::parse(labels)) {
    const std::string name = label.at("file");
    photos.push_back({name, cv::imread(folder / name), label.at("lines")});
  }

  // This comes first, because it also confines Tesseract to one thread.
  vision::ScreenReader reader;
  benchmarks::Verdicts verdicts;
  for (const auto& photo : photos) {
    const int before = verdicts.false_passes;
    const auto wrong = verdicts.add(reader.read_display(photo.picture, {}), photo.lines);
    if (verdicts.false_passes > before) fmt::print("{}:{}\n", photo.name, wrong);
  }
  fmt::print("{}\n", verdicts.summary());

  score("thesis's method", photos, [&](const cv::Mat& photo) { return read_as_the_thesis(api, photo); });
  score("plain Tesseract", photos, [&](const cv::Mat& photo) {
    cv::Mat rgb;
    cv::cvtColor(photo, rgb, cv::COLOR_BGR2RGB);
    return read_page(api, rgb, "");
  });
  score("orchestrator", photos, [&](const cv::Mat& photo) {
    Lines lines;
    for (const auto& line : reader.read_photo(photo).lines) lines.push_back(line.text);
    return lines;
  });
}
