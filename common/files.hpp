#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace common {

/// The text names the file and the cause.
struct FileError : std::runtime_error {
  explicit FileError(const std::string& cause, std::string advice = "")
      : std::runtime_error(cause), advice(std::move(advice)) {}

  std::string advice;
};

/// The bytes of a file that a user named. Throws FileError.
std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes);

}  // namespace common
