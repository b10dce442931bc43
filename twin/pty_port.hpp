#pragma once

#include <utility>  // Boost 1.74's Asio needs it first.

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <filesystem>
#include <functional>
#include <memory>

#include "protocols/link.hpp"

namespace twin {

/// Runs an action on the twin, after bringing the twin up to the present.
using InRealTime = std::function<void(const std::function<void()>&)>;

/// Offers one of the twin's links as a pty behind a symlink, both of which exist while this object does.
/// A pty has no DTR, so the board is reset when a first program opens it. Call `start` once it is in a shared_ptr.
class PtyPort : public std::enable_shared_from_this<PtyPort> {
 public:
  PtyPort(boost::asio::io_context& context, std::filesystem::path symlink, std::shared_ptr<protocols::Link> link,
          InRealTime in_real_time);
  ~PtyPort();

  void start();

 private:
  void read_bytes();
  void read_openings();
  void on_first_opening();

  std::filesystem::path symlink_;
  std::shared_ptr<protocols::Link> link_;
  InRealTime in_real_time_;
  boost::asio::posix::stream_descriptor master_;
  boost::asio::posix::stream_descriptor slave_;  // Held open, or the master would report a hang-up without end.
  boost::asio::posix::stream_descriptor openings_;
  int device_watch_ = -1;
  int holders_ = 0;
};

}  // namespace twin
