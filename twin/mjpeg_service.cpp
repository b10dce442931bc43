#include "twin/mjpeg_service.hpp"

#include <fmt/core.h>

#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <chrono>
#include <deque>
#include <sstream>
#include <stdexcept>

#include "media/codecs.hpp"

namespace twin {
namespace {

using boost::asio::ip::tcp;

constexpr size_t longest_request = 8192;
constexpr size_t most_connections = 32;
constexpr size_t most_frames_queued = 200;
constexpr std::chrono::seconds request_patience{10};

std::string multipart_frame(const cv::Mat& image) {
  const auto jpeg = media::encode_image(".jpg", image, {cv::IMWRITE_JPEG_QUALITY, 85});
  return fmt::format("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.size()) + jpeg + "\r\n";
}

}  // namespace

/// One connection. It lives as long as a read or write on it is pending.
class MjpegService::Viewer : public std::enable_shared_from_this<Viewer> {
 public:
  explicit Viewer(tcp::socket socket) : socket_(std::move(socket)), timer_(socket_.get_executor()) {}

  void read_request(std::function<void(const std::shared_ptr<Viewer>&, const std::string&)> use) {
    timer_.expires_after(request_patience);
    timer_.async_wait([self = shared_from_this()](auto cancelled) {
      if (!cancelled) self->hang_up();
    });
    boost::asio::async_read_until(socket_, boost::asio::dynamic_buffer(request_, longest_request), "\r\n\r\n",
                                  [self = shared_from_this(), use = std::move(use)](auto error, size_t) {
                                    self->timer_.cancel();
                                    if (!error) use(self, self->request_);
                                  });
  }

  /// Keeps the connection until the other end closes it.
  void stay() {
    socket_.async_read_some(boost::asio::buffer(request_), [self = shared_from_this()](auto error, size_t) {
      if (error) return self->hang_up();
      self->stay();
    });
  }

  /// A viewer that has fallen too far behind misses it.
  void send(std::string bytes, common::Seconds delay) {
    if (queue_.size() >= most_frames_queued || !socket_.is_open()) return;
    const auto wait = std::chrono::microseconds(static_cast<int64_t>(delay * 1e6));
    queue_.push_back({std::chrono::steady_clock::now() + wait, std::move(bytes)});
    if (queue_.size() == 1) send_first();
  }

 private:
  struct Parcel {
    std::chrono::steady_clock::time_point due;
    std::string bytes;
  };

  void send_first() {
    timer_.expires_at(queue_.front().due);
    timer_.async_wait([self = shared_from_this()](auto) {
      boost::asio::async_write(self->socket_, boost::asio::buffer(self->queue_.front().bytes),
                               [self](auto error, size_t) {
                                 if (error) return self->hang_up();
                                 self->queue_.pop_front();
                                 if (!self->queue_.empty()) self->send_first();
                               });
    });
  }

  void hang_up() {
    boost::system::error_code ignored;
    socket_.close(ignored);
    timer_.cancel();
  }

  tcp::socket socket_;
  boost::asio::steady_timer timer_;
  std::string request_;
  std::deque<Parcel> queue_;
};

MjpegService::MjpegService(boost::asio::io_context& context, uint16_t port, common::Seconds lag,
                           InRealTime in_real_time)
    : acceptor_(context), lag_(lag), in_real_time_(std::move(in_real_time)) {
  try {
    acceptor_ = tcp::acceptor(context, {boost::asio::ip::address_v4::loopback(), port});
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(fmt::format("the twin cannot serve its cameras on port {}: {}; choose another port", port,
                                         error.code().message()));
  }
  accept();
}

std::string MjpegService::add(const std::string& path, std::shared_ptr<protocols::FrameSource> camera) {
  streams_[path].camera = std::move(camera);
  return fmt::format("http://127.0.0.1:{}{}", acceptor_.local_endpoint().port(), path);
}

void MjpegService::accept() {
  acceptor_.async_accept([this](boost::system::error_code error, tcp::socket socket) {
    if (error == boost::asio::error::operation_aborted) return;
    if (error) throw boost::system::system_error(error, "the twin cannot accept a viewer");
    std::erase_if(connections_, [](const auto& connection) { return connection.expired(); });
    if (connections_.size() < most_connections) {
      socket.set_option(tcp::no_delay(true), error);
      const auto viewer = std::make_shared<Viewer>(std::move(socket));
      connections_.push_back(viewer);
      viewer->read_request([this](const auto& asking, const std::string& request) { answer(asking, request); });
    }
    accept();
  });
}

void MjpegService::answer(const std::shared_ptr<Viewer>& viewer, const std::string& request) {
  std::string method;
  std::string path;
  std::istringstream(request) >> method >> path;
  const auto found = streams_.find(path);
  if (method != "GET" || found == streams_.end()) {
    std::string reply = "HTTP/1.0 404 Not Found\r\nContent-Type: text/plain\r\n\r\nGET one of the twin's cameras:\n";
    for (const auto& stream : streams_) reply += stream.first + "\n";
    return viewer->send(reply, 0);
  }
  viewer->send(
      "HTTP/1.0 200 OK\r\nCache-Control: no-store\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n",
      0);
  viewer->stay();
  Stream& stream = found->second;
  stream.viewers.push_back(viewer);
  if (stream.viewers.size() == 1) in_real_time_([&] { capture(stream); });
}

void MjpegService::capture(Stream& stream) {
  stream.camera->capture([this, &stream](const protocols::Capture& frame) {
    std::erase_if(stream.viewers, [](const auto& viewer) { return viewer.expired(); });
    if (stream.viewers.empty()) return;
    capture(stream);
    const std::string part = multipart_frame(frame.image);
    for (const auto& viewer : stream.viewers) viewer.lock()->send(part, lag_);
  });
}

}  // namespace twin
