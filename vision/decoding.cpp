#include "vision/decoding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "common/text.hpp"
#include "vision/symbols.hpp"

// The model's output is CTC: a text's probability is the sum over all paths that spell it once repeats are merged and
// blanks dropped. Two steps that are surely blank split a line into independent parts of a character or two, and within
// a part a beam search misses next to nothing.
namespace vision {
namespace {

/// The chances of the paths that spell a text, by how they end.
struct Paths {
  float long_blank = 0;
  float one_blank = 0;
  float character = 0;

  float chance() const { return long_blank + one_blank + character; }
};

using Beam = std::map<std::u32string, Paths>;

/// The chance that a character seen twice, a single blank apart, is there twice. Only the narrowest fit.
float fits_twice(char32_t character) {
  if (character == U'1') return 0.5F;
  return std::u32string_view(U"il.,:'|*I").find(character) == std::u32string_view::npos ? 0 : 1;
}

Beam advanced(const Beam& beam, const float* chances, std::u32string_view characters) {
  constexpr float negligible = 0.002F;
  constexpr size_t beam_width = 12;
  Beam next;
  for (const auto& [text, paths] : beam) {
    next[text].long_blank += (paths.long_blank + paths.one_blank) * chances[0];
    next[text].one_blank += paths.character * chances[0];
    for (size_t i = 1; i < characters.size(); ++i) {
      if (chances[i] < negligible) continue;
      float same = 0;
      if (text.ends_with(characters[i])) {
        same = characters[i] == U' ' ? paths.chance()
                                     : paths.character + paths.one_blank * (1 - fits_twice(characters[i]));
      }
      next[text].character += same * chances[i];
      next[text + characters[i]].character += (paths.chance() - same) * chances[i];
    }
  }
  if (next.size() <= beam_width) return next;
  std::vector<std::pair<std::u32string, Paths>> ranked(next.begin(), next.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second.chance(); });
  return {ranked.begin(), ranked.begin() + beam_width};
}

struct Part {
  std::u32string text;
  float chance = 0;           // In whichever case, since case decides no verdict.
  float chance_unspaced = 0;  // With whatever spacing as well.
};

std::u32string lower_case(std::u32string text) {
  std::ranges::transform(text, text.begin(), utf8proc_tolower);
  return text;
}

std::u32string unspaced(std::u32string text) {
  std::erase(text, U' ');
  return text;
}

Part part_spelling(const Beam& beam, const std::u32string& chosen) {
  Part part{chosen};
  const auto lower = lower_case(chosen);
  for (const auto& [text, paths] : beam) {
    if (lower_case(text) == lower) part.chance += paths.chance();
    if (unspaced(lower_case(text)) == unspaced(lower)) part.chance_unspaced += paths.chance();
  }
  return part;
}

/// How ordinary a text looks: `Speed` more than `5peed` or `SpEed`.
float plausibility(const std::u32string& text) {
  float product = 1;
  for (size_t i = 1; i < text.size(); ++i) {
    const char32_t left = text[i - 1];
    const char32_t right = text[i];
    const auto is_usual = [](char32_t point) {
      return is_letter(point) || std::u32string_view(U" .,:!?-/'").find(point) != std::u32string_view::npos;
    };
    if (utf8proc_islower(left) != 0 && utf8proc_isupper(right) != 0) product *= 0.1F;
    if ((is_letter(left) && !is_usual(right)) || (is_letter(right) && !is_usual(left))) product *= 0.3F;
  }
  return product;
}

/// Looks settle only case, and characters that are in doubt either way, so they change no verdict.
Part likeliest(const Beam& beam, const std::u32string& before, const std::u32string& after) {
  const auto chance = [](const auto& entry) { return entry.second.chance(); };
  const auto best = part_spelling(beam, std::ranges::max_element(beam, {}, chance)->first);
  const auto merit = [&](const auto& entry) {
    const bool allowed = best.chance_unspaced < least_certainty ? entry.first.size() == best.text.size()
                                                                : lower_case(entry.first) == lower_case(best.text);
    return allowed ? chance(entry) * plausibility(before + entry.first + after) : 0;
  };
  return part_spelling(beam, std::ranges::max_element(beam, {}, merit)->first);
}

std::vector<Part> parts_of(const cv::Mat1f& chances, std::u32string_view characters) {
  constexpr float surely_blank = 0.98F;
  const auto blank = [&](int step) { return step < 0 || step >= chances.rows || chances(step, 0) >= surely_blank; };
  std::vector<Beam> beams;
  for (int step = 0; step < chances.rows; ++step) {
    if (blank(step) && (blank(step - 1) || blank(step + 1))) continue;
    if (blank(step - 1) && blank(step - 2)) beams.push_back({{U"", {1}}});
    beams.back() = advanced(beams.back(), chances[step], characters);
  }
  std::vector<Part> parts(beams.size());
  std::ranges::transform(beams, parts.begin(), [](const Beam& beam) { return likeliest(beam, {}, {}); });
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = likeliest(beams[i], i > 0 ? parts[i - 1].text : U"", i + 1 < parts.size() ? parts[i + 1].text : U"");
  }
  return parts;
}

/// Whether two digits touch anywhere from just before `begin` to just after `end`, where a space would matter.
bool within_number(const std::u32string& text, size_t begin, size_t end) {
  for (size_t i = std::max<size_t>(begin, 1); i <= end && i < text.size(); ++i) {
    if (is_digit(text[i - 1]) && is_digit(text[i])) return true;
  }
  return false;
}

}  // namespace

TextLine decode_line(const cv::Mat1f& chances, std::u32string_view characters) {
  const auto parts = parts_of(chances, characters);
  std::u32string text;
  for (const auto& part : parts) text += part.text;
  std::vector<float> certainty(text.size(), 1);
  TextLine line{.confidence = 1};
  size_t begin = 0;
  for (const auto& part : parts) {
    const size_t end = begin + part.text.size();
    const float chance = within_number(text, begin, end) ? part.chance : part.chance_unspaced;
    line.confidence = std::min<double>(line.confidence, chance);
    // A character that nearly showed casts doubt on both its neighbours.
    const size_t reach = unspaced(part.text).empty() ? 1 : 0;
    for (size_t i = begin - std::min(begin, reach); i < std::min(end + reach, text.size()); ++i) {
      const bool own_space = text[i] == U' ' && i >= begin && i < end;
      certainty[i] = std::min(certainty[i], own_space ? part.chance : chance);
    }
    begin = end;
  }
  const auto last = text.find_last_not_of(U' ');
  for (size_t i = 0; last != std::u32string::npos && i <= last; ++i) {
    if (text[i] != U' ' || (i > 0 && text[i - 1] != U' ')) {
      line.text += common::encode_utf8(text.substr(i, 1));
      line.certainty.push_back(certainty[i]);
    } else if (!line.certainty.empty()) {
      line.certainty.back() = std::max(line.certainty.back(), certainty[i]);  // One wide space, seen twice.
    }
  }
  return line;
}

}  // namespace vision
