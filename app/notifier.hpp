#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <string>
#include <thread>

namespace app {

/// Hands JSON to a user's shell command on its standard input, or posts it to an http(s) address.
/// It works on a thread of its own, and a slow or broken receiver costs the run nothing.
class Notifier {
 public:
  /// With an empty target it does nothing.
  explicit Notifier(std::string target);
  /// Gives what is still queued half a minute.
  ~Notifier();

  void notify(std::string json);

 private:
  void work();
  void deliver(const std::string& json) const;

  std::string target_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> queue_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace app
