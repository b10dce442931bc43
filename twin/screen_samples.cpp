#include "twin/screen_samples.hpp"

#include <algorithm>

namespace twin {

std::vector<Patch> display_patches(DisplayKind kind, const Screen& lines, common::Vec2 centre, const TouchPage& page) {
  const common::Vec2 half = display_size_mm(kind) * 0.5;
  const common::Area area = common::Area{{-half.x, half.x}, {-half.y, half.y}}.moved(centre);
  return {{area.grown(1.5), {22, 22, 22}}, {area, {}, paint_display(kind, lines, page)}};
}

ScreenSample sample_screen(DisplayKind kind, const Screen& lines, uint64_t seed, double degradation,
                           const TouchPage& page) {
  std::vector<Patch> patches = display_patches(kind, lines, {}, page);
  patches.insert(patches.begin(), {patches.front().area.grown(6), {70, 66, 62}});
  Optics optics(Random(seed, "sample"), std::clamp(degradation, 0.0, 1.0));

  const common::Vec2 size_px = display_size_mm(kind) * frame_px_per_mm;
  const double left = (1 - size_px.x / frame_width_px) / 2;
  const double top = (1 - size_px.y / frame_height_px) / 2;
  return {optics.expose(optics.project(patches)),
          {{{left, top}, {1 - left, top}, {1 - left, 1 - top}, {left, 1 - top}}},
          {{0, 1}, {0, kind == DisplayKind::touch ? 0.4 : 1}}};
}

}  // namespace twin
