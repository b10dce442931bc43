#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace language {

/// Takes secrets and card numbers out of text that is about to be stored or shown.
class Masker {
 public:
  /// Hides the text as written, in any letter case.
  void add(std::string_view secret);
  /// Also hides it as a screen may echo it, with separators between its characters: 1234 as `12,34`.
  void add_typed(std::string_view secret);
  void add_all(const Masker& other);

  bool holds_secret(std::string_view text) const;
  /// Secrets become `****`. Card numbers keep their last four digits.
  std::string mask(std::string_view text) const;

 private:
  struct Secret {
    std::string text;
    bool typed = false;
  };

  /// `shown`, which is as long as `text`, without the places where `text` holds a secret.
  std::string mask_secrets(std::string_view text, std::string_view shown) const;

  std::vector<Secret> secrets_;
};

}  // namespace language
