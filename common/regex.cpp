#include "common/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

namespace common {
namespace {

constexpr uint32_t most_backtracking_steps = 1'000'000;
constexpr uint32_t most_backtracking_kilobytes = 64'000;

std::string pcre2_message(int code) {
  std::array<PCRE2_UCHAR, 256> buffer{};
  pcre2_get_error_message(code, buffer.data(), buffer.size());
  return reinterpret_cast<const char*>(buffer.data());
}

}  // namespace

Regex::Regex(const std::string& pattern) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  code_.reset(
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                    PCRE2_UTF | PCRE2_UCP | PCRE2_MULTILINE | PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr),
      pcre2_code_free);
  if (!code_) throw RegexError(pcre2_message(error) + " at character " + std::to_string(offset));
}

std::optional<Regex::Match> Regex::search(std::string_view text, size_t from) const {
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
  const std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> context(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  pcre2_set_match_limit(context.get(), most_backtracking_steps);
  pcre2_set_heap_limit(context.get(), most_backtracking_kilobytes);
  const int result = pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()),
                                 text.size(), from, 0, data.get(), context.get());
  if (result == PCRE2_ERROR_NOMATCH) return std::nullopt;
  if (result < 0) throw RegexError("the regular expression ran away: " + pcre2_message(result));
  const auto* spans = pcre2_get_ovector_pointer(data.get());
  Match match{spans[0], spans[1]};
  for (size_t group = 0; group < pcre2_get_ovector_count(data.get()); ++group) {
    const auto begin = spans[2 * group];
    match.groups.emplace_back(begin == PCRE2_UNSET ? "" : text.substr(begin, spans[2 * group + 1] - begin));
  }
  return match;
}

size_t Regex::capture_count() const {
  uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

}  // namespace common
