#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/geometry.hpp"
#include "language/diagnostics.hpp"

// The location and layout files of Pesonen's thesis rig, and the JSON of Robot Framework's CncLibrary.
namespace commissioning {

struct OldPosition {
  std::string name;
  common::Vec3 at;
  language::Location where;
};

/// A location file has only devices, a layout file none, and a JSON file one.
struct OldFile {
  std::filesystem::path path;
  std::vector<OldPosition> devices;  // Z is the safe height.
  std::vector<OldPosition> keys;     // X and Y from the device.
  std::optional<common::Vec2> camera;
};

/// Tells the kinds apart by their content. Collects mistakes, and throws one if the file cannot be read at all.
OldFile read_old_file(const std::filesystem::path& file, language::Diagnostics& diagnostics);

}  // namespace commissioning
