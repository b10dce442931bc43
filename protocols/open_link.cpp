#include "protocols/open_link.hpp"

// Boost 1.74's Asio forgets to include this.
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>

#include <array>
#include <atomic>
#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <charconv>
#include <csignal>
#include <mutex>
#include <optional>

#include "common/text.hpp"
#include "protocols/serial_port.hpp"

namespace protocols {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::string_view tcp_scheme = "tcp://";
constexpr std::chrono::seconds connect_time{5};
constexpr size_t most_unsent_bytes = 16 << 20;

struct LinkTarget {
  std::string address;
  int baud = 0;
  Dtr dtr = Dtr::high;
};

struct HostAndPort {
  std::string host;
  uint16_t port = 0;
};

std::optional<HostAndPort> split_host_and_port(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  uint16_t port = 0;
  const auto parsed = std::from_chars(text.data() + colon + 1, text.data() + text.size(), port);
  if (port == 0 || parsed.ptr != text.data() + text.size()) return std::nullopt;
  const bool bracketed = text.front() == '[' && text[colon - 1] == ']';
  return HostAndPort{std::string(bracketed ? text.substr(1, colon - 2) : text.substr(0, colon)), port};
}

/// One opening of a link. All but `mute` runs on the I/O thread.
class Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(asio::io_context& context, LinkTarget target, LinkListener listener)
      : target_(std::move(target)),
        listener_(std::move(listener)),
        resolver_(context),
        socket_(context),
        timer_(context),
        stream_(context) {}

  void open() {
    if (muted_) return;
    if (is_tcp()) return resolve();
    int descriptor = -1;
    try {
      descriptor = open_serial_port(target_.address, target_.baud, target_.dtr);
    } catch (const std::runtime_error& error) {
      return lose(error.what());
    }
    begin(descriptor);
  }

  void write(const std::string& bytes) {
    if (!stream_.is_open()) return;
    if (unsent_.size() > most_unsent_bytes) return lose(fmt::format("{} has stopped taking bytes", name()));
    const bool waiting_for_room = !unsent_.empty();
    unsent_ += bytes;
    if (!waiting_for_room) flush();
  }

  void mute() { muted_ = true; }

  void close() {
    mute();
    if (stream_.is_open() && !is_tcp()) release_serial_port(stream_.native_handle());
    error_code ignored;
    resolver_.cancel();
    timer_.cancel();
    socket_.close(ignored);
    stream_.close(ignored);
  }

 private:
  bool is_tcp() const { return target_.address.starts_with(tcp_scheme); }
  std::string name() const { return common::printable(target_.address); }

  void resolve() {
    const auto place = split_host_and_port(std::string_view(target_.address).substr(tcp_scheme.size()));
    if (!place) return refuse("write the address as tcp://HOST:PORT");
    timer_.expires_after(connect_time);
    timer_.async_wait([self = shared_from_this()](error_code error) {
      if (!error && !self->stream_.is_open()) self->refuse("no answer; check the address and that the device is on");
    });
    resolver_.async_resolve(place->host, std::to_string(place->port),
                            [self = shared_from_this()](error_code error, tcp::resolver::results_type endpoints) {
                              if (error || self->muted_) return self->refuse(error.message());
                              self->connect(endpoints);
                            });
  }

  void connect(const tcp::resolver::results_type& endpoints) {
    asio::async_connect(socket_, endpoints, [self = shared_from_this()](error_code error, const tcp::endpoint&) {
      if (error || self->muted_) return self->refuse(error.message() + "; check the port and that the device is on");
      self->timer_.cancel();
      self->socket_.set_option(tcp::no_delay(true), error);  // Or a one-byte feed hold could be held back.
      self->socket_.set_option(tcp::socket::keep_alive(true), error);
      fcntl(self->socket_.native_handle(), F_SETFD, FD_CLOEXEC);
      self->begin(self->socket_.release());
    });
  }

  void begin(int descriptor) {
    stream_.assign(descriptor);
    stream_.non_blocking(true);
    if (!muted_) listener_.opened();
    read();
  }

  void read() {
    stream_.async_read_some(asio::buffer(incoming_), [self = shared_from_this()](error_code error, size_t size) {
      if (error) return self->lose_to(error);
      if (self->muted_) return;
      self->listener_.received(std::string(self->incoming_.data(), size));
      self->read();
    });
  }

  // Hands bytes to the kernel at once, so that a feed hold written just before `close` is not lost.
  void flush() {
    error_code error;
    while (!error && !unsent_.empty()) unsent_.erase(0, stream_.write_some(asio::buffer(unsent_), error));
    if (!error) return;
    if (error != asio::error::would_block) return lose_to(error);
    stream_.async_wait(asio::posix::stream_descriptor::wait_write, [self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->flush();
    });
  }

  void refuse(const std::string& why) { lose(fmt::format("cannot connect to {}: {}", name(), why)); }

  void lose_to(error_code error) {
    lose(fmt::format("lost {} ({}); {}", name(), error.message(),
                     is_tcp() ? "the device restarted or left the network" : "it was unplugged or lost power"));
  }

  void lose(const std::string& cause) {
    const bool wanted = !muted_;
    close();
    if (wanted) listener_.closed(cause);
  }

  LinkTarget target_;
  LinkListener listener_;
  std::atomic<bool> muted_ = false;
  tcp::resolver resolver_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  asio::posix::stream_descriptor stream_;
  std::array<char, 4096> incoming_{};
  std::string unsent_;
};

class AsioLink : public Link {
 public:
  AsioLink(std::shared_ptr<asio::io_context> context, LinkTarget target)
      : context_(std::move(context)), target_(std::move(target)) {}
  ~AsioLink() override { drop_channel(); }

  void open(LinkListener listener) override {
    const std::lock_guard lock(mutex_);
    drop_channel();
    channel_ = std::make_shared<Channel>(*context_, target_, std::move(listener));
    asio::post(*context_, [channel = channel_] { channel->open(); });
  }

  void write(std::string bytes) override {
    const std::lock_guard lock(mutex_);
    if (channel_) asio::post(*context_, [channel = channel_, bytes = std::move(bytes)] { channel->write(bytes); });
  }

  void close() override {
    const std::lock_guard lock(mutex_);
    drop_channel();
  }

 private:
  void drop_channel() {
    if (!channel_) return;
    channel_->mute();
    asio::post(*context_, [channel = std::move(channel_)] { channel->close(); });
  }

  std::shared_ptr<asio::io_context> context_;
  LinkTarget target_;
  std::mutex mutex_;
  std::shared_ptr<Channel> channel_;
};

void serve_links(asio::io_context& context) {
  // Writing to a dead socket must be an error, not the end of the process.
  sigset_t broken_pipe;
  sigemptyset(&broken_pipe);
  sigaddset(&broken_pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  const auto keep_running = asio::make_work_guard(context);
  context.run();
}

}  // namespace

IoThread::IoThread() : context_(std::make_shared<asio::io_context>()), thread_(serve_links, std::ref(*context_)) {}

IoThread::~IoThread() {
  asio::post(*context_, [this] { context_->stop(); });
  thread_.join();
}

std::shared_ptr<Link> make_link(IoThread& thread, const std::string& address, int baud, Dtr dtr) {
  return std::make_shared<AsioLink>(thread.context(), LinkTarget{address, baud, dtr});
}

}  // namespace protocols
