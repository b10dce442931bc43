#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "app/commands.hpp"
#include "common/text.hpp"
#include "media/codecs.hpp"
#include "vision/evidence.hpp"
#include "vision/screen_reader.hpp"

namespace app {
namespace {

struct ReadOptions {
  std::vector<std::filesystem::path> images;
  std::string language = "eng";
  std::filesystem::path out = ".";
  bool annotate = false;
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

/// Pictures of one name from different folders get a number.
void write_annotation(const std::filesystem::path& image, const cv::Mat& drawn, const std::filesystem::path& folder,
                      std::set<std::string>& names) {
  const auto stem = image.stem().string();
  auto name = stem + ".annotated.png";
  for (int number = 2; !names.insert(name).second; ++number) name = fmt::format("{}-{}.annotated.png", stem, number);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error || !(std::ofstream(folder / name) << media::encode_image(".png", drawn)).flush()) {
    throw language::InputError(
        fmt::format("cannot write {}; choose another folder with --out", (folder / name).string()));
  }
  fmt::print(stderr, "wrote {}\n", common::printable((folder / name).string()));
}

ExitStatus read_images(const ReadOptions& options) {
  if (!vision::language_installed(options.language)) {
    throw language::InputError(
        fmt::format("the language '{0}' is not installed; install tesseract-ocr-{0}", options.language));
  }
  vision::ScreenReader reader;
  auto status = ExitStatus::ok;
  std::set<std::string> annotations;
  for (const auto& image : options.images) {
    const bool exists = std::filesystem::is_regular_file(image);
    const auto photo = exists ? media::decode_image(language::read_bytes(image, 256)) : cv::Mat();
    if (photo.empty()) {
      fmt::print(stderr, "{}: {}\n", common::printable(image.string()),
                 exists ? "not a picture that can be read" : "no such file");
      status = ExitStatus::bad_input;
      continue;
    }
    const auto reading = reader.read_photo(photo, options.language);
    print_reading(image, reading, options);
    if (!reading.problem.empty()) fmt::print(stderr, "{}: {}\n", common::printable(image.string()), reading.problem);
    if (options.annotate) write_annotation(image, vision::annotated(photo, reading), options.out, annotations);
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
  auto* annotate = command->add_flag("--annotate", options->annotate, "Draw what was found, as NAME.annotated.png");
  command->add_option("--out", options->out, "The folder for those pictures, if not this one")
      ->type_name("DIR")
      ->needs(annotate);
  return {command, [options] { return read_images(*options); }};
}

}  // namespace app
