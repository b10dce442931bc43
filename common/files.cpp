#include "common/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>

#include "common/text.hpp"

namespace common {
namespace {

std::atomic<FileSource*> source_in_use = nullptr;

FileSource& current_source() {
  static FileSource this_computer;
  auto* source = source_in_use.load();
  return source != nullptr ? *source : this_computer;
}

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

std::string FileSource::read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) {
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

std::optional<std::vector<std::string>> FileSource::files_under(const std::filesystem::path& folder) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored)) return std::nullopt;
  std::vector<std::filesystem::path> files;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else {
      files.push_back(entry->path().lexically_normal());
    }
  }
  std::sort(files.begin(), files.end());
  return std::vector<std::string>(files.begin(), files.end());
}

std::optional<std::string> FileSource::environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

FileSourceInUse::FileSourceInUse(FileSource& source) {
  if (source_in_use.exchange(&source) != nullptr) throw std::logic_error("two sources of files are in use");
}

FileSourceInUse::~FileSourceInUse() {
  source_in_use = nullptr;
}

std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) {
  return current_source().read_file(file, largest_megabytes);
}

std::optional<std::vector<std::string>> files_under(const std::filesystem::path& folder) {
  return current_source().files_under(folder);
}

std::optional<std::string> environment_variable(const std::string& name) {
  return current_source().environment_variable(name);
}

std::filesystem::path file_identity(const std::filesystem::path& file) {
  return files_are_remote() ? file.lexically_normal() : std::filesystem::weakly_canonical(file);
}

bool files_are_remote() {
  return current_source().remote();
}

}  // namespace common
