#include "lab/outbox.hpp"

#include <utility>

namespace lab {
namespace {

constexpr reports::FileFormat outbox_format{
    .noun = "node's outbox",
    .application_id = 0x4F52434F,  // ORCO
    .version = 1,
    .schema = "CREATE TABLE kept(serial INTEGER PRIMARY KEY AUTOINCREMENT, run TEXT, cbor BLOB)"};

}  // namespace

Outbox::Outbox(const std::filesystem::path& file) : database_(file, outbox_format, reports::Database::Open::or_create) {
  database_.run_script("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 8000000");
}

void Outbox::keep(const std::string& run, Kept& kept) {
  const auto bytes = encode(kept);
  const std::lock_guard lock(mutex_);
  database_.write([&] {
    drop_stored();
    database_.run("INSERT INTO kept(run, cbor) VALUES (?, ?)", run, reports::Blob{bytes});
    kept.serial = database_.number("SELECT last_insert_rowid()");
  });
  database_.commit();
}

void Outbox::note_stored(const std::string& run, int64_t serial) {
  const std::lock_guard lock(mutex_);
  stored_[run] = std::max(stored_[run], serial);
}

std::optional<Kept> Outbox::oldest(const std::string& run) {
  const std::lock_guard lock(mutex_);
  drop_stored();
  int64_t serial = 0;
  std::string bytes;
  if (!database_.query("SELECT serial, cbor FROM kept WHERE run = ? ORDER BY serial LIMIT 1", run).next(serial, bytes))
    return std::nullopt;
  auto kept = decode<Kept>(bytes);
  kept.serial = serial;
  return kept;
}

void Outbox::drop_stored() {
  for (const auto& [run, serial] : std::exchange(stored_, {}))
    database_.run("DELETE FROM kept WHERE run = ? AND serial <= ?", run, serial);
}

}  // namespace lab
