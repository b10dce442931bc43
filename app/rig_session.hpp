#pragma once

#include <functional>

#include "app/commands.hpp"
#include "commissioning/gantry.hpp"

// What the commands that set a rig up have in common.
namespace app {

struct RigOptions {
  std::string rig;
  uint64_t seed = 1;
  std::vector<std::string> faults;
  bool confirm_origin = false;

  void add_twin_options(CLI::App& command);
  /// Those too, and all that a command needs to move the gantry.
  void add_to(CLI::App& command);
  std::filesystem::path rig_file() const { return language::rig_file(language::Node::scalar(rig)); }
};

/// Throws language::InputError for any mistake, a key out of reach included.
language::Rig load_checked_rig(const std::filesystem::path& file);

using RigWork =
    std::function<ExitStatus(const commissioning::Hardware&, commissioning::EventLoop&, commissioning::Gantry&)>;

/// Does `work` on a rig, and parks the gantry however that ends. `enough` ends it as Ctrl-C does.
ExitStatus work_on_rig(const language::Rig& rig, const RigOptions& options, const RigWork& work,
                       const std::function<bool()>& enough = {});

}  // namespace app
