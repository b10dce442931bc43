#pragma once

#include "commissioning/gantry.hpp"
#include "commissioning/lesson.hpp"

namespace commissioning {

/// Hears all that the teacher prints.
using Listener = std::function<void(const std::string&)>;

/// Connects the gantry and follows the keys read from `input` until they end or say so. The caller parks the gantry.
/// False if the input ended with changes that were not written. Throws BoardFault and Interrupted.
bool teach(Lesson& lesson, const Hardware& hardware, EventLoop& loop, Gantry& gantry, int input,
           const Listener& listener = {});

}  // namespace commissioning
