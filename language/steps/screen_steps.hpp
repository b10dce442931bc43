#pragma once

#include "language/step_kind.hpp"

// What the steps that look at a screen or touch it share. These throw a Mistake.
namespace language {

/// `fail_on`, `timeout`, `region` and `stays`. Requires a camera.
void read_wait_options(const Call& call, Look& look);

void require_camera(const Call& call);
/// A camera, and the display's corners in its picture.
void require_outlined_display(const Call& call);
void require_touch_screen(const Call& call);

}  // namespace language
