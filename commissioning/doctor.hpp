#pragma once

#include <functional>

#include "commissioning/finding.hpp"
#include "commissioning/gantry.hpp"

namespace commissioning {

/// Examines a rig whose file has no mistakes, and reports each finding as it is made. It presses no key and moves no
/// card. The caller parks the gantry. Throws Interrupted.
void examine(const language::Rig& rig, const Hardware& hardware, EventLoop& loop, Gantry& gantry,
             const std::function<void(const Finding&)>& report);

}  // namespace commissioning
