#include "reports/journal.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "reports/evidence.hpp"
#include "reports/folder.hpp"
#include "reports/journal_format.hpp"
#include "reports/journal_reader.hpp"

namespace reports {
namespace {

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;  // Opening it will give the cause.
  return std::filesystem::exists(path, ignored);
}

OpenFolder claim_folder(const std::filesystem::path& folder) {
  OpenFolder claimed(folder);
  // A reader holds the lock for an instant, to learn whether the run is live.
  if (!claimed.lock(std::chrono::milliseconds(200))) {
    throw JournalError(fmt::format("another run is still writing to {}; let it end or stop it", folder.string()));
  }
  return claimed;
}

void refuse_earlier_results(const std::filesystem::path& folder) {
  using namespace file_names;
  for (const auto* name : {journal, "journal.sqlite-wal", summary, junit, robot, report, file_names::log, chunks}) {
    if (!is_there(folder / name)) continue;
    throw JournalError(fmt::format("{} already holds results ({}); name another folder with --out, or add --resume",
                                   folder.string(), name));
  }
}

void store_terminals(Database& database, const std::vector<TerminalInfo>& terminals) {
  for (const auto& terminal : terminals) {
    database.run("INSERT INTO terminals VALUES (?, ?, ?)", terminal.name, terminal.model, terminal.software);
  }
}

void store_run(Database& database, const RunInfo& run) {
  database.run("INSERT INTO run VALUES (?, ?, ?, ?, ?)", run.rig, run.simulated, run.seed, run.started_unix_s,
               run.fingerprint);
  store_terminals(database, run.terminals);
  for (const auto& planned : run.cases) {
    database.run("INSERT INTO planned_cases VALUES (?, ?)", planned.suite, planned.name);
  }
}

void store_status(Database& database, const RunStatus& status) {
  database.run("UPDATE status SET state = ?, rig_seconds = ?", status.state, status.rig_seconds);
  database.run("DELETE FROM twin_counters");
  for (const auto& [name, value] : status.twin) database.run("INSERT INTO twin_counters VALUES (?, ?)", name, value);
}

/// Stores an attempt as open, in place of an open one of the same number, and returns its serial.
int64_t store_open_case(Database& database, const CaseRecord& record) {
  int64_t serial = 0;
  bool touched = false;
  bool finished = false;
  const bool known = database
                         .query("SELECT serial, touched, verdict NOT NULL FROM cases WHERE id = ? AND attempt = ?",
                                record.id, record.attempt)
                         .next(serial, touched, finished);
  if (finished) database.refuse(fmt::format("attempt {} of case {} already has a result", record.attempt, record.id));
  if (!known) serial = database.number("SELECT coalesce(max(serial), 0) + 1 FROM cases");
  database.run("INSERT OR REPLACE INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, '', ?, 0)", serial,
               record.id, record.attempt, record.key, record.suite, record.name, record.description, record.source,
               record.terminal, record.model, record.software, record.node, record.critical, touched, record.started);
  database.run("DELETE FROM tags WHERE serial = ?", serial);
  for (size_t position = 0; position < record.tags.size(); ++position) {
    database.run("INSERT INTO tags VALUES (?, ?, ?)", serial, position, record.tags[position]);
  }
  return serial;
}

void store_steps(Database& database, int64_t serial, const std::vector<StepRecord>& steps) {
  std::vector<size_t> ends(steps.size());  // Where the steps inside each one end.
  for (size_t position = steps.size(); position-- > 0;) {
    auto end = position + 1;
    while (end < steps.size() && steps[end].depth > steps[position].depth) end = ends[end];
    ends[position] = end;
  }
  for (size_t position = 0; position < steps.size(); ++position) {
    const auto& step = steps[position];
    database.run("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", serial, position, step.depth,
                 ends[position] - position - 1, step.role, step.name, step.arguments, step.source, step.started,
                 step.seconds, step.verdict, step.message, step.response, step.watched, step.pictures.size());
  }
}

void store_result(Database& database, const CaseRecord& record, EvidenceLimits limits) {
  const auto serial = store_open_case(database, record);
  database.run("UPDATE cases SET verdict = ?, message = ?, seconds = ? WHERE serial = ?", record.verdict,
               record.message, record.seconds, serial);
  for (const auto& [name, value] : record.measurements) {
    database.run("INSERT INTO measurements VALUES (?, ?, ?)", serial, name, value);
  }
  store_steps(database, serial, record.steps);
  store_pictures(database, serial, record, limits);
  database.run("DELETE FROM progress WHERE id = ?", record.id);
}

}  // namespace

std::filesystem::path existing_journal(const std::filesystem::path& folder) {
  auto file = folder / file_names::journal;
  if (is_there(file)) return file;
  throw JournalError(
      fmt::format("{} has no {}; name the output folder of a run", folder.string(), file_names::journal));
}

struct Journal::Store {
  Store(const std::filesystem::path& folder, std::optional<OpenFolder> claim, EvidenceLimits evidence_limits)
      : lock(std::move(claim)),
        database(existing_journal(folder), journal_format, Database::Open::existing),
        limits(evidence_limits) {
    database.run_script(lock ? "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8000000"
                             : "PRAGMA query_only = ON");
  }
  ~Store() {
    if (lock) database.leave_one_file();
  }

