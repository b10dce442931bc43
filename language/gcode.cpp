#include "language/gcode.hpp"

#include <fmt/core.h>

#include <map>

#include "common/regex.hpp"
#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t most_gcode_moves = 10'000;
constexpr Seconds longest_dwell = 600;
constexpr auto allowed_gcode = "allowed are G0, G1, G4, G17, G21, G90, G91 and G94 with X, Y, Z, F, P and N";

}  // namespace

void GcodeReader::read(std::string_view text, Location where, bool whole_file) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  while (!text.empty()) {
    const auto end = std::min(text.find('\n'), text.size());
    read_line(text.substr(0, end), where);
    text.remove_prefix(std::min(end + 1, text.size()));
    if (whole_file) ++where.line;
  }
}

void GcodeReader::read_line(std::string_view line, const Location& where) {
  static const common::Regex word(R"(\G\s*(?:([a-z])\s*([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))|\([^)]*\)|;.*|^%)\s*)");
  const auto text = common::fold(common::trim(line));
  std::map<char, double> values;
  bool dwell = false;
  for (size_t at = 0; at < text.size();) {
    const auto match = word.search(text, at);
    if (!match)
      throw Mistake(where, fmt::format("cannot understand '{}' in this G-code", text.substr(at, 20)), allowed_gcode);
    at = match->end;
    if (match->groups[1].empty()) continue;
    const char letter = match->groups[1][0];
    const double value = as_number(Node::scalar(match->groups[2], where));
    if (letter == 'g' && (value == 0 || value == 1)) {
      rapid_ = value == 0;
    } else if (letter == 'g' && (value == 90 || value == 91)) {
      relative_ = value == 91;
    } else if (letter == 'g' && (value == 4 || value == 17 || value == 21 || value == 94)) {
      dwell = dwell || value == 4;
    } else if (std::string_view("xyzfpn").find(letter) == std::string_view::npos) {
      throw Mistake(where,
                    fmt::format("{:c}{} cannot be checked, so it is not sent", std::toupper(letter), match->groups[2]),
                    allowed_gcode);
    } else if (!values.emplace(letter, value).second) {
      throw Mistake(where, fmt::format("{:c} is given twice on this line", std::toupper(letter)));
    }
  }
  const auto value_of = [&](char letter) {
    return values.contains(letter) ? std::optional(values[letter]) : std::nullopt;
  };
  if (value_of('f')) feed_ = value_of('f');
  if (dwell) {
    const auto seconds = value_of('p').value_or(-1);
    if (seconds < 0 || seconds > longest_dwell)
      throw Mistake(where, fmt::format("G4 needs P, from 0 to {} seconds", longest_dwell));
    if (!travel_) throw Mistake(where, "G4 comes before the first move", "use a 'wait' step");
    if (travel_->moves.empty()) {
      travel_->moves.push_back({travel_->start});
      travel_->sources.push_back(where);
    }
    travel_->moves.back().dwell += seconds;
  }
  if (value_of('x') || value_of('y') || value_of('z')) move({value_of('x'), value_of('y'), value_of('z')}, where);
}

void GcodeReader::move(const std::array<std::optional<double>, 3>& axes, const Location& where) {
  if (!rapid_ && feed_.value_or(0) < 1) throw Mistake(where, "G1 needs a feed rate of at least F1");
  if (relative_ && !travel_)
    throw Mistake(where, "a relative move needs a known start", "begin with G90 and a move to X and Y");
  for (size_t i = 0; i < 3; ++i) {
    if (axes[i]) position_[i] = *axes[i] + (relative_ ? *position_[i] : 0);
  }
  if (!position_[0] || !position_[1]) return;
  position_[2] = position_[2].value_or(safe_height_);
  const common::Vec3 to{*position_[0], *position_[1], *position_[2]};
  if (!travel_) {
    travel_ = Travel{to};
    return;
  }
  if (travel_->moves.size() == most_gcode_moves)
    throw Mistake(where, fmt::format("more than {} moves", most_gcode_moves));
  travel_->moves.push_back({to, rapid_ ? std::nullopt : feed_});
  travel_->sources.push_back(where);
}

Travel GcodeReader::finish(const Location& where) const {
  if (travel_) return *travel_;
  throw Mistake(where, "this G-code never gives both X and Y",
                "other cases move the tool too, so each 'gcode' step says where it starts");
}

}  // namespace language
