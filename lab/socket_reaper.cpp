#include "lab/socket_reaper.hpp"

#include <fcntl.h>
#include <netinet/tcp.h>

#include <condition_variable>
#include <utility>
// Boost 1.74 needs <utility> first.
#include <boost/asio/ip/tcp.hpp>

namespace lab {

SocketReaper::SocketReaper()
    : thread_([this](const std::stop_token& stop) {
        std::condition_variable_any sleep;
        std::unique_lock lock(mutex_);
        while (!sleep.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
          std::error_code ignored;
          for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
            // Closing a copy of a file would drop SQLite's locks on it.
            if (!entry.is_socket(ignored) || !is_stale(std::stoi(entry.path().filename()))) continue;
            // A copy, checked again, since the number may be another socket's by now.
            const int copy = fcntl(std::stoi(entry.path().filename()), F_DUPFD_CLOEXEC, 0);
            if (is_stale(copy)) shutdown(copy, SHUT_RDWR);
            close(copy);
          }
        }
      }) {}

void SocketReaper::watch_peer(const Address& peer) {
  const std::lock_guard lock(mutex_);
  peers_.insert(peer.to_string());
}

void SocketReaper::watch_listener(uint16_t port) {
  const std::lock_guard lock(mutex_);
  listener_ = port;
}

bool SocketReaper::is_stale(int socket) {
  constexpr uint32_t longest_silence_ms = 5000;
  tcp_info traffic{};
  socklen_t size = sizeof traffic;
  if (getsockopt(socket, IPPROTO_TCP, TCP_INFO, &traffic, &size) != 0 ||
      traffic.tcpi_last_data_recv < longest_silence_ms)
    return false;
  boost::asio::ip::tcp::endpoint own;
  boost::asio::ip::tcp::endpoint peer;
  if (getsockname(socket, own.data(), &(size = own.capacity())) != 0 ||
      getpeername(socket, peer.data(), &(size = peer.capacity())) != 0)
    return false;
  return own.port() == listener_ || peers_.contains(Address{peer.address().to_string(), peer.port()}.to_string());
}

}  // namespace lab
