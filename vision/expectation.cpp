#include "vision/expectation.hpp"

#include <algorithm>
#include <string_view>

#include "common/regex.hpp"
#include "common/text.hpp"
#include "vision/symbols.hpp"

// The reading is finished before the expectation is looked at, so an expectation cannot bend it. Text is present when
// undoubted characters spell it, and absent when it would not appear whatever the doubted ones really are.
namespace vision {
namespace {

using Presence = Finding::Presence;
using Gap = Symbol::Gap;

bool one_of(char32_t point, std::u32string_view set) {
  return set.find(point) != std::u32string_view::npos;
}

bool is_separator(char32_t point) {
  return one_of(point, U",.:'");
}

/// The character `step` places from `at`, if no space lies between them; otherwise a space.
char32_t attached(const Symbols& symbols, ptrdiff_t at, int step) {
  const auto other = at + step;
  if (other < 0 || other >= std::ssize(symbols)) return U' ';
  for (auto i = std::min(at, other) + 1; i <= std::max(at, other); ++i) {
    if (symbols[i].gap != Gap::none) return U' ';
  }
  return symbols[other].point;
}

/// Whether the space before `at` may be the one in `1 000`.
bool groups_thousands(const Symbols& symbols, ptrdiff_t at) {
  const auto digits = [&](ptrdiff_t from, int direction) {
    int count = 0;
    while (is_digit(attached(symbols, from, count * direction))) ++count;
    return count;
  };
  if (symbols[at].gap != Gap::space || digits(at, 1) != 3) return false;
  const int before = digits(at - 1, -1);
  return before >= 1 && before <= 3 && !is_separator(attached(symbols, at - 1, -before));
}

/// The lesser of two claims that must both hold.
Presence both(Presence a, Presence b) {
  if (a == Presence::absent || b == Presence::absent) return Presence::absent;
  return a == Presence::present ? b : a;
}

/// The greater of two claims of which one is enough.
Presence either(Presence a, Presence b) {
  if (a == Presence::present || b == Presence::present) return Presence::present;
  return a == Presence::absent ? b : a;
}

bool splits_word_or_number(const Symbols& screen, ptrdiff_t at) {
  const char32_t left = screen[at - 1].point;
  const char32_t right = screen[at].point;
  const char32_t before = attached(screen, at - 1, -1);
  if (is_letter(left) && is_letter(right)) return true;
  if (is_digit(left)) return is_digit(right) || (is_separator(right) && is_digit(attached(screen, at, 1)));
  if (!is_digit(right)) return false;
  if (is_digit(before)) return is_separator(left);
  return !is_letter(before) && one_of(left, U"-\u2212,.");  // A sign, or a fraction with no nought.
}

/// Whether whole words and numbers can begin or end just before `at`.
Presence boundary(const Symbols& screen, ptrdiff_t at) {
  if (at == 0 || at == std::ssize(screen) || screen[at].gap == Gap::new_line) return Presence::present;
  const auto& left = screen[at - 1];
  const auto& right = screen[at];
  if (right.gap == Gap::space) {
    const bool may_join = right.gap_doubted && splits_word_or_number(screen, at);
    return may_join || groups_thousands(screen, at) ? Presence::doubtful : Presence::present;
  }
  if (left.doubted || right.doubted) return Presence::doubtful;
  if (splits_word_or_number(screen, at)) return Presence::absent;
  // In `l2,00` and `2,0O` the letter may well be a digit.
  const bool look_alike =
      (is_digit(left.point) && one_of(right.point, U"oli|")) || (is_digit(right.point) && one_of(left.point, U"oli|"));
  return look_alike ? Presence::doubtful : Presence::present;
}

/// Spacing counts only where it makes one number two: `1 2` is not `12`, though `1 000` is `1000`.
Presence same_spacing(const Symbols& screen, ptrdiff_t at, const Symbols& wanted, ptrdiff_t index) {
  const bool apart = screen[at].gap != Gap::none;
  if (apart == (wanted[index].gap != Gap::none)) return Presence::present;
  if (screen[at].gap == Gap::new_line && splits_word_or_number(wanted, index) && !is_letter(wanted[index].point)) {
    return Presence::absent;
  }
  if (!is_digit(wanted[index - 1].point) || !is_digit(wanted[index].point)) return Presence::present;
  if (apart ? groups_thousands(screen, at) : groups_thousands(wanted, index)) return Presence::present;
  return screen[at].gap_doubted ? Presence::doubtful : Presence::absent;
}

/// Whether the screen's characters from `at` on are the wanted ones, as they were read.
Presence spelled_at(const Symbols& screen, ptrdiff_t at, const Symbols& wanted) {
  auto presence = both(boundary(screen, at), boundary(screen, at + std::ssize(wanted)));
  for (ptrdiff_t i = 0; i < std::ssize(wanted) && presence != Presence::absent; ++i) {
    if (screen[at + i].point != wanted[i].point) return Presence::absent;
    if (screen[at + i].doubted) presence = Presence::doubtful;
    if (i > 0) presence = both(presence, same_spacing(screen, at + i, wanted, i));
  }
  return presence;
}

/// Whether the wanted text would appear if each doubted character stood for up to two others, or for none.
bool might_spell(const Symbols& screen, const Symbols& wanted, bool whole) {
  constexpr size_t most_behind_a_doubt = 2;
  const auto may_cut = [&](ptrdiff_t at) {
    return whole ? at == 0 || at == std::ssize(screen) : boundary(screen, at) != Presence::absent;
  };
  std::vector<bool> spelled(wanted.size() + 1);  // By length: prefixes that can end here and lean on a doubt.
  std::vector<bool> exact(wanted.size() + 1);    // The same for prefixes that lean on none.
  for (ptrdiff_t at = 0; at < std::ssize(screen); ++at) {
    exact[0] = may_cut(at);
    const auto& symbol = screen[at];
    for (size_t length = wanted.size() + 1; length-- > 0;) {
      const bool fits = length > 0 && !symbol.doubted && symbol.point == wanted[length - 1].point;
      bool leaning = fits && spelled[length - 1];
      if (symbol.doubted || (symbol.gap_doubted && fits)) {
        const size_t own = symbol.doubted ? 0 : 1;
        for (size_t taken = 2 * own; taken <= std::min(length, most_behind_a_doubt); ++taken) {
          leaning = leaning || spelled[length - taken] || exact[length - taken];
        }
      }
      spelled[length] = leaning;
      exact[length] = fits && exact[length - 1];
    }
    if (spelled.back() && may_cut(at + 1)) return true;
  }
  return false;
}

Presence search(const Symbols& screen, const Symbols& wanted, bool whole) {
  auto presence = might_spell(screen, wanted, whole) ? Presence::doubtful : Presence::absent;
  if (whole && screen.size() != wanted.size()) return presence;
  for (size_t at = 0; at + wanted.size() <= screen.size(); ++at) {
    presence = either(presence, spelled_at(screen, at, wanted));
  }
  return presence;
}

Presence find_text(const Reading& reading, const Symbols& wanted, bool whole_line) {
  auto presence = Presence::absent;
  Symbols screen;
  for (const auto& line : reading.lines) {
    const auto symbols = symbols_of(line);
    screen.insert(screen.end(), symbols.begin(), symbols.end());
    if (whole_line) presence = either(presence, search(symbols, wanted, true));
    // What only the second reader sees is neither present nor absent.
    if (line.second_reading && search(symbols_of(*line.second_reading), wanted, whole_line) != Presence::absent) {
      presence = either(presence, Presence::doubtful);
    }
  }
  return whole_line ? presence : either(presence, search(screen, wanted, false));
}

Finding find_regex(const Reading& reading, const common::Regex& regex) {
  std::string text;
  std::vector<bool> doubted;  // For each byte.
  bool words_in_doubt = false;
  for (const auto& line : reading.lines) {
    if (&line != &reading.lines.front()) text += '\n';
    doubted.resize(text.size(), false);
    const auto points = common::decode_utf8(line.text);
    const auto doubts = doubts_of(line);
    for (size_t i = 0; i < points.size(); ++i) {
      text += common::encode_utf8(points.substr(i, 1));
      doubted.resize(text.size(), doubts[i]);
      words_in_doubt = words_in_doubt || (doubts[i] && (is_letter(points[i]) || is_digit(points[i])));
    }
  }
  auto match = regex.search(text);
  if (!match) return {words_in_doubt ? Presence::doubtful : Presence::absent};
  // A doubted neighbour could have been part of the match.
  const auto begin = doubted.begin() + (match->begin > 0 ? match->begin - 1 : 0);
  const auto end = doubted.begin() + std::min(match->end + 1, doubted.size());
  if (begin < end && std::find(begin, end, true) != end) return {Presence::doubtful};
  return {Presence::present, std::move(match->groups)};
}

/// Whether some run of whole words on a line has the wanted digits, and nearly the wanted letters.
bool nearly_spelled(const Symbols& line, const Symbols& wanted, bool whole_line) {
  const auto points_of = [](auto begin, auto end) {
    std::u32string points;
    for (; begin != end; ++begin) points += begin->point;
    return points;
  };
  const auto target = points_of(wanted.begin(), wanted.end());
  const auto letters = std::ranges::count_if(target, is_letter);
  const size_t allowed = letters >= 10 ? 2 : letters >= 4 ? 1 : 0;
  const auto may_cut = [&](auto at) {
    return at == line.begin() || at == line.end() || (!whole_line && at->gap != Gap::none);
  };
  for (auto begin = line.begin(); begin != line.end() && allowed > 0; ++begin) {
    for (auto last = begin; may_cut(begin) && last != line.end(); ++last) {
      const auto end = last + 1;
      if (!may_cut(end)) continue;
      const auto words = points_of(begin, end);
      const bool same_digits = digits_in(common::encode_utf8(words)) == digits_in(common::encode_utf8(target));
      if (same_digits && common::edit_distance(words, target) <= allowed) return true;
    }
  }
  return false;
}

}  // namespace

Finding find(const Reading& reading, const Expectation& expectation) {
  if (!reading.problem.empty()) return {Presence::doubtful};
  if (expectation.kind == Expectation::Kind::regex) return find_regex(reading, common::Regex(expectation.pattern));
  const auto wanted = symbols_of(expectation.pattern);
  if (wanted.empty()) return {Presence::doubtful};  // Looking for nothing proves nothing, either way.
  return {find_text(reading, wanted, expectation.kind == Expectation::Kind::line)};
}

Finding find_for_absence(const Reading& reading, const Expectation& expectation) {
  auto finding = find(reading, expectation);
  if (finding.presence != Presence::absent || expectation.kind == Expectation::Kind::regex) return finding;
  const auto wanted = symbols_of(expectation.pattern);
  const bool near = std::ranges::any_of(reading.lines, [&](const TextLine& line) {
    return nearly_spelled(symbols_of(line), wanted, expectation.kind == Expectation::Kind::line);
  });
  return {near ? Presence::doubtful : Presence::absent};
}

}  // namespace vision
