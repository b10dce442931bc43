#pragma once

#include <mutex>

#include "dashboard/site.hpp"

namespace dashboard {

/// The runs in a folder of results, by their journals, and their reports.
class PastRuns {
 public:
  /// A run's own folder stands for the folder that holds it.
  void look_in(const std::filesystem::path& folder);
  /// Adds GET /api/runs and /runs/NAME/FILE, and the command `report`.
  void add_routes(Routes& routes);

 private:
  struct Known {
    std::filesystem::file_time_type changed;
    Json summary;
  };

  std::filesystem::path results() const;
  std::filesystem::path folder_of(const std::string& name) const;
  Json list();
  Response file(const std::string& path) const;

  mutable std::mutex mutex_;
  std::filesystem::path results_;
  std::mutex listing_;
  std::map<std::filesystem::path, Known> known_;
};

}  // namespace dashboard
