#pragma once

#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <variant>

#include "commissioning/event_loop.hpp"

namespace commissioning {

/// Joins a protocol driver to its link, so that its events can be waited for.
template <class Driver>
class Board {
 public:
  using Event = typename Driver::Event;

  Board(EventLoop& loop, protocols::Link& link, Driver driver) : loop_(loop), link_(link), driver_(std::move(driver)) {}
  ~Board() { close(); }
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;

  Driver& driver() { return driver_; }

  void open() {
    opening_ = std::make_shared<bool>();
    const auto post = [this, post = loop_.poster(), opening = std::weak_ptr(opening_)](std::function<void()> tell) {
      post([this, opening, tell = std::move(tell)] {
        if (opening.expired()) return;
        tell();
        pump();
      });
    };
    link_.open({[this, post] { post([this] { driver_.connected(loop_.now()); }); },
                [this, post](std::string bytes) { post([this, bytes] { driver_.received(bytes, loop_.now()); }); },
                [this, post](std::string cause) { post([this, cause] { driver_.disconnected(cause); }); }});
  }

  /// Call after telling the driver anything.
  void pump() {
    if (auto bytes = driver_.take_output(); !bytes.empty()) link_.write(std::move(bytes));
    for (auto& event : driver_.take_events()) events_.push_back(std::move(event));
  }

  bool has_event() const { return !events_.empty(); }

  void step() {
    loop_.step(driver_.next_deadline());
    driver_.tick(loop_.now());
    pump();
  }

  /// Waits for the next event. A fault closes the link and is thrown as BoardFault.
  Event next_event() {
    while (events_.empty()) step();
    auto event = std::move(events_.front());
    events_.pop_front();
    if (const auto* fault = std::get_if<typename Driver::Fault>(&event)) {
      close();
      throw BoardFault(fault->cause);
    }
    return event;
  }

 private:
  void close() {
    opening_.reset();
    events_.clear();
    link_.close();
  }

  EventLoop& loop_;
  protocols::Link& link_;
  Driver driver_;
  std::shared_ptr<bool> opening_;  // What was posted for an earlier one is dropped.
  std::deque<Event> events_;
};

}  // namespace commissioning
