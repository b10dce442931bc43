#pragma once

#include <functional>
#include <mutex>
#include <set>

#include "common/files.hpp"
#include "lab/protocol.hpp"

namespace lab {

/// The coordinator's side of the files that travel. Each is read once, so every node gets the same.
///
/// Which files a suite reads can depend on the terminal, so nodes ask for them. They get what the suites name, and what
/// lies under the suites' folders, but nothing hidden there and none of the lab's keys.
class SuiteFiles : public common::FileSource {
 public:
  explicit SuiteFiles(const std::filesystem::path& certificates);

  /// As a FileSource, it learns what may be sent from what the coordinator's own check of the suites reads.
  std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) override;
  std::optional<std::vector<std::string>> files_under(const std::filesystem::path& folder) override;
  /// For the value of a --var.
  void allow_named(const std::string& text, const std::filesystem::path& folder = ".");

  FileAnswer answer(const FileQuery& query);

 private:
  void learn_names();
  bool may_send(const std::filesystem::path& file) const;
  const std::string& bytes_of(const std::filesystem::path& file, uintmax_t largest_megabytes);

  std::filesystem::path certificates_;
  std::map<std::filesystem::path, std::string> bytes_;
  std::map<std::filesystem::path, std::optional<std::vector<std::string>>> listings_;
  std::set<std::filesystem::path> named_;  // Files and folders.
  std::set<std::string> words_;
  std::vector<std::filesystem::path> unlearnt_;  // Read, and not yet searched for names.
};

/// A node's side: all that a suite reads comes from the coordinator.
class SentFiles : public common::FileSource {
 public:
  /// `ask` blocks.
  explicit SentFiles(std::function<FileAnswer(const FileQuery&)> ask) : ask_(std::move(ask)) {}

  std::string read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) override;
  std::optional<std::vector<std::string>> files_under(const std::filesystem::path& folder) override;
  std::optional<std::string> environment_variable(const std::string& name) override;
  bool remote() const override { return true; }

 private:
  FileAnswer fetch(FileQuery query);

  std::function<FileAnswer(const FileQuery&)> ask_;
  std::mutex mutex_;
  std::map<std::pair<FileQuery::Kind, std::string>, FileAnswer> known_;  // Cases finish even when cut off.
};

}  // namespace lab
