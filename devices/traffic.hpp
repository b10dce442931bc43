#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "common/time.hpp"
#include "devices/message.hpp"

namespace devices {

using common::Seconds;

/// The last that was said on a device's links, for explaining a failure.
class Traffic {
 public:
  void received(std::shared_ptr<const Message> message, Seconds now) { add({now, false, std::move(message)}); }
  void sent(Message message, Seconds now) { add({now, true, std::make_shared<Message>(std::move(message))}); }

  /// The last twenty messages, a line each.
  std::string recent() const;
  /// What came closest to `selector`, as the end of a sentence.
  std::string nearest_miss(const Selector& selector, const Mark& since) const;
  /// A device's text, masked before it is cut short, and safe to print.
  std::string shown(std::string_view text) const;

  language::Masker secrets;

 private:
  struct Entry {
    Seconds time = 0;
    bool sent = false;
    std::shared_ptr<const Message> message;
    size_t weight = 0;
  };

  void add(Entry entry);

  std::deque<Entry> entries_;
  size_t weight_ = 0;
};

}  // namespace devices
