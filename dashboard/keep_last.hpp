#pragma once

#include <deque>

namespace dashboard {

/// Appends, and drops the oldest beyond `most`, so that a night takes no more memory than a minute.
template <class Item>
void keep_last(std::deque<Item>& items, Item item, size_t most) {
  items.push_back(std::move(item));
  if (items.size() > most) items.pop_front();
}

}  // namespace dashboard
