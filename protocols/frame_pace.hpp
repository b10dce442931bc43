#pragma once

#include <deque>

#include "common/time.hpp"

namespace protocols {

/// Works out how new a stream's frames are from how long a reader waits for them, since they carry no usable time.
///
/// Arriving late proves nothing: a stalled stream ends in a burst of old frames. But a reader that has to wait has
/// emptied every queue, so whatever comes next was exposed at most `lag` before the wait began. The exception is a
/// backlog that comes in fits and starts, so after a stall no wait counts for as long again.
class FramePace {
 public:
  explicit FramePace(common::Seconds lag) : lag_(lag) {}

  /// Records a frame that was asked for at `asked` and came at `arrived`, `busy` of that time going to decoding.
  /// Returns a time before its exposure began, or `-never` if nothing is known.
  common::Seconds exposed_after(common::Seconds asked, common::Seconds arrived, common::Seconds busy);

 private:
  common::Seconds lag_;
  std::deque<common::Seconds> arrivals_;
  common::Seconds last_caught_up_ = -common::never;
  common::Seconds distrusted_until_ = -common::never;
};

}  // namespace protocols
