#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/commands.hpp"
#include "app/pictures.hpp"
#include "screens/match.hpp"
#include "screens/picture.hpp"

namespace app {
namespace {

struct FindOptions {
  std::filesystem::path wanted;
  std::filesystem::path image;
  bool json = false;
  bool all = false;
  bool fixed_scale = false;
};

void print_matches_json(const std::vector<screens::Match>& matches) {
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
  auto rows = nlohmann::ordered_json::array();
  for (const auto& [box, scale, score, problem] : matches) {
    rows.push_back(
        {{"box", {box.x, box.y, box.width, box.height}}, {"score", rounded(score)}, {"scale", rounded(scale)}});
  }
  fmt::print("{}\n", nlohmann::ordered_json{{"matches", rows}}.dump());
}

ExitStatus find_template(const FindOptions& options) {
  const auto wanted = read_picture(options.wanted, screens::decode_template);
  const auto image = read_picture(options.image, screens::decode_picture);
  screens::MatchOptions search{.all = options.all};
  if (options.fixed_scale) search.least_scale = search.most_scale = 1;
  const auto matches = screens::find_image(wanted, image, search);
  if (options.json) {
    print_matches_json(matches.found);
  } else {
    for (const auto& match : matches.found) fmt::print("{}\n", screens::describe(match));
  }
  if (!matches.found.empty()) return ExitStatus::ok;
  const bool too_large = wanted.cols > image.cols || wanted.rows > image.rows;
  fmt::print(stderr, "no match{}\n",
             too_large         ? "; the template is larger than the image, and is named first"
             : matches.nearest ? "; the nearest is " + screens::describe(*matches.nearest)
                               : "");
  return ExitStatus::failed;
}

}  // namespace

Command find_command(CLI::App& program) {
  auto options = std::make_shared<FindOptions>();
  auto* command = program.add_subcommand("find", "Find a small picture in a large one");
  command->add_option("template", options->wanted, "What to look for; transparent parts are ignored")
      ->type_name("FILE")
      ->required();
  command->add_option("image", options->image, "A screenshot or a camera's picture")->type_name("FILE")->required();
  command->add_flag("--json", options->json, "The matches as JSON");
  command->add_flag("--all", options->all, "Every match, and not only the best");
  command->add_flag("--fixed-scale", options->fixed_scale, "Only at the template's own size");
  return {command, [options] { return find_template(*options); }};
}

}  // namespace app
