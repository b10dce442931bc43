#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "common/time.hpp"
#include "twin/random.hpp"

namespace twin {

/// Those from `feeder_jam` on may name a terminal, or `device_unplug` a device. Chaos draws those before it.
enum class FaultKind {
  gantry_reset,
  gantry_unplug,
  limit,
  feeder_unplug,
  feeder_jam,
  camera_freeze,
  terminal_crash,
  missed_press,
  device_unplug,
  button_disabled,
};

struct Fault {
  FaultKind kind = FaultKind::gantry_reset;
  std::optional<size_t> terminal;  // Its index on the bench, or the device's.
  common::Seconds time = 0;

  bool operator==(const Fault&) const = default;
};

/// The faults of a run, in order of time.
class FaultPlan {
 public:
  /// Each of `typed` is `KIND[:TERMINAL]@TIME` or `chaos`. Throws language::InputError otherwise.
  FaultPlan(const std::vector<std::string>& typed, const std::vector<std::string>& terminals, uint64_t seed,
            const std::vector<std::string>& devices = {});

  common::Seconds next_time() const;
  Fault take_next();

 private:
  void draw_chaos(common::Seconds time);

  std::deque<Fault> planned_;
  Fault chaos_{.time = common::never};
  size_t terminal_count_;
  Random random_;
};

}  // namespace twin
