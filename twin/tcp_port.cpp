#include "twin/tcp_port.hpp"

#include <boost/asio/write.hpp>

namespace twin {

TcpPort::TcpPort(boost::asio::io_context& context, std::shared_ptr<protocols::Link> link, InRealTime in_real_time)
    : link_(std::move(link)),
      in_real_time_(std::move(in_real_time)),
      acceptor_(context, {boost::asio::ip::address_v4::loopback(), 0}),
      socket_(context) {
  accept();
}

std::string TcpPort::host_and_port() const {
  return "127.0.0.1:" + std::to_string(acceptor_.local_endpoint().port());
}

void TcpPort::accept() {
  acceptor_.async_accept([this](boost::system::error_code error, boost::asio::ip::tcp::socket socket) {
    if (error) return;
    socket_ = std::move(socket);
    ++connections_;
    socket_.set_option(boost::asio::ip::tcp::no_delay(true), error);
    socket_.non_blocking(true, error);
    const auto hang_up = [this](const std::string& /*cause*/) {
      boost::system::error_code ignored;
      socket_.close(ignored);
    };
    const auto received = [this, hang_up](const std::string& bytes) {
      boost::system::error_code failure;  // A peer that has stopped reading must not hold up the whole twin.
      boost::asio::write(socket_, boost::asio::buffer(bytes), failure);
      if (failure) hang_up("");
    };
    in_real_time_([&] { link_->open({.received = received, .closed = hang_up}); });
    read();
    accept();
  });
}

void TcpPort::read() {
  socket_.async_read_some(boost::asio::buffer(incoming_), [this, connection = connections_](auto error, size_t size) {
    if (error || connection != connections_) return;
    in_real_time_([&] { link_->write(std::string(incoming_.data(), size)); });
    read();
  });
}

}  // namespace twin
