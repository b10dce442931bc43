#pragma once

#include <vector>

#include "commissioning/finding.hpp"
#include "language/rig.hpp"
#include "protocols/grbl_replies.hpp"

namespace commissioning {

/// What does not fit between the controller's settings and the rig file. `homed_at` is in rig coordinates.
std::vector<Finding> check_settings(const protocols::GrblSettings& settings, const language::Gantry& gantry,
                                    common::Vec3 homed_at);

}  // namespace commissioning
