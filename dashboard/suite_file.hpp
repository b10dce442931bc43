#pragma once

#include "dashboard/recording.hpp"
#include "language/rig.hpp"
#include "language/step.hpp"

namespace dashboard {

/// Where a recording goes, and a private folder for what is only tried.
class SuiteFile {
 public:
  /// `rig` is as given to --rig.
  SuiteFile(std::filesystem::path file, std::string rig);
  ~SuiteFile();
  SuiteFile(const SuiteFile&) = delete;
  SuiteFile& operator=(const SuiteFile&) = delete;

  const std::filesystem::path& path() const { return file_; }
  /// Throws language::InputError, while that loses nothing yet.
  void check_writable() const;

  /// The step as a run would read it from the saved suite. Throws language::InputError.
  language::Steps read_back(const WrittenStep& step) const;
  /// A suite in the scratch folder. Throws language::InputError.
  std::filesystem::path write_trial(const Recording& recording, const Node& terminals) const;
  /// Writes the suite and its images. It runs on each terminal if the check allows, and else on those like `terminal`.
  /// Throws language::InputError.
  void save(const Recording& recording, const std::string& name, const std::string& terminal) const;

 private:
  Node widest_choice(const Recording& recording, const std::string& terminal) const;
  void write(const std::filesystem::path& file, const Recording& recording, const std::string& name,
             const Node& terminals) const;

  std::filesystem::path file_;
  std::string rig_;
  std::filesystem::path scratch_;
};

}  // namespace dashboard
