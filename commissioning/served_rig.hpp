#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "language/rig.hpp"

namespace commissioning {

/// Where a twin is being served.
struct ServedTwin {
  std::filesystem::path gantry;
  std::filesystem::path feeders;
  std::string carriage_camera;
  std::map<std::string, std::string> fixed_cameras;  // By terminal.
  common::Seconds camera_lag = 0;
  std::map<std::string, std::map<std::string, std::string>> devices;  // By device, then by its key in a rig file.
};

/// The text of a twin's rig file, changed to reach it as if it were hardware. It works from any folder.
/// Its name holds the gantry's folder, which keeps its cards apart from every other rig's in the ledger.
std::string served_rig_text(const language::Rig& rig, const ServedTwin& served);

}  // namespace commissioning
