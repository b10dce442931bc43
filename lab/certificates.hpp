#pragma once

#include <filesystem>
#include <string>

// A lab's keys. All of these throw language::InputError.
namespace lab {

/// A folder that one side of a connection uses.
struct Credentials {
  enum class Role { coordinator, node };

  /// Checks all that would otherwise show only as a failed handshake.
  Credentials(const std::filesystem::path& folder, Role role);

  std::filesystem::path authority;
  std::filesystem::path certificate;
  std::filesystem::path key;
  std::string node;  // The node that they were issued to, or empty.
};

bool has_authority(const std::filesystem::path& folder);
/// Makes the lab's authority, and a key that may both lead runs and offer a rig. Overwrites nothing.
void make_lab_keys(const std::filesystem::path& folder);
/// Makes a folder inside the lab's, with a key that may only offer a rig, and returns it.
std::filesystem::path issue_node_keys(const std::filesystem::path& lab_folder, const std::string& node);

void check_node_name(const std::string& name);

}  // namespace lab
