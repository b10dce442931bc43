#include "dashboard/server.hpp"

#include <atomic>
#include <thread>
#include <utility>
#include <vector>

// Boost 1.74 needs <utility> first.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

namespace dashboard {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Tcp = asio::ip::tcp;

constexpr int server_threads = 4;  // So that Stop is heard while a picture is read or a report is written.
constexpr int most_connections = 128;
constexpr uint64_t largest_body = 16'384;
constexpr std::chrono::seconds time_to_ask{15};
constexpr std::chrono::seconds time_to_receive{120};

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Tcp::socket socket, const Server::Handler& handler, std::atomic<int>& open)
      : stream_(std::move(socket)), handler_(handler), open_(open) {
    ++open_;
  }
  ~Connection() { --open_; }

  // NOLINTBEGIN(misc-no-recursion): each of these only starts the operation that calls the next.
  void read() {
    parser_.emplace().body_limit(largest_body);
    stream_.expires_after(time_to_ask);
    http::async_read(stream_, buffer_, *parser_,
                     [self = shared_from_this()](beast::error_code error, size_t) { self->answer(error); });
  }

 private:
  void answer(beast::error_code error) {
    if (!error) return write(handler_(request()), parser_->keep_alive());
    if (error == http::error::body_limit || error == http::error::header_limit) {
      write({static_cast<int>(http::status::payload_too_large), "text/plain", "the request is too large\n"}, false);
    } else if (error != http::error::end_of_stream && error != beast::error::timeout) {
      write({http_status::bad_request, "text/plain", "this is not HTTP\n"}, false);
    }
  }

  void write(Response response, bool keep_alive) {
    response_ = {};
    response_.result(response.status);
    response_.set(http::field::content_type, response.type);
    for (const auto& [name, value] : response.headers) response_.set(name, value);
    response_.body() = std::move(response.body);
    response_.keep_alive(keep_alive);
    response_.prepare_payload();
    stream_.expires_after(time_to_receive);
    http::async_write(stream_, response_, [self = shared_from_this(), keep_alive](beast::error_code error, size_t) {
      if (!error && keep_alive) self->read();
    });
  }
  // NOLINTEND(misc-no-recursion)

  Request request() {
    auto& message = parser_->get();
    beast::error_code gone;
    Request request{.method = std::string(message.method_string()),
                    .target = std::string(message.target()),
                    .host = message.count(http::field::host) == 1 ? std::string(message[http::field::host]) : "",
                    .authorization = std::string(message[http::field::authorization]),
                    .body = std::move(message.body()),
                    .local_address = stream_.socket().local_endpoint(gone).address().to_string()};
    if (message.count(http::field::origin) > 0) request.origin = std::string(message[http::field::origin]);
    return request;
  }

  beast::tcp_stream stream_;
  const Server::Handler& handler_;
  std::atomic<int>& open_;
  beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
};

}  // namespace

struct Server::Parts {
  void accept() {
    acceptor.async_accept(asio::make_strand(context), [this](beast::error_code error, Tcp::socket socket) {
      if (!error && open < most_connections) std::make_shared<Connection>(std::move(socket), handler, open)->read();
      // Out of descriptors, accepting would fail again at once.
      pause.expires_after(std::chrono::milliseconds(error ? 100 : 0));
      pause.async_wait([this](beast::error_code) { accept(); });
    });
  }

  Handler handler;
  std::atomic<int> open = 0;
  asio::io_context context;
  Tcp::acceptor acceptor{context};
  asio::steady_timer pause{context};
  Tcp::endpoint endpoint;
  std::vector<std::jthread> threads;
};

Server::Server(const std::string& host, int port, Handler handler) : parts_(std::make_unique<Parts>()) {
  parts_->handler = std::move(handler);
  try {
    const auto found = Tcp::resolver(parts_->context).resolve(host, std::to_string(port));
    parts_->acceptor = Tcp::acceptor(parts_->context, found.begin()->endpoint());
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(error.code().message());
  }
  parts_->endpoint = parts_->acceptor.local_endpoint();
  parts_->accept();
  for (int i = 0; i < server_threads; ++i) parts_->threads.emplace_back([this] { parts_->context.run(); });
}

Server::~Server() {
  parts_->context.stop();
  parts_->threads.clear();
}

int Server::port() const {
  return parts_->endpoint.port();
}

bool Server::loopback_only() const {
  return parts_->endpoint.address().is_loopback();
}

}  // namespace dashboard
