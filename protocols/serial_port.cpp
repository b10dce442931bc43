#include "protocols/serial_port.hpp"

#include <asm/termbits.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/major.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <thread>
#include <vector>

#include "common/text.hpp"

namespace protocols {
namespace {

namespace fs = std::filesystem;

/// What can be listed of a folder that may be missing, forbidden or changing.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

/// The other processes that have the device open, as far as this user may see them.
std::vector<std::string> other_holders(const fs::path& device) {
  std::vector<std::string> holders;
  std::error_code error;
  const fs::path target = fs::canonical(device, error);
  if (error) return holders;
  for (const fs::path& process : entries_of("/proc")) {
    const std::string id = process.filename();
    if (id.find_first_not_of("0123456789") != std::string::npos || id == std::to_string(getpid())) continue;
    const std::vector<fs::path> open_files = entries_of(process / "fd");
    const auto is_device = [&](const fs::path& file) { return fs::read_symlink(file, error) == target; };
    if (std::none_of(open_files.begin(), open_files.end(), is_device)) continue;
    std::string name;
    std::getline(std::ifstream(process / "comm"), name);
    holders.push_back(fmt::format("{} (process {})", common::printable(name), id));
  }
  return holders;
}

std::string explain_missing(const fs::path& stable_names) {
  std::vector<std::string> present;
  for (const fs::path& entry : entries_of(stable_names)) present.push_back(common::printable(entry.string()));
  if (present.empty()) return "it does not exist, and no USB serial device is plugged in; check the cable";
  return "it does not exist; the devices plugged in are " + common::join(present);
}

std::string explain_busy(const fs::path& device) {
  const std::string holders = common::join(other_holders(device));
  return fmt::format(
      "it is in use by {}; end the other run or serial monitor, or keep ModemManager away with the udev rule in "
      "packaging/",
      holders.empty() ? "another program or link" : holders);
}

bool is_pseudo_terminal(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  const unsigned kind = major(status.st_rdev);
  return kind >= UNIX98_PTY_SLAVE_MAJOR && kind < UNIX98_PTY_SLAVE_MAJOR + UNIX98_PTY_MAJOR_COUNT;
}

/// Returns an errno, or 0. Nothing is changed until the port is ours, so a refused run cannot disturb the first.
int claim_port(int descriptor, const fs::path& device) {
  if (isatty(descriptor) == 0) return ENOTTY;
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) return EBUSY;
  // On a pty, TIOCEXCL would outlive a killed run, and the program that serves it may rightly hold it open.
  if (is_pseudo_terminal(descriptor)) return 0;
  if (!other_holders(device).empty()) return EBUSY;  // Not every program takes the lock.
  return ioctl(descriptor, TIOCEXCL) == 0 ? 0 : errno;
}

/// Returns an errno, or 0.
int configure_port(int descriptor, int baud, Dtr dtr) {
  if (baud <= 0) return EINVAL;
  termios2 mode{};  // Raw. Unlike termios, it takes any baud rate.
  mode.c_cflag = CS8 | CREAD | CLOCAL | HUPCL | BOTHER;
  mode.c_ispeed = mode.c_ospeed = baud;
  mode.c_cc[VMIN] = 1;
  if (ioctl(descriptor, TCSETS2, &mode) != 0) return errno;
  // A port without modem lines refuses this, and needs none.
  const int line = TIOCM_DTR;
  ioctl(descriptor, dtr == Dtr::high ? TIOCMBIS : TIOCMBIC, &line);
  ioctl(descriptor, TCFLSH, TCIFLUSH);  // Whatever is waiting answers someone else.
  return 0;
}

std::string serial_error_cause(const fs::path& device, int error, const fs::path& stable_names) {
  switch (error) {
    case ENOENT:
    case ENODEV:
    case ENXIO:
      return explain_missing(stable_names);
    case EACCES:
    case EPERM:
      return "permission denied; run `sudo usermod -aG dialout $USER` and log in again";
    case EBUSY:
      return explain_busy(device);
    case ENOTTY:
    case EISDIR:
      return "it is not a serial port";
    case EINVAL:
      return "it does not support this baud rate";
    default:
      return std::generic_category().message(error);
  }
}

}  // namespace

int open_serial_port(const fs::path& device, int baud, Dtr dtr) {
  const int descriptor = open(device.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) throw std::runtime_error(explain_serial_error(device, errno));
  int error = claim_port(descriptor, device);
  if (error == 0) error = configure_port(descriptor, baud, dtr);
  if (error == 0) return descriptor;
  close(descriptor);
  throw std::runtime_error(explain_serial_error(device, error));
}

void release_serial_port(int descriptor) {
  int unsent_bytes = 0;
  for (int tries = 0; tries < 20 && ioctl(descriptor, TIOCOUTQ, &unsent_bytes) == 0 && unsent_bytes > 0; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (unsent_bytes > 0) ioctl(descriptor, TCFLSH, TCOFLUSH);
  ioctl(descriptor, TIOCNXCL);
}

std::string explain_serial_error(const fs::path& device, int error, const fs::path& stable_names) {
  return fmt::format("cannot open {}: {}", common::printable(device.string()),
                     serial_error_cause(device, error, stable_names));
}

}  // namespace protocols
