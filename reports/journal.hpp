#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>

#include "reports/records.hpp"

namespace reports {

/// The journal cannot be made, opened or written; the text says why. What was stored before is whole.
struct JournalError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct EvidenceLimits {
  int64_t disk_bytes = 2'000'000'000;  // For all pictures together.
};

/// A case that began and has no result: the run was killed under it.
struct OpenCase {
  CaseRecord record;     // As given to `begin_case`.
  bool touched = false;  // It may have pressed, fed or sent something.
};

/// A run's results in `journal.sqlite` of its output folder. One process writes it at a time.
/// A call that throws also undoes the calls before it that were not yet durable.
class Journal {
 public:
  /// Makes the folder if need be. Refuses one that already holds results.
  static Journal create(const std::filesystem::path& folder, const RunInfo& run, EvidenceLimits limits = {});
  /// To continue a run. Refuses one that another process is still writing.
  static Journal resume(const std::filesystem::path& folder, EvidenceLimits limits = {});
  /// To read, also while it is being written.
  static Journal read(const std::filesystem::path& folder);
  Journal(Journal&&) noexcept;
  ~Journal();

  /// These three are durable on return, and make all that came before them durable.
  void touch_case(int64_t id);
  void finish_case(const CaseRecord& record);
  void set_status(const RunStatus& status);
  /// Like `finish_case` for each, all or none, but waits for the disk only once: that wait is most of the cost.
  void finish_cases(std::span<const CaseRecord> records);

  /// Takes the record without its result and steps.
  void begin_case(const CaseRecord& record);
  /// Takes back an attempt without steps: one that never acted, or a stand-in for a result that has now come.
  void forget_case(int64_t id, int attempt);
  /// For a node that joins the run. One that is simulated makes the run so.
  void add_terminals(const std::vector<TerminalInfo>& terminals, bool simulated);
  void add(const GantrySpan& span);
  void add(const RigEvent& event);
  /// The status to store with the next durable write.
  void note_status(const RunStatus& status);
  /// Adds to what a long step of an open case has done so far. It is dropped with the case's result.
  void add_progress(int64_t id, const std::string& key, const std::string& bytes);
  /// Makes all that came before durable.
  void sync();

  RunInfo run() const;
  RunStatus status() const;
  std::vector<OpenCase> open_cases() const;
  /// All that was added under this key, joined in order.
  std::string progress(int64_t id, const std::string& key) const;
  /// The last attempt of each finished case, without steps, by id.
  void for_each_result(const std::function<void(const CaseRecord&)>& visit) const;

 private:
  struct Store;
  explicit Journal(std::unique_ptr<Store> store);
  std::unique_ptr<Store> store_;
};

/// Writes summary.json, junit.xml, output.xml, report.html and log.html from the folder's journal alone.
void write_reports(const std::filesystem::path& folder);

}  // namespace reports
