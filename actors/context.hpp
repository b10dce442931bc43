#pragma once

#include <chrono>
#include <cmath>
#include <mutex>

#include "actors/run.hpp"
#include "messages/interfaces.hpp"

namespace actors {

using namespace messages;

/// Rounded up, so that a timer never fires before its time.
inline caf::timespan timespan(Seconds duration) {
  constexpr Seconds longest = 400 * 86400;
  return caf::timespan(static_cast<int64_t>(std::ceil(std::clamp(duration, 0.0, longest) * 1e6)) * 1000 + 1000);
}

/// What every actor of a run shares, and never changes.
struct Context {
  const RunSetup& setup;
  caf::actor_clock& clock;
  caf::actor_clock::time_point began;

  Seconds now() const { return setup.start_time + std::chrono::duration<double>(clock.now() - began).count(); }
  const language::Rig& rig() const { return *setup.plan.rig; }
};

/// Lets a transport's thread write to an actor, and keeps quiet once that actor is gone.
template <class Handle>
class Postbox {
 public:
  explicit Postbox(Handle receiver) : receiver_(std::move(receiver)) {}

  template <class Message>
  void post(Message message) {
    const std::lock_guard lock(mutex_);
    if (receiver_) caf::anon_send(receiver_, std::move(message));
  }
  void close() {
    const std::lock_guard lock(mutex_);
    receiver_ = nullptr;
  }

 private:
  std::mutex mutex_;
  Handle receiver_;
};

/// Hands what a link reports to `post`, as events of one connection.
template <class Post>
protocols::LinkListener link_listener(int connection, Post post) {
  return {[=] {
            post(LinkEvent{connection, LinkEvent::Kind::opened, ""});
          },
          [=](std::string bytes) {
            post(LinkEvent{connection, LinkEvent::Kind::received, std::move(bytes)});
          },
          [=](std::string cause) {
            post(LinkEvent{connection, LinkEvent::Kind::closed, std::move(cause)});
          }};
}

/// A timer that sends Tick, and is set again only if the new time is sooner.
class Alarm {
 public:
  template <class Self>
  void set(Self* self, Seconds time, Seconds now) {
    if (time == common::never || (time >= due_ && due_ > now)) return;
    due_ = time;
    self->delayed_send(self, timespan(time - now), Tick{});
  }

 private:
  Seconds due_ = common::never;
};

}  // namespace actors
