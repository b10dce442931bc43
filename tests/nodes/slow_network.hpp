#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

/// Two network namespaces whose only link passes through this process, which delays its packets or drops them.
/// The near one is 10.77.0.1, and the far one 10.77.0.2.
class SlowNetwork {
 public:
  enum Side { near, far };

  /// Throws std::system_error without the right to make namespaces.
  explicit SlowNetwork(std::chrono::milliseconds delay_each_way);
  ~SlowNetwork();
  SlowNetwork(const SlowNetwork&) = delete;
  SlowNetwork& operator=(const SlowNetwork&) = delete;

  /// Programs that `start` starts live on that side.
  void on(Side side, const std::function<void()>& start) const;
  void cut(bool is_cut) { cut_ = is_cut; }

 private:
  void carry(const std::stop_token& stop) const;

  std::chrono::milliseconds delay_;
  std::array<int, 2> namespaces_{};
  std::array<int, 2> tunnels_{};
  std::atomic<bool> cut_ = false;
  std::jthread carrier_;
};
