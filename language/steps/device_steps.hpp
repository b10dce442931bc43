#pragma once

#include "language/step_kind.hpp"

namespace language {

/// The rig's device of this name. Throws a Mistake if there is none, or it has no address.
const Device& find_device(const Node& name, const Call& call);

}  // namespace language
