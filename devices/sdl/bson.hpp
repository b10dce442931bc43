#pragma once

#include <string>
#include <string_view>

#include "devices/json.hpp"

// The part of BSON that control frames use: strings, whole numbers, flags, arrays and documents.
namespace devices::sdl {

/// `mtu`, and numbers that need it, become 64-bit.
std::string to_bson(const Node& document);
/// Throws Malformed.
Node parse_bson(std::string_view bytes);

}  // namespace devices::sdl
