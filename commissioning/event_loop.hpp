#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "commissioning/hardware.hpp"

namespace commissioning {

/// Brings what links and cameras report onto one thread, and keeps the time: real, or the virtual world's.
class EventLoop {
 public:
  /// Takes work from any thread. Safe to call after the loop has gone.
  using Post = std::function<void(std::function<void()>)>;

  explicit EventLoop(const Hardware& hardware);

  Post poster() const;
  Seconds now() const;
  /// Does the work that has been posted, waiting a little for some, but not beyond `until`.
  void step(Seconds until);
  /// Throws Interrupted.
  void sleep(Seconds duration);
  /// Catches up after this much real time was spent elsewhere.
  void resume_after(Seconds duration);

  bool interrupted() const { return hardware_.interrupted(); }
  void throw_if_interrupted() const;

 private:
  struct Mailbox;

  const Hardware& hardware_;
  std::shared_ptr<Mailbox> mailbox_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Seconds virtual_now_ = 0;
};

}  // namespace commissioning
