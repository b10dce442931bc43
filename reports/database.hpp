#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "reports/names.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace reports {

class Database;

/// Bytes to store as a blob rather than as text.
struct Blob {
  std::string_view bytes;
};

/// One run of a statement. Texts bound to it must outlive it.
class Query {
 public:
  template <typename... Values>
  Query(const Database& database, sqlite3_stmt* statement, const Values&... values)
      : database_(database), statement_(statement) {
    (bind(values), ...);
  }
  Query(const Query&) = delete;
  ~Query();

  /// Reads the next row's columns into `values`. False after the last row.
  template <typename... Values>
  bool next(Values&... values) {
    if (!step()) return false;
    (take(values), ...);
    return true;
  }

 private:
  bool step();
  void bind_null();
  void bind_integer(int64_t value);
  void bind(double value);
  void bind(const std::string& text) { bind_text(text); }
  void bind_text(std::string_view text);
  void bind(Blob blob);
  template <typename T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind_null();
  }
  template <typename T>
  void bind(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      bind_text(name_of(value));
    } else {
      static_assert(std::is_integral_v<T>);
      bind_integer(static_cast<int64_t>(value));
    }
  }

  bool skip_null();
  int64_t take_integer();
  std::string_view take_bytes();
  [[noreturn]] void refuse_word(std::string_view word) const;
  void take(double& value);
  void take(std::string& text) { text = take_bytes(); }
  template <typename T>
  void take(std::optional<T>& value) {
    skip_null() ? value.reset() : take(value.emplace());
  }
  template <typename T>
  void take(T& value) {
    if constexpr (std::is_enum_v<T>) {
      const auto names = names_of(T{});
      const auto word = take_bytes();
      const auto found = std::find(names.begin(), names.end(), word);
      if (found == names.end()) refuse_word(word);
      value = static_cast<T>(found - names.begin());
    } else {
      value = static_cast<T>(take_integer());
    }
  }

  const Database& database_;
  sqlite3_stmt* statement_;
  int bound_ = 0;
  int column_ = 0;
};

/// Marks a file as ours, and says which layout it has.
struct FileFormat {
  const char* noun;
  int application_id;
  int version;
  const char* schema;                          // Of version 1.
  std::span<const char* const> upgrades = {};  // Each brings a file from one version to the next.
};

/// An SQLite connection for one thread at a time. Every failure is a JournalError that names the file.
class Database {
 public:
  enum class Open { existing, or_create };

  Database(const std::filesystem::path& file, const FileFormat& format, Open open);

  /// `sql` is a literal. It is prepared once, so two queries of the same text cannot be open together.
  template <typename... Values>
  Query query(std::string_view sql, const Values&... values) const {
    return Query(*this, prepared(sql), values...);
  }
  /// Returns the number of rows changed.
  template <typename... Values>
  int run(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }
  template <typename... Values>
  int64_t number(std::string_view sql, const Values&... values) const {
    int64_t result = 0;
    query(sql, values...).next(result);
    return result;
  }
  void run_script(const std::string& sql);

  /// Runs `change` in the open transaction, or a new one. If it throws, the whole transaction is undone.
  void write(const std::function<void()>& change);
  void commit();
  /// Folds the write-ahead log into the file unless a reader is using it, or there is no room; it then stays valid.
  void leave_one_file() noexcept;

  void check(int code) const;
  [[noreturn]] void refuse(std::string_view reason) const;

 private:
  sqlite3_stmt* prepared(std::string_view sql) const;
  int changes() const;
  void check_format(const FileFormat& format) const;
  void upgrade(const FileFormat& format);

  std::string title_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  mutable std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace reports
