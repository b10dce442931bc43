#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// All that a suite can learn of the computer that it is on. On a node, the answers come from the suite's sender.
namespace common {

/// The text names the file and the cause.
struct FileError : std::runtime_error {
  explicit FileError(const std::string& cause, std::string advice = "")
      : std::runtime_error(cause), advice(std::move(advice)) {}

  std::string advice;
};

/// The bytes of a file that a user named. Throws FileError.
std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes);
/// The files anywhere under a folder, in order, but for hidden ones. None if it is no folder.
std::optional<std::vector<std::string>> files_under(const std::filesystem::path& folder);
std::optional<std::string> environment_variable(const std::string& name);
/// The same for every way of naming one file.
std::filesystem::path file_identity(const std::filesystem::path& file);

/// Answers the first three. As it is, it does so from this computer.
class FileSource {
 public:
  virtual ~FileSource() = default;
  virtual std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes);
  virtual std::optional<std::vector<std::string>> files_under(const std::filesystem::path& folder);
  virtual std::optional<std::string> environment_variable(const std::string& name);
  /// The files are another computer's, so none of them may be run as a program.
  virtual bool remote() const { return false; }
};

/// While it lives, every thread's answers come from `source`, so that no way of reading a file is left out.
class FileSourceInUse {
 public:
  explicit FileSourceInUse(FileSource& source);
  ~FileSourceInUse();
  FileSourceInUse(const FileSourceInUse&) = delete;
  FileSourceInUse& operator=(const FileSourceInUse&) = delete;
};

bool files_are_remote();

}  // namespace common
