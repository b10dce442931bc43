#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace commissioning {

/// Turns old files into a model for each layout and, if any places a device, `rig.yaml`. A location file takes one
/// layout for all its devices, or one for each in order. Gives the texts by relative path. Throws language::InputError.
std::map<std::filesystem::path, std::string> convert_old_files(const std::vector<std::filesystem::path>& files);

}  // namespace commissioning
