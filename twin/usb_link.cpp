#include "twin/usb_link.hpp"

#include <utility>

namespace twin {

void UsbLink::open(protocols::LinkListener listener) {
  close();
  listener_ = std::move(listener);
  open_ = plugged();
  if (!open_) return notices_.push_back({Notice::Kind::closed, "the device is not there"});
  board_.hardware_reset();
  notices_.push_back({Notice::Kind::opened, ""});
}

void UsbLink::write(std::string bytes) {
  if (open_) board_.receive(bytes);
}

void UsbLink::close() {
  open_ = false;
  notices_.clear();
}

void UsbLink::unplug() {
  returns_at_ = now_ + 5;
  if (std::exchange(open_, false)) notices_.push_back({Notice::Kind::closed, "the device was unplugged"});
}

Seconds UsbLink::next_event() const {
  return notices_.empty() ? board_.next_event() : now_;
}

void UsbLink::advance_to(Seconds now) {
  now_ = now;
  board_.advance_to(now);
  std::string bytes = board_.take_output();
  if (open_ && !bytes.empty()) notices_.push_back({Notice::Kind::received, std::move(bytes)});
}

void UsbLink::deliver() {
  // A listener may close or reopen the link as it hears. What that brings waits for the next delivery.
  for (size_t due = notices_.size(); due > 0 && !notices_.empty(); --due) {
    Notice notice = std::move(notices_.front());
    notices_.pop_front();
    const protocols::LinkListener listener = listener_;
    if (notice.kind == Notice::Kind::opened && listener.opened) listener.opened();
    if (notice.kind == Notice::Kind::received && listener.received) listener.received(notice.text);
    if (notice.kind == Notice::Kind::closed && listener.closed) listener.closed(notice.text);
  }
}

}  // namespace twin
