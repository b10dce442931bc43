#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "app/commands.hpp"
#include "common/text.hpp"
#include "vision/evidence.hpp"
#include "vision/screen_reader.hpp"

namespace app {
namespace {

struct ReadOptions {
  std::vector<std::filesystem::path> images;
  std::string language = "eng";
  bool json = false;
};

void print_reading(const std::filesystem::path& image, const vision::Reading& reading, const ReadOptions& options) {
  if (!options.json) {
    if (options.images.size() > 1) fmt::print("{}:\n", common::printable(image.string()));
    for (const auto& line : reading.lines) fmt::print("{}{}\n", options.images.size() > 1 ? "  " : "", line.text);
    return;
  }
  nlohmann::ordered_json row = {{"file", image.string()}, {"lines", nlohmann::json::array()}};
  for (const auto& line : reading.lines) {
    row["lines"].push_back({{"text", line.text},
                            {"confidence", std::round(line.confidence * 1000) / 1000},
                            {"box", {line.box.x, line.box.y, line.box.width, line.box.height}}});
  }
  fmt::print("{}\n", row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

ExitStatus read_images(const ReadOptions& options) {
  if (!vision::language_installed(options.language)) {
    throw language::InputError(
        fmt::format("the language '{0}' is not installed; install tesseract-ocr-{0}", options.language));
  }
  vision::ScreenReader reader;
  auto status = ExitStatus::ok;
  for (const auto& image : options.images) {
    const bool exists = std::filesystem::is_regular_file(image);
    const auto photo = exists ? cv::imread(image) : cv::Mat();
    if (photo.empty()) {
      fmt::print(stderr, "{}: {}\n", common::printable(image.string()),
                 exists ? "not a picture that can be read" : "no such file");
      status = ExitStatus::bad_input;
      continue;
    }
    print_reading(image, reader.read_photo(photo, options.language), options);
  }
  return status;
}

}  // namespace

Command read_command(CLI::App& program) {
  auto options = std::make_shared<ReadOptions>();
  auto* command = program.add_subcommand("read", "Read the text on photographs of displays");
  command->add_option("images", options->images, "The photographs")->type_name("IMAGE")->required();
  command->add_option("--language", options->language, "Tesseract's name for the language")->capture_default_str();
  command->add_flag("--json", options->json, "A line of JSON for each image, with confidences and boxes");
  return {command, [options] { return read_images(*options); }};
}

}  // namespace app
