#pragma once

#include <filesystem>
#include <mutex>

#include "lab/protocol.hpp"
#include "reports/database.hpp"

namespace lab {

/// A node's results, kept on its disk until their run's coordinator has stored them. Any thread may use it.
class Outbox {
 public:
  /// `file` may be ":memory:".
  explicit Outbox(const std::filesystem::path& file);

  /// Durable on return. Gives it its serial.
  void keep(const std::string& run, Kept& kept);
  /// Takes effect with the next `keep` or `oldest`, which saves a wait for the disk.
  void note_stored(const std::string& run, int64_t serial);
  std::optional<Kept> oldest(const std::string& run);

 private:
  void drop_stored();

  std::mutex mutex_;
  reports::Database database_;
  std::map<std::string, int64_t> stored_;
};

}  // namespace lab
