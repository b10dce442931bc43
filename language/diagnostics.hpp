#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "language/masker.hpp"

namespace language {

struct SourceFile {
  std::filesystem::path path;
  std::string text;
};

struct Location {
  std::shared_ptr<const SourceFile> file;  // Null for what was typed on the command line.
  int line = 0;                            // From 1, like the column. 0 stands for the whole file.
  int column = 0;

  std::string file_and_line() const;
  std::string_view source_line() const;
  /// Resolves a path that was written here.
  std::filesystem::path resolve(const std::filesystem::path& path) const;
};

/// One thing that is wrong in a user's file.
struct Mistake : std::runtime_error {
  Mistake(Location where, const std::string& cause, std::string advice = "")
      : std::runtime_error(cause), where(std::move(where)), advice(std::move(advice)) {}

  Location where;
  std::string advice;
};

/// Bad input, worded for the user. Ends a command with exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Collects mistakes so that all are reported at once, and the secrets that the report must not show.
class Diagnostics {
 public:
  void add(const Mistake& mistake);
  void add(const Location& where, const std::string& cause, const std::string& advice = "");

  /// Runs `action`, and collects a Mistake that it throws. Tells whether it went through.
  template <class Action>
  bool attempt(Action&& action) {
    try {
      action();
      return true;
    } catch (const Mistake& mistake) {
      add(mistake);
      return false;
    }
  }

  bool empty() const { return mistakes_.empty(); }
  size_t count() const { return mistakes_.size(); }
  /// Throws InputError with every mistake as `file:line:column: cause`, its source line and its advice.
  void throw_if_any() const;
  /// Throws the first Mistake, if there is one.
  void throw_first() const {
    if (!empty()) throw Mistake(mistakes_.front());
  }

  Masker& secrets() { return secrets_; }

 private:
  std::vector<Mistake> mistakes_;
  std::set<std::string> seen_;
  Masker secrets_;
};

}  // namespace language
