#pragma once

#include "commissioning/gantry.hpp"
#include "commissioning/lesson.hpp"

namespace commissioning {

/// Connects the gantry and follows the keys read from `input` until they end or say so. The caller parks the gantry.
/// False if the input ended with changes that were not written. Throws BoardFault and Interrupted.
bool teach(Lesson& lesson, const Hardware& hardware, EventLoop& loop, Gantry& gantry, int input);

}  // namespace commissioning
