#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "language/diagnostics.hpp"

struct zip;

namespace control {

/// An FMU's zip file. Every failure is a Mistake at the place that names it.
class Archive {
 public:
  Archive(const std::filesystem::path& file, language::Location named_at);
  Archive(const Archive&) = delete;

  size_t checksum() const { return std::hash<std::string>()(bytes_); }
  bool has(const std::string& name) const;
  std::string read(const std::string& name) const;
  /// Writes what it needs to run into an empty folder.
  void unpack(const std::filesystem::path& folder) const;
  [[noreturn]] void refuse(const std::string& cause, const std::string& advice = "") const;

 private:
  void check_contents() const;
  void stream(uint64_t index, const std::function<void(std::string_view)>& take) const;

  std::filesystem::path file_;
  language::Location named_at_;
  std::string bytes_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace control
