#include "common/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "common/text.hpp"

namespace common {
namespace {

std::string advice_for_missing(const std::filesystem::path& file) {
  std::vector<std::string> neighbours;
  std::error_code ignored;
  for (const auto& other : std::filesystem::directory_iterator(file.parent_path() / ".", ignored)) {
    neighbours.push_back(other.path().filename());
  }
  std::sort(neighbours.begin(), neighbours.end());
  return neighbours.empty() ? "" : suggest(file.filename().string(), neighbours);
}

}  // namespace

std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) {
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  if (error) {
    throw FileError(fmt::format("cannot read {}: {}", file.string(), error.message()),
                    error == std::errc::no_such_file_or_directory ? advice_for_missing(file) : "");
  }
  if (size > largest_megabytes << 20)
    throw FileError(fmt::format("{} is larger than {} MB", file.string(), largest_megabytes));
  std::string bytes(size, '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    throw FileError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  return bytes;
}

}  // namespace common
