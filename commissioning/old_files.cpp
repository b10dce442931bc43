#include "commissioning/old_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commissioning/model_draft.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace commissioning {
namespace {

using language::Location;
using language::Mistake;

constexpr size_t most_old_lines = 1000;

bool is_camera(const std::string& name) {
  return common::fold(name) == "camera";
}

double as_millimetres(const Node& node) {
  constexpr double furthest_mm = 10'000;
  const double number = language::as_number(node);
  if (std::abs(number) > furthest_mm) throw Mistake(node.where, "this is more than 10 m; positions are in millimetres");
  return number;
}

/// `x y z Name (remark)`, or `x y Camera`. Nothing for an empty line or a comment.
std::optional<OldPosition> read_line(const Location& where) {
  static const common::Regex word(R"([^\s\x{a0}]+)");
  static const common::Regex numeric(R"(^[-+\x{2212}\x{2013}]?[.,]?[0-9])");
  auto line = where.source_line();
  if (common::trim(line).starts_with('#')) return std::nullopt;
  line = line.substr(0, line.find_first_of("(["));
  if (common::decode_utf8(line).find(U'\uFFFD') != std::u32string::npos) {
    throw Mistake(where, "this text is not UTF-8", "save the file with the encoding UTF-8");
  }
  std::vector<Node> words;
  for (auto match = word.search(line); match; match = word.search(line, match->end)) {
    words.push_back(Node::scalar(match->groups[0], {where.file, where.line, static_cast<int>(match->begin) + 1}));
  }
  if (words.empty()) return std::nullopt;
  const bool flat = words.size() == 3 && is_camera(words[2].text);
  if (!numeric.search(words[0].text) || (words.size() < 4 && !flat)) {
    throw Mistake(where, "expected 'x y z Name', separated by spaces or tabs",
                  "only 'Camera' may lack a Z; begin a comment with #");
  }
  if (words.size() > 4 && numeric.search(words[3].text) &&
      words[3].text.find_first_not_of("+-.0123456789") == std::string::npos) {
    throw Mistake(words[3].where, "this is a fourth number, where the name should begin");
  }
  OldPosition position{.at = {as_millimetres(words[0]), as_millimetres(words[1]), flat ? 0 : as_millimetres(words[2])},
                       .where = where};
  for (size_t i = flat ? 2 : 3; i < words.size(); ++i)
    position.name += (position.name.empty() ? "" : " ") + words[i].text;
  return position;
}

void add_to_layout(OldFile& file, const OldPosition& position) {
  if (!is_camera(position.name)) return file.keys.push_back(position);
  if (file.camera) throw Mistake(position.where, "the camera's position is given twice");
  file.camera = position.at.xy();
}

OldFile read_text(const std::shared_ptr<const language::SourceFile>& source, language::Diagnostics& diagnostics) {
  if (source->text.find('\0') != std::string::npos)
    throw Mistake({source}, "this is not UTF-8 text", "save the file with the encoding UTF-8");
  auto text = source->text;
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';  // Or all but the first of such lines would go unread.
  }
  const size_t lines = std::ranges::count(text, '\n') + 1;
  if (lines > most_old_lines) throw Mistake({source}, fmt::format("it has more than {} lines", most_old_lines));
  const auto shown = std::make_shared<language::SourceFile>(language::SourceFile{source->path, text});
  std::vector<OldPosition> positions;
  for (int line = 1; line <= static_cast<int>(lines); ++line) {
    diagnostics.attempt([&] {
      if (const auto position = read_line({shown, line, 1})) positions.push_back(*position);
    });
  }
  // A layout counts from its "1" key, while a device may be called anything and stand anywhere.
  const bool layout = std::ranges::any_of(positions, [](const OldPosition& position) {
    return is_camera(position.name) || (canonical_key_name(position.name) == "1" && position.at.xy() == common::Vec2());
  });
  if (!layout) return {.path = source->path, .devices = positions};
  OldFile file{source->path};
  for (const auto& position : positions) diagnostics.attempt([&] { add_to_layout(file, position); });
  return file;
}

// JSON is YAML, and this way each value knows its line.
OldFile read_json(const std::filesystem::path& path, language::Diagnostics& diagnostics) {
  Node root;
  try {
    root = language::load_yaml(path, diagnostics);
  } catch (const Mistake& mistake) {
    throw Mistake(mistake.where, "this is not valid JSON",
                  "look for a missing comma, quote or brace here or just before");
  }
  if (!root.is_map()) throw Mistake(root.where, "expected a JSON object of positions by name");
  OldFile file{path};
  for (const auto& entry : root.entries) {
    OldPosition position{.name = entry.key, .where = entry.where};
    const language::Fields fields(entry.value, "a position", {"x", "y", "z"}, diagnostics);
    fields.required("x", position.at.x, as_millimetres);
    fields.required("y", position.at.y, as_millimetres);
    if (!is_camera(entry.key)) fields.required("z", position.at.z, as_millimetres);
    if (entry.key == "device_location") {
      position.name = path.stem();
      file.devices.push_back(position);
    } else {
      diagnostics.attempt([&] { add_to_layout(file, position); });
    }
  }
  if (file.devices.empty())
    throw Mistake(root.where, "there is no 'device_location'", "add the device's X and Y, with the safe height as Z");
  if (file.keys.empty()) throw Mistake(root.where, "there are no keys");
  return file;
}

}  // namespace

OldFile read_old_file(const std::filesystem::path& file, language::Diagnostics& diagnostics) {
  const auto source = language::read_source(file);
  const auto first = source->text.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  const bool json =
      common::fold(file.extension().string()) == ".json" || (first != std::string::npos && source->text[first] == '{');
  const size_t mistakes = diagnostics.count();
  auto old = json ? read_json(file, diagnostics) : read_text(source, diagnostics);
  if (old.devices.empty() && old.keys.empty() && diagnostics.count() == mistakes)
    throw Mistake({source}, "it holds no devices and no keys");
  return old;
}

}  // namespace commissioning
