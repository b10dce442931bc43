#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/time.hpp"
#include "protocols/frame_source.hpp"
#include "protocols/link.hpp"
#include "twin/workspace.hpp"

namespace twin {

/// What the twin saw happen, for judging the product from outside.
struct Counters {
  int64_t collisions = 0;
  int64_t charges = 0;
  int64_t prompt_timeouts = 0;
  int64_t blocked_cards = 0;
};

/// The simulated rig: bytes in, bytes and pixels out. It has no clock or thread of its own.
/// Its links and cameras call back only from `advance_to`, and must not outlive it.
class Twin {
 public:
  /// `faults` are as typed after `--fault`. Throws language::InputError for a bad bench file or fault.
  Twin(const std::filesystem::path& bench_file, uint64_t seed, const std::vector<std::string>& faults = {});
  ~Twin();

  std::shared_ptr<protocols::Link> gantry_link();
  std::shared_ptr<protocols::Link> feeder_link();
  std::shared_ptr<protocols::FrameSource> carriage_camera();
  /// Null unless the bench gives this terminal a camera of its own.
  std::shared_ptr<protocols::FrameSource> fixed_camera(const std::string& terminal);
  /// A serial device's one link, or SDL Core's two. Empty if the bench has no such device.
  std::vector<std::shared_ptr<protocols::Link>> device_links(const std::string& device);

  /// The earliest time at which a link or camera may call back, or `never`.
  common::Seconds next_event() const;
  /// Writes and captures take place at the time last given here.
  void advance_to(common::Seconds now);

  Counters counters() const;

  // The truth, for tests and for serving the twin. The product must not look.
  std::vector<std::string> terminals() const;
  std::vector<std::string> devices() const;
  bool device_plugged(const std::string& device) const;
  bool gantry_plugged() const;
  bool feeder_plugged() const;
  common::Vec3 tool() const;
  std::vector<std::string> screen(const std::string& terminal) const;
  bool has_card(const std::string& terminal) const;
  /// The first hundred, each with its cause and place.
  const std::vector<Collision>& collisions() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace twin
