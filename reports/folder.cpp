#include "reports/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

#include "reports/journal.hpp"

namespace reports {
namespace {

[[noreturn]] void fail_to(std::string_view action, const std::filesystem::path& path,
                          std::error_code cause = {errno, std::generic_category()}) {
  throw JournalError(fmt::format("cannot {} {}: {}", action, path.string(), cause.message()));
}

}  // namespace

void make_folder(const std::filesystem::path& folder) {
  std::error_code cause;
  std::filesystem::create_directories(folder, cause);
  if (cause) fail_to("make the folder", folder, cause);
}

OpenFolder::OpenFolder(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to("open the folder", folder);
}

OpenFolder::OpenFolder(OpenFolder&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

OpenFolder::~OpenFolder() {
  if (descriptor_ >= 0) close(descriptor_);
}

bool OpenFolder::lock(std::chrono::milliseconds patience) const {
  constexpr std::chrono::milliseconds pause{20};
  for (; flock(descriptor_, LOCK_EX | LOCK_NB) != 0; patience -= pause) {
    if (errno != EWOULDBLOCK) fail_to("lock", "the output folder");
    if (patience < pause) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

bool OpenFolder::locked_by_another() const {
  if (flock(descriptor_, LOCK_SH | LOCK_NB) != 0) return errno == EWOULDBLOCK;
  flock(descriptor_, LOCK_UN);
  return false;
}

void OpenFolder::sync() const {
  if (fsync(descriptor_) != 0) fail_to("store", "the output folder");
}

OutputFile::OutputFile(const std::filesystem::path& file)
    : file_(file), partial_(file.string() + ".part"), stream_(partial_, std::ios::binary) {
  check();
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!partial_.empty()) std::filesystem::remove(partial_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  stream_.write(bytes.data(), bytes.size());
  check();
}

void OutputFile::finish() {
  stream_.close();
  check();
  if (rename(partial_.c_str(), file_.c_str()) != 0) fail_to("write", file_);
  partial_.clear();
}

void OutputFile::check() const {
  if (stream_.fail()) fail_to("write", file_);
}

void write_file(const std::filesystem::path& file, std::string_view bytes) {
  OutputFile output(file);
  output.write(bytes);
  output.finish();
}

}  // namespace reports
