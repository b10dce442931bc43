#pragma once

#include <filesystem>
#include <string>

#include "protocols/open_link.hpp"

namespace protocols {

/// Opens and locks a serial port, and returns its non-blocking descriptor. The kernel holds the lock, so it ends with
/// the process. Throws std::runtime_error with the likely cause and cure.
int open_serial_port(const std::filesystem::path& device, int baud, Dtr dtr);

/// Call before closing the descriptor, which would otherwise block for half a minute on a wedged device.
void release_serial_port(int descriptor);

/// Why `device` could not be opened, given the errno. `stable_names` is the folder that lists the devices present.
std::string explain_serial_error(const std::filesystem::path& device, int error,
                                 const std::filesystem::path& stable_names = "/dev/serial/by-id");

}  // namespace protocols
