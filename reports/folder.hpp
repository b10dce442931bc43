#pragma once

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string_view>

// The files of an output folder, and safe ways to write them. Failures are JournalErrors.
namespace reports {

namespace file_names {
inline constexpr auto journal = "journal.sqlite";
inline constexpr auto summary = "summary.json";
inline constexpr auto junit = "junit.xml";
inline constexpr auto robot = "output.xml";
inline constexpr auto report = "report.html";
inline constexpr auto log = "log.html";
inline constexpr auto evidence = "evidence";
inline constexpr auto chunks = "report-data";
}  // namespace file_names

void make_folder(const std::filesystem::path& folder);

/// An open folder. Its lock ends with this object, or with the process.
class OpenFolder {
 public:
  explicit OpenFolder(const std::filesystem::path& folder);
  OpenFolder(OpenFolder&& other) noexcept;
  ~OpenFolder();

  /// False if another holder keeps it for longer than `patience`.
  bool lock(std::chrono::milliseconds patience) const;
  bool locked_by_another() const;
  /// Makes the names in the folder durable.
  void sync() const;

 private:
  int descriptor_;
};

/// A file that takes its name only when it is whole.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& file);
  ~OutputFile();

  void write(std::string_view bytes);
  void finish();

 private:
  void check() const;

  std::filesystem::path file_;
  std::filesystem::path partial_;
  std::ofstream stream_;
};

void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace reports
