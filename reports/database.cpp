#include "reports/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <limits>

#include "common/text.hpp"
#include "reports/journal.hpp"

namespace reports {

Query::~Query() {
  sqlite3_reset(statement_);
}

bool Query::step() {
  column_ = 0;
  const int code = sqlite3_step(statement_);
  if (code == SQLITE_ROW) return true;
  if (code != SQLITE_DONE) database_.check(code);
  return false;
}

void Query::bind_null() {
  database_.check(sqlite3_bind_null(statement_, ++bound_));
}

void Query::bind_integer(int64_t value) {
  database_.check(sqlite3_bind_int64(statement_, ++bound_, value));
}

void Query::bind(double value) {
  database_.check(sqlite3_bind_double(statement_, ++bound_, value));
}

void Query::bind_text(std::string_view text) {
  database_.check(sqlite3_bind_text64(statement_, ++bound_, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Query::bind(Blob blob) {
  database_.check(sqlite3_bind_blob64(statement_, ++bound_, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC));
}

bool Query::skip_null() {
  if (sqlite3_column_type(statement_, column_) != SQLITE_NULL) return false;
  ++column_;
  return true;
}

int64_t Query::take_integer() {
  return sqlite3_column_int64(statement_, column_++);
}

std::string_view Query::take_bytes() {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  return {bytes, static_cast<size_t>(sqlite3_column_bytes(statement_, column_++))};
}

void Query::take(double& value) {
  // SQLite stores NaN as NULL.
  value = skip_null() ? std::numeric_limits<double>::quiet_NaN() : sqlite3_column_double(statement_, column_++);
}

void Query::refuse_word(std::string_view word) const {
  database_.refuse(fmt::format("it is damaged: '{}' is not a word it uses", common::printable(word)));
}

Database::Database(const std::filesystem::path& file, const FileFormat& format, Open open)
    : title_(fmt::format("{} {}", format.noun, file.string())), connection_(nullptr, sqlite3_close) {
  constexpr int patience_ms = 10'000;
  // Debian's SQLite would take a relative name that begins with "file:" for a URI.
  const auto name = file.string().starts_with("file:") ? "." / file : file;
  sqlite3* opened = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (open == Open::or_create ? SQLITE_OPEN_CREATE : 0);
  const int code = sqlite3_open_v2(name.c_str(), &opened, flags, nullptr);
  connection_.reset(opened);
  check(code);
  sqlite3_busy_timeout(opened, patience_ms);
  run_script("PRAGMA synchronous = EXTRA; PRAGMA secure_delete = FAST");
  if (open == Open::or_create) {
    write([&] {
      if (number("SELECT count(*) FROM sqlite_schema") > 0) return;
      run_script(
          fmt::format("PRAGMA application_id = {}; PRAGMA user_version = 1; {}", format.application_id, format.schema));
    });
    commit();
  }
  check_format(format);
  upgrade(format);
}

// A new file comes this way too, so that an old one cannot end up with other tables.
void Database::upgrade(const FileFormat& format) {
  const auto version = [&] { return number("PRAGMA user_version"); };
  // What cannot be written is read as it is, which is enough for --rerun-failed.
  if (version() == format.version || sqlite3_db_readonly(connection_.get(), "main") == 1) return;
  write([&] {
    if (version() < 1) refuse("it is damaged: it has no format version");
    for (auto from = version(); from < format.version; ++from) {
      run_script(fmt::format("{} PRAGMA user_version = {}", format.upgrades[from - 1], from + 1));
    }
  });
  commit();
}

void Database::check_format(const FileFormat& format) const {
  if (number("PRAGMA application_id") != format.application_id) {
    refuse(fmt::format("this is not a {} of orchestrator's", format.noun));
  }
  if (const auto version = number("PRAGMA user_version"); version > format.version) {
    refuse(fmt::format("it has format {}, and this program knows formats up to {}; use a newer orchestrator", version,
                       format.version));
  }
}

void Database::run_script(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::write(const std::function<void()>& change) {
  try {
    if (sqlite3_get_autocommit(connection_.get()) != 0) run("BEGIN IMMEDIATE");
    change();
  } catch (...) {
    sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);  // SQLite may have done so already.
    throw;
  }
}

void Database::commit() {
  write([&] { run("COMMIT"); });
}

void Database::leave_one_file() noexcept {
  sqlite3_busy_timeout(connection_.get(), 0);
  sqlite3_exec(connection_.get(), "COMMIT", nullptr, nullptr, nullptr);
  sqlite3_exec(connection_.get(), "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
}

void Database::check(int code) const {
  if (code == SQLITE_OK) return;
  const bool of_the_disk = code == SQLITE_FULL || code == SQLITE_IOERR;
  refuse(fmt::format("{}{}", sqlite3_errmsg(connection_.get()),
                     of_the_disk ? "; what was stored before is whole; check that the disk has free space" : ""));
}

void Database::refuse(std::string_view reason) const {
  throw JournalError(fmt::format("{}: {}", title_, reason));
}

sqlite3_stmt* Database::prepared(std::string_view sql) const {
  if (const auto found = statements_.find(sql.data()); found != statements_.end()) return found->second.get();
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v3(connection_.get(), sql.data(), sql.size(), SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  statements_.try_emplace(sql.data(), statement, sqlite3_finalize);
  return statement;
}

int Database::changes() const {
  return sqlite3_changes(connection_.get());
}

}  // namespace reports
