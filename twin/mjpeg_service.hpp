#pragma once

#include <utility>  // Boost 1.74's Asio needs it first.

#include <boost/asio/ip/tcp.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/time.hpp"
#include "protocols/frame_source.hpp"
#include "twin/pty_port.hpp"

namespace twin {

/// Streams cameras over HTTP on 127.0.0.1. A camera takes pictures only while somebody watches it.
class MjpegService {
 public:
  MjpegService(boost::asio::io_context& context, uint16_t port, common::Seconds lag, InRealTime in_real_time);

  /// Returns the camera's address.
  std::string add(const std::string& path, std::shared_ptr<protocols::FrameSource> camera);

 private:
  class Viewer;
  struct Stream {
    std::shared_ptr<protocols::FrameSource> camera;
    std::vector<std::weak_ptr<Viewer>> viewers;  // Not empty while a capture is under way.
  };

  void accept();
  void answer(const std::shared_ptr<Viewer>& viewer, const std::string& request);
  void capture(Stream& stream);

  boost::asio::ip::tcp::acceptor acceptor_;
  common::Seconds lag_;
  InRealTime in_real_time_;
  std::map<std::string, Stream> streams_;  // By path.
  std::vector<std::weak_ptr<Viewer>> connections_;
};

}  // namespace twin
