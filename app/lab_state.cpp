#include "app/lab_state.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

namespace app {
namespace {

std::filesystem::path state_folder() {
  const auto variable = [](const char* name) {
    return std::filesystem::path(std::getenv(name) != nullptr ? std::getenv(name) : "");
  };
  auto folder = variable("ORCHESTRATOR_STATE");
  if (folder.empty() && !variable("XDG_STATE_HOME").empty()) folder = variable("XDG_STATE_HOME") / "orchestrator";
  if (folder.empty() && !variable("HOME").empty()) folder = variable("HOME") / ".local/state/orchestrator";
  if (folder.empty())
    throw language::InputError("set ORCHESTRATOR_STATE to a folder for the card ledger, since HOME is not set");
  std::filesystem::create_directories(folder);
  return folder;
}

}  // namespace

std::filesystem::path card_ledger_file() {
  return state_folder() / "cards.sqlite";
}

std::filesystem::path outbox_file(const std::string& node) {
  return state_folder() / fmt::format("outbox-{}.sqlite", node);
}

OriginGuard::OriginGuard(const language::Rig& rig, bool confirmed) {
  if (rig.gantry.homing || rig.twin_bench) return;
  auto name = rig.gantry.port.address;
  std::replace(name.begin(), name.end(), '/', '_');
  marker_ = state_folder() / ("away-from-origin" + name);
  if (std::filesystem::exists(marker_) && !confirmed) {
    const auto zero = rig.gantry.zero;
    throw std::runtime_error(
        fmt::format("the gantry has no homing, and the last command that used it is still running or did not bring it "
                    "back to its origin. "
                    "Put the tool at X {} Y {} Z {} by hand, then run again with --confirm-origin",
                    zero.x, zero.y, zero.z));
  }
  const int file = open(marker_.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0644);
  const bool stored = file >= 0 && fsync(file) == 0;  // A power cut is the very thing that it must survive.
  if (!stored) throw std::system_error(errno, std::generic_category(), "cannot write " + marker_.string());
  if (flock(file, LOCK_EX | LOCK_NB) != 0) {
    close(file);
    throw std::runtime_error("another command is using the gantry");
  }
  locked_marker_ = file;
}

OriginGuard::~OriginGuard() {
  if (locked_marker_ >= 0) close(locked_marker_);
}

void OriginGuard::at_origin() const {
  std::error_code stays;  // Then a person must confirm the origin, which is safe.
  if (!marker_.empty()) std::filesystem::remove(marker_, stays);
}

}  // namespace app
