#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "app/commands.hpp"
#include "app/pictures.hpp"
#include "common/text.hpp"
#include "screens/parser.hpp"
#include "screens/picture.hpp"
#include "screens/tree.hpp"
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
  bool tree = false;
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

nlohmann::ordered_json children_json(const screens::Screen& screen, int parent) {
  auto children = nlohmann::ordered_json::array();
  for (int i = parent + 1; i < std::ssize(screen.elements); ++i) {
    const auto& element = screen.elements[i];
    if (element.parent != parent) continue;
    nlohmann::ordered_json chances;
    for (size_t kind = 0; kind < element.chances.size(); ++kind) {
      chances[std::string(screens::class_names[kind])] = std::round(element.chances[kind] * 1000.) / 1000;
    }
    children.push_back({{"class", screens::name_of(element.kind)},
                        {"chances", chances},
                        {"box", {element.box.x, element.box.y, element.box.width, element.box.height}},
                        {"text", element.text()},
                        {"disabled", element.disabled},
                        {"covered", element.covered},
                        {"children", children_json(screen, i)}});
  }
  return children;
}

void print_tree(const std::filesystem::path& image, const screens::Screen& screen, const ReadOptions& options) {
  if (options.json) {
    const nlohmann::ordered_json row = {{"file", image.string()}, {"elements", children_json(screen, -1)}};
    fmt::print("{}\n", row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return;
  }
  if (options.images.size() > 1) fmt::print("{}:\n", common::printable(image.string()));
  fmt::print("{}", screens::tree_text(screen));
}

/// Pictures of one name from different folders get a number.
void write_annotation(const std::filesystem::path& image, const cv::Mat& drawn, const ReadOptions& options,
                      std::set<std::string>& names) {
  const auto& folder = options.out;
  const auto* ending = options.tree ? "tree.png" : "annotated.png";
  const auto stem = image.stem().string();
  auto name = fmt::format("{}.{}", stem, ending);
  for (int number = 2; !names.insert(name).second; ++number) name = fmt::format("{}-{}.{}", stem, number, ending);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error || !(std::ofstream(folder / name) << screens::encode_png(drawn)).flush()) {
    throw language::InputError(
        fmt::format("cannot write {}; choose another folder with --out", (folder / name).string()));
  }
  fmt::print(stderr, "wrote {}\n", common::printable((folder / name).string()));
}

ExitStatus read_images(const ReadOptions& options) {
  if (options.out != "." && !options.annotate && !options.tree)
    throw language::InputError("--out requires --annotate or --tree");
  if (!vision::language_installed(options.language)) {
    throw language::InputError(
        fmt::format("the language '{0}' is not installed; install tesseract-ocr-{0}", options.language));
  }
  std::optional<vision::ScreenReader> reader;
  std::optional<screens::ScreenParser> parser;
  if (options.tree) {
    parser.emplace();
  } else {
    reader.emplace();
  }
  auto status = ExitStatus::ok;
  std::set<std::string> annotations;
  for (const auto& image : options.images) {
    const auto complain = [&](const std::string& problem) {
      if (!problem.empty()) fmt::print(stderr, "{}: {}\n", common::printable(image.string()), problem);
    };
    cv::Mat photo;
    try {
      photo = read_picture(image, screens::decode_picture);
    } catch (const language::InputError& error) {
      fmt::print(stderr, "{}\n", common::printable(error.what()));
      status = ExitStatus::bad_input;
      continue;
    }
    if (parser) {
      const auto screen = parser->parse(photo, options.language);
      print_tree(image, screen, options);
      complain(screen.problem);
      write_annotation(image, screens::tree_picture(screen), options, annotations);
    } else if (reader) {
      const auto reading = reader->read_photo(photo, options.language);
      print_reading(image, reading, options);
      complain(reading.problem);
      if (options.annotate) write_annotation(image, vision::annotated(photo, reading), options, annotations);
    }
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
  command->add_flag("--tree", options->tree,
                    "Parse a screenshot into buttons, fields, icons and popups, and draw NAME.tree.png");
  command->add_flag("--annotate", options->annotate, "Draw what was found, as NAME.annotated.png");
  command->add_option("--out", options->out, "The folder for those pictures, if not this one")->type_name("DIR");
  return {command, [options] { return read_images(*options); }};
}

}  // namespace app
