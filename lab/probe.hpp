#pragma once

#include <variant>

#include "lab/address.hpp"
#include "lab/certificates.hpp"
#include "lab/roster.hpp"

namespace lab {

/// The number of a host that shakes hands with these keys at this address, found within 3 s. CAF's own attempt can
/// block for minutes, and does not say why it failed.
std::variant<std::string, Trouble> probe(const Address& address, const Credentials& credentials);

}  // namespace lab
