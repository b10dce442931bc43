#pragma once

#include <utility>  // Boost 1.74's Asio needs it first.

#include <array>
#include <boost/asio/ip/tcp.hpp>
#include <memory>
#include <string>

#include "twin/pty_port.hpp"

namespace twin {

/// Offers one of the twin's links on a free port of 127.0.0.1. A new connection replaces the last.
/// It must be destroyed only once its context has stopped.
class TcpPort {
 public:
  TcpPort(boost::asio::io_context& context, std::shared_ptr<protocols::Link> link, InRealTime in_real_time);
  ~TcpPort() { link_->close(); }

  std::string host_and_port() const;

 private:
  void accept();
  void read();

  std::shared_ptr<protocols::Link> link_;
  InRealTime in_real_time_;
  boost::asio::ip::tcp::acceptor acceptor_;
  boost::asio::ip::tcp::socket socket_;
  int connections_ = 0;
  std::array<char, 16384> incoming_{};
};

}  // namespace twin
