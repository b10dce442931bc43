// How often one frame of a shuffled PIN pad is enough, and whether a tap on what it shows would hit the right key.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "screens/inspector.hpp"
#include "twin/screen_samples.hpp"
#include "twin/touch_screen.hpp"

namespace {

twin::TouchPage shuffled_pad(int seed) {
  twin::TouchPage page{.kind = twin::TouchPage::Kind::keypad};
  twin::Random random(seed, "pad");
  for (size_t count = page.digits.size(); count > 1; --count)
    std::swap(page.digits[count - 1], page.digits[random.below(count)]);
  return page;
}

double cpu_ms() {
  return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void measure(const char* name, twin::DisplayKind kind, int pads) {
  screens::Inspector inspector;
  const auto size = twin::display_size_mm(kind);
  int read = 0;
  int wrong = 0;
  double new_ms = 0;
  double again_ms = 0;
  for (int seed = 1; seed <= pads; ++seed) {
    const auto page = shuffled_pad(seed);
    const auto sample = twin::sample_screen(kind, {"Enter PIN"}, seed, twin::usual_degradation, page);
    const auto inspect = [&](double& total_ms) {
      const double began = cpu_ms();
      auto located = inspector.inspect(sample.image, {sample.corners}, {.digits = true}).located;
      total_ms += cpu_ms() - began;
      return located;
    };
    const auto keys = inspect(new_ms);
    if (keys.at(0).outcome != vision::Located::Outcome::found) continue;
    inspect(again_ms);
    ++read;
    for (size_t digit = 0; digit < keys.size(); ++digit) {
      const auto& [x, y] = keys[digit].places[0].area;
      const common::Vec2 tap{(x.low + x.high - 1) / 2 * size.x, (1 - y.low - y.high) / 2 * size.y};
      wrong += twin::touched_widget(kind, page, tap, tap) == std::to_string(digit) ? 0 : 1;
    }
  }
  fmt::print(
      "{}: {} of {} pads read from one frame; {} of {} taps off their key; CPU {:.0f} ms, and {:.1f} ms if unchanged\n",
      name, read, pads, wrong, 10 * read, new_ms / pads, again_ms / std::max(read, 1));
}

}  // namespace

int main(int count, char** arguments) {
  const int pads = count > 1 ? std::atoi(arguments[1]) : 100;
  measure("touch-wide", twin::DisplayKind::touch_wide, pads);
  measure("touch-tall", twin::DisplayKind::touch_tall, pads);
}