  void write_durably(const std::function<void()>& change) {
    database.write([&] {
      change();
      if (noted) store_status(database, *noted);
    });
    database.commit();
    noted.reset();
  }

  std::optional<OpenFolder> lock;  // Held by the writer.
  Database database;
  JournalReader reader{database};
  EvidenceLimits limits;
  std::optional<RunStatus> noted;
};

Journal::Journal(std::unique_ptr<Store> store) : store_(std::move(store)) {}
Journal::Journal(Journal&&) noexcept = default;
Journal::~Journal() = default;

Journal Journal::create(const std::filesystem::path& folder, const RunInfo& run, EvidenceLimits limits) {
  make_folder(folder);
  auto claim = claim_folder(folder);
  refuse_earlier_results(folder);
  // The journal takes its name only once it describes the run, so a kill leaves either none or a whole one.
  const auto partial = folder / "journal.part";
  std::error_code cause;
  std::filesystem::remove(partial, cause);
  {
    Database database(partial, journal_format, Database::Open::or_create);
    database.write([&] { store_run(database, run); });
    database.commit();
  }
  std::filesystem::rename(partial, folder / file_names::journal, cause);
  if (cause) throw JournalError(fmt::format("cannot make a journal in {}: {}", folder.string(), cause.message()));
  claim.sync();
  return Journal(std::make_unique<Store>(folder, std::move(claim), limits));
}

Journal Journal::resume(const std::filesystem::path& folder, EvidenceLimits limits) {
  existing_journal(folder);
  return Journal(std::make_unique<Store>(folder, claim_folder(folder), limits));
}

Journal Journal::read(const std::filesystem::path& folder) {
  return Journal(std::make_unique<Store>(folder, std::nullopt, EvidenceLimits{}));
}

void Journal::touch_case(int64_t id) {
  store_->write_durably([&] {
    if (store_->database.run("UPDATE cases SET touched = 1 WHERE id = ? AND verdict IS NULL", id) > 0) return;
    store_->database.refuse(fmt::format("case {} is not open, so its actions cannot be recorded", id));
  });
}

void Journal::finish_case(const CaseRecord& record) {
  finish_cases({&record, 1});
}

void Journal::finish_cases(std::span<const CaseRecord> records) {
  store_->write_durably([&] {
    for (const auto& record : records) store_result(store_->database, record, store_->limits);
  });
}

void Journal::set_status(const RunStatus& status) {
  note_status(status);
  sync();
}

void Journal::begin_case(const CaseRecord& record) {
  store_->database.write([&] { store_open_case(store_->database, record); });
}

void Journal::forget_case(int64_t id, int attempt) {
  auto& database = store_->database;
  database.write([&] {
    database.run("DELETE FROM tags WHERE serial = (SELECT serial FROM cases WHERE id = ? AND attempt = ?)", id,
                 attempt);
    database.run("DELETE FROM cases WHERE id = ? AND attempt = ?", id, attempt);
  });
}

void Journal::add_terminals(const std::vector<TerminalInfo>& terminals, bool simulated) {
  store_->write_durably([&] {
    store_terminals(store_->database, terminals);
    if (simulated) store_->database.run("UPDATE run SET simulated = 1");
  });
}

void Journal::add(const GantrySpan& span) {
  store_->database.write([&] {
    store_->database.run("INSERT INTO gantry_spans VALUES (?, ?, ?, ?)", span.terminal, span.activity, span.started,
                         span.seconds);
  });
}

void Journal::add(const RigEvent& event) {
  store_->database.write([&] {
    store_->database.run("INSERT INTO rig_events VALUES (?, ?, ?, ?)", event.time, event.kind, event.device,
                         event.message);
  });
}

void Journal::note_status(const RunStatus& status) {
  store_->noted = status;
}

void Journal::add_progress(int64_t id, const std::string& key, const std::string& bytes) {
  store_->database.write([&] { store_->database.run("INSERT INTO progress VALUES (?, ?, ?)", id, key, Blob{bytes}); });
}

void Journal::sync() {
  store_->write_durably([] {});
}

std::string Journal::progress(int64_t id, const std::string& key) const {
  std::string all;
  std::string part;
  auto rows = store_->database.query("SELECT bytes FROM progress WHERE id = ? AND key = ? ORDER BY rowid", id, key);
  while (rows.next(part)) all += part;
  return all;
}

RunInfo Journal::run() const {
  return store_->reader.run();
}

RunStatus Journal::status() const {
  return store_->reader.status();
}

std::vector<OpenCase> Journal::open_cases() const {
  std::vector<OpenCase> open;
  store_->reader.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (stored.cut_off()) open.push_back({static_cast<const CaseRecord&>(stored), stored.touched});
  });
  return open;
}

void Journal::for_each_result(const std::function<void(const CaseRecord&)>& visit) const {
  store_->reader.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    if (stored.counts()) visit(stored);
  });
}

}  // namespace reports
