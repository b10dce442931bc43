#pragma once

#include <deque>

#include "actors/run.hpp"
#include "dashboard/gantry_track.hpp"
#include "dashboard/rig_clock.hpp"
#include "dashboard/safe_picture.hpp"
#include "dashboard/site.hpp"

namespace dashboard {

/// The rig as a page shows it: its time, its gantry and what its cameras see. It asks nothing of the rig, but shows
/// the frames that the run takes, so watching cannot change a result.
class RigView : public actors::RigWatcher {
 public:
  /// With a shuffled pad's order, the time that a PIN took would narrow it down. Whoever records must see the pad.
  enum class PinPads { blurred, shown };

  explicit RigView(PinPads pin_pads = PinPads::blurred) : pin_pads_(pin_pads) {}

  /// Forgets the last run. `rig` may be null.
  void show(const language::Rig* rig, const language::Masker& secrets = {});
  void set_layout(const language::Rig& rig);
  /// Watches this run, and holds a virtual clock to `speed` times real time until the run is interrupted.
  void attach(actors::RunSetup& setup, double speed);

  void gantry_moves(const planning::GantryJob& job, const planning::PlannedJob& planned, Seconds now) override;
  void gantry_rests(common::Vec3 position, Seconds now) override;
  void gantry_lost() override;
  void frame_taken(const language::Terminal& terminal, const execution::Frame& frame,
                   const execution::LaneMemory& memory) override;
  void add_picture(const std::string& terminal, RawPicture raw);

  /// Adds GET /picture/SERIAL and the command `speed`.
  void add_routes(Routes& routes);
  Json to_json() const;
  RigClock& clock() { return clock_; }
  /// One of the last few. Throws a Refusal.
  RawPicture raw_picture(int64_t serial) const;

 private:
  struct Shot {
    int64_t serial = 0;
    RawPicture raw;
    std::once_flag censored;
    std::string jpeg;
  };

  std::shared_ptr<Shot> shot(int64_t serial) const;
  Response picture(const std::string& serial);

  PinPads pin_pads_;
  RigClock clock_;
  PictureCensor censor_;
  mutable std::mutex mutex_;
  Json layout_;
  language::Masker secrets_;
  std::map<std::string, language::Masker> secrets_on_screen_;  // By terminal.
  GantryTrack gantry_;
  Seconds pictures_safe_since_ = 0;
  std::map<std::string, std::shared_ptr<Shot>> latest_;  // By terminal.
  std::deque<std::shared_ptr<Shot>> recent_;
  std::deque<std::shared_ptr<Shot>> fetched_;  // A click comes later than the frames that follow the one it was on.
  int64_t serial_ = 0;
};

}  // namespace dashboard
