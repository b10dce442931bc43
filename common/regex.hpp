#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace common {

struct RegexError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A Perl-style pattern over UTF-8, where `^` and `$` match at every line. Cheap to copy; safe to share among threads.
class Regex {
 public:
  struct Match {
    size_t begin = 0;  // Byte offsets of the whole match.
    size_t end = 0;
    std::vector<std::string> groups;  // The whole match, then each capture.
  };

  /// Throws RegexError if the pattern is malformed.
  explicit Regex(const std::string& pattern);

  /// The first match at or after the byte `from`. Throws RegexError if the search runs away.
  std::optional<Match> search(std::string_view text, size_t from = 0) const;
  size_t capture_count() const;

 private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace common
