#pragma once

#include <cstdint>
#include <random>
#include <string_view>

namespace twin {

/// A named stream of the run's seed. What one stream draws never depends on another, or on the standard library.
class Random {
 public:
  Random(uint64_t seed, std::string_view stream) {
    engine_.seed(seed);
    uint64_t hash = engine_();
    for (const char letter : stream) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    engine_.seed(hash);
  }

  uint64_t bits() { return engine_(); }
  size_t below(size_t count) { return bits() % count; }
  double between(double low, double high) { return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53; }
  double within(double amplitude) { return between(-amplitude, amplitude); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace twin
