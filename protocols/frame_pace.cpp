#include "protocols/frame_pace.hpp"

#include <algorithm>
#include <utility>

namespace protocols {
namespace {

constexpr size_t arrivals_averaged = 64;
constexpr common::Seconds shortest_real_wait = 0.004;
constexpr common::Seconds longest_distrust = 5;

}  // namespace

common::Seconds FramePace::exposed_after(common::Seconds asked, common::Seconds arrived, common::Seconds busy) {
  arrivals_.push_back(arrived);
  if (arrivals_.size() > arrivals_averaged) arrivals_.pop_front();
  const common::Seconds frame_time = (arrived - arrivals_.front()) / std::max<size_t>(1, arrivals_.size() - 1);
  const common::Seconds waited = arrived - asked - busy;
  if (waited > lag_ + 2 * frame_time) {
    distrusted_until_ = std::min(std::max(distrusted_until_, arrived) + waited, arrived + longest_distrust);
  }
  if (asked < distrusted_until_ || waited < std::max(shortest_real_wait, frame_time / 2)) return -common::never;
  // Going by the wait before this one allows a frame time for the exposure itself. It also means that a reader which
  // is held up once in the middle of a burst is not fooled.
  return std::exchange(last_caught_up_, asked) - lag_;
}

}  // namespace protocols
