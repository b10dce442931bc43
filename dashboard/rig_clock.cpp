#include "dashboard/rig_clock.hpp"

#include <fmt/core.h>

#include <thread>

#include "dashboard/http.hpp"

namespace dashboard {

void RigClock::start(Seconds now, std::optional<double> speed) {
  const std::lock_guard lock(mutex_);
  started_ = true;
  speed_ = speed;
  limit_ = speed ? now : common::never;
  anchor_at(now);
}

void RigClock::follow(Seconds now) {
  const std::lock_guard lock(mutex_);
  if (started_) return;
  speed_.reset();
  limit_ = now;
  anchor_at(now);
}

void RigClock::stop() {
  const std::lock_guard lock(mutex_);
  started_ = false;
  if (!speed_) limit_ = std::min(limit_, due());
  anchor_at(limit_);
}

void RigClock::set_speed(double speed) {
  const std::lock_guard lock(mutex_);
  if (!speed_) throw Refusal(http_status::conflict, "only the embedded twin's clock has a speed");
  if (speed < slowest || speed > fastest)
    throw Refusal(http_status::bad_request, fmt::format("the speed is from {} to {}", slowest, fastest));
  anchor_at(std::min(limit_, due()));
  speed_ = speed;
}

void RigClock::wait_until(Seconds time, const std::function<bool()>& hurry) {
  constexpr Seconds shortest_sleep = 0.005;
  constexpr Seconds longest_sleep = 0.05;
  constexpr Seconds most_to_catch_up = 0.25;  // More would make the gantry leap after a slow moment.
  while (true) {
    const bool hurried = hurry();
    std::unique_lock lock(mutex_);
    limit_ = time;
    const Seconds early = (time - due()) / speed_.value();
    if (hurried || early < -most_to_catch_up) anchor_at(time);
    if (hurried || early < shortest_sleep) return;
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(early, longest_sleep)));
  }
}

Seconds RigClock::now() const {
  const std::lock_guard lock(mutex_);
  return std::min(limit_, due());
}

std::optional<double> RigClock::speed() const {
  const std::lock_guard lock(mutex_);
  return speed_;
}

Seconds RigClock::due() const {
  return anchor_ +
         std::chrono::duration<double>(std::chrono::steady_clock::now() - anchored_).count() * speed_.value_or(1);
}

void RigClock::anchor_at(Seconds time) {
  anchor_ = time;
  anchored_ = std::chrono::steady_clock::now();
}

}  // namespace dashboard
