#pragma once

#include <cstdint>
#include <map>
#include <string>

// The numbers of RPC specification 8.0, protocol specification 5.4 and the HMI API of Core 8.2.
namespace devices::sdl {

using Names = std::map<std::string, uint32_t>;

const Names& function_ids();
const Names& hmi_result_codes();
const Names& control_frames();

/// The number itself, if it has no name.
std::string name_of(const Names& names, uint32_t number);

}  // namespace devices::sdl
