#include "commissioning/event_loop.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

namespace commissioning {

struct EventLoop::Mailbox {
  std::mutex mutex;
  std::condition_variable filled;
  std::vector<std::function<void()>> work;

  std::vector<std::function<void()>> take(Seconds patience) {
    std::unique_lock lock(mutex);
    if (patience > 0) filled.wait_for(lock, std::chrono::duration<double>(patience), [&] { return !work.empty(); });
    return std::exchange(work, {});
  }
};

EventLoop::EventLoop(const Hardware& hardware) : hardware_(hardware), mailbox_(std::make_shared<Mailbox>()) {}

EventLoop::Post EventLoop::poster() const {
  return [mailbox = mailbox_](std::function<void()> work) {
    const std::lock_guard lock(mailbox->mutex);
    mailbox->work.push_back(std::move(work));
    mailbox->filled.notify_one();
  };
}

Seconds EventLoop::now() const {
  if (hardware_.advance_to) return virtual_now_;
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
}

void EventLoop::step(Seconds until) {
  constexpr Seconds longest_step = 0.05;  // A signal sets only a flag, which the caller must get to see.
  until = std::min(until, now() + longest_step);
  if (hardware_.advance_to) {
    virtual_now_ = std::max(virtual_now_, std::min(until, hardware_.next_event()));
    hardware_.advance_to(virtual_now_);
  }
  for (const auto& work : mailbox_->take(hardware_.advance_to ? 0 : until - now())) work();
}

void EventLoop::sleep(Seconds duration) {
  const Seconds until = now() + duration;
  do {
    throw_if_interrupted();
    step(until);
  } while (now() < until);
}

void EventLoop::resume_after(Seconds duration) {
  sleep(hardware_.advance_to ? duration : 0);
}

void EventLoop::throw_if_interrupted() const {
  if (interrupted()) throw Interrupted();
}

}  // namespace commissioning
