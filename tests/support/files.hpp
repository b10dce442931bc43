#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace support {

/// A path inside the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);

/// A path inside ORCHESTRATOR_TEST_DATA. Without that folder it reports the test as skipped, and the caller returns.
std::optional<std::filesystem::path> test_data(const std::filesystem::path& relative);

std::string file_text(const std::filesystem::path& file);

/// A new empty folder, removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
};

}  // namespace support
