#include "twin/linked_device.hpp"

#include <algorithm>

namespace twin {

LinkedDevice::LinkedDevice(size_t port_count, Seconds byte_time) : byte_time_(byte_time) {
  for (size_t index = 0; index < port_count; ++index) {
    links_.push_back(std::make_shared<UsbLink>(ports_.emplace_back(*this, index)));
  }
}

Seconds LinkedDevice::next_event() const {
  Seconds next = next_timer();
  for (const auto& link : links_) next = std::min(next, link->next_event());
  return next;
}

void LinkedDevice::advance_to(Seconds now) {
  now_ = now;
  for (const auto& link : links_) link->advance_to(now);
  run_timers();
}

void LinkedDevice::emit(size_t port, std::string bytes, Seconds delay) {
  if (ever_connected_ && !bytes.empty()) ports_[port].emit(std::move(bytes), delay);
}

void LinkedDevice::Port::hardware_reset() {
  output_.clear();
  device_.ever_connected_ = true;
  device_.connected(index_);
}

void LinkedDevice::Port::receive(std::string_view bytes) {
  heard_at_ = std::max(heard_at_, now_) + bytes.size() * device_.byte_time_;
  device_.received(index_, bytes);
}

void LinkedDevice::Port::emit(std::string bytes, Seconds delay) {
  constexpr Seconds latency = 0.0005;
  const Seconds start =
      std::max(std::max(now_, heard_at_) + latency + delay, output_.empty() ? 0 : output_.back().first);
  const Seconds end = start + bytes.size() * device_.byte_time_;
  output_.emplace_back(end, std::move(bytes));
}

std::string LinkedDevice::Port::take_output() {
  std::string bytes;
  for (; next_event() <= now_; output_.pop_front()) bytes += output_.front().second;
  return bytes;
}

}  // namespace twin
