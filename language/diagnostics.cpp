#include "language/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

constexpr size_t most_mistakes = 200;  // Advice is slow to find, and nobody reads that far.
constexpr size_t widest_excerpt = 160;

// A cause may quote a value of any length. Masking comes first, since half a secret is not known as one.
std::string masked_and_shortened(const std::string& text, const Masker& secrets) {
  constexpr size_t longest = 1000;
  auto masked = secrets.mask(text);
  if (masked.size() <= longest) return masked;
  return masked.substr(0, longest / 2) + " ... " + masked.substr(masked.size() - longest / 2);
}

// A line with a mistake may hold a secret that could not be read, and so is not known as one.
std::string without_secret_values(std::string line) {
  static const common::Regex secret_key(R"((?i)\b(pin|secret)\b["']?\s*[:=]?\s*(?=\S*\d)|\bsecret["']?\s*:\s*(?=\S))");
  if (const auto match = secret_key.search(line)) line.replace(match->end, std::string::npos, "****");
  return line;
}

std::string source_excerpt(const Location& where) {
  if (where.line == 0) return "";
  std::string line(where.source_line());
  std::erase(line, '\0');
  std::replace(line.begin(), line.end(), '\t', ' ');
  if (line.size() > widest_excerpt) return "";
  const auto indent = common::decode_utf8(line.substr(0, std::max(where.column - 1, 0))).size();
  return fmt::format("{:>5} | {}\n      | {:>{}}\n", where.line, without_secret_values(line), '^', indent + 1);
}

std::string position_of(const Location& where) {
  if (!where.file) return "command line";
  if (where.line == 0) return where.file->path.string();
  return fmt::format("{}:{}", where.file_and_line(), where.column);
}

}  // namespace

std::string Location::file_and_line() const {
  return file ? fmt::format("{}:{}", file->path.string(), line) : "";
}

std::string_view Location::source_line() const {
  std::string_view rest = file ? std::string_view(file->text) : "";
  for (int skipped = 1; skipped < line; ++skipped) {
    const auto end = rest.find('\n');
    rest = end == std::string_view::npos ? "" : rest.substr(end + 1);
  }
  if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::filesystem::path Location::resolve(const std::filesystem::path& path) const {
  return file ? (file->path.parent_path() / path).lexically_normal() : path;
}

void Diagnostics::add(const Mistake& mistake) {
  if (seen_.insert(position_of(mistake.where) + mistake.what()).second) mistakes_.push_back(mistake);
  if (mistakes_.size() == most_mistakes) throw_if_any();
}

void Diagnostics::add(const Location& where, const std::string& cause, const std::string& advice) {
  add(Mistake(where, cause, advice));
}

void Diagnostics::throw_if_any() const {
  if (mistakes_.empty()) return;
  auto sorted = mistakes_;
  const auto place = [](const Mistake& m) {
    return std::tuple(m.where.file ? m.where.file->path.string() : "", m.where.line, m.where.column);
  };
  std::stable_sort(sorted.begin(), sorted.end(), [&](auto& a, auto& b) { return place(a) < place(b); });
  std::string report;
  for (const auto& mistake : sorted) {
    report += fmt::format("{}: {}\n{}", position_of(mistake.where), masked_and_shortened(mistake.what(), secrets_),
                          secrets_.mask(source_excerpt(mistake.where)));
    if (!mistake.advice.empty()) report += fmt::format("      = {}\n", masked_and_shortened(mistake.advice, secrets_));
  }
  report += fmt::format("{} mistake{}", sorted.size(), sorted.size() == 1 ? "" : "s");
  if (sorted.size() == most_mistakes) report += ", and no more were looked for";
  throw InputError(common::printable(report));
}

}  // namespace language
