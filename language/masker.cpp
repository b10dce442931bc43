#include "language/masker.hpp"

#include <algorithm>
#include <cctype>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

// Where `secret` ends if it begins at `at`; 0 if it does not.
size_t end_of_secret(std::string_view text, size_t at, std::string_view secret, bool separators) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  for (size_t i = 0; i < secret.size(); ++i, ++at) {
    while (separators && i > 0 && at < text.size() && !same(text[at], secret[i]) &&
           std::string_view(" ,.-'").find(text[at]) != std::string_view::npos) {
      ++at;
    }
    if (at == text.size() || !same(text[at], secret[i])) return 0;
  }
  return at;
}

// No check digit is tested: a number that the camera misread by one digit is still a leak.
std::string mask_card_numbers(std::string text) {
  constexpr int shortest_card_number = 13;
  if (std::count_if(text.begin(), text.end(), is_digit) < shortest_card_number) return text;
  static const common::Regex card_number(R"([0-9]{13,}|[0-9]{4,}(?:[ \n-]+[0-9]{3,6}){2,}(?:[ -][0-9]{1,2}\b)?)");
  size_t from = 0;
  while (const auto match = card_number.search(text, from)) {
    auto digits = std::count_if(text.begin() + match->begin, text.begin() + match->end, is_digit);
    for (size_t at = match->begin, hidden = digits >= shortest_card_number ? digits - 4 : 0; hidden > 0; ++at) {
      if (!is_digit(text[at])) continue;
      text[at] = '*';
      --hidden;
    }
    from = match->end;
  }
  return text;
}

}  // namespace

void Masker::add(std::string_view secret) {
  secret = common::trim(secret);
  const bool known = std::any_of(secrets_.begin(), secrets_.end(), [&](auto& other) { return other.text == secret; });
  if (!secret.empty() && !known) secrets_.push_back({std::string(secret)});
}

void Masker::add_typed(std::string_view secret) {
  add(secret);
  for (auto& known : secrets_) known.typed = known.typed || known.text == common::trim(secret);
}

void Masker::add_all(const Masker& other) {
  for (const auto& secret : other.secrets_) add(secret.text);
}

bool Masker::holds_secret(std::string_view text) const {
  return mask_secrets(text, text) != text;
}

std::string Masker::mask(std::string_view text) const {
  // Either kind of masking can disguise the other kind's text, so both are found in the original.
  return mask_secrets(text, mask_card_numbers(std::string(text)));
}

std::string Masker::mask_secrets(std::string_view text, std::string_view shown) const {
  if (secrets_.empty()) return std::string(shown);
  std::string masked;
  size_t hidden_until = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool was_hidden = at < hidden_until;
    for (const auto& secret : secrets_) {
      hidden_until = std::max(hidden_until, end_of_secret(text, at, secret.text, secret.typed));
    }
    if (at >= hidden_until) {
      masked += shown[at];
    } else if (!was_hidden) {
      masked += "****";
    }
  }
  return masked;
}

}  // namespace language
