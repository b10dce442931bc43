#pragma once

#include <memory>
#include <string>
#include <thread>

#include "protocols/link.hpp"

namespace boost::asio {
class io_context;
}

namespace protocols {

/// The thread on which links do their I/O and call their listeners.
/// Its destructor lets through what was already written; links that outlive it fall silent.
class IoThread {
 public:
  IoThread();
  ~IoThread();
  IoThread(const IoThread&) = delete;
  IoThread& operator=(const IoThread&) = delete;

  const std::shared_ptr<boost::asio::io_context>& context() const { return context_; }

 private:
  std::shared_ptr<boost::asio::io_context> context_;
  std::thread thread_;
};

/// A serial port's DTR line while it is open. Its rise restarts an Uno, and some boards stay mute without it.
enum class Dtr { high, low };

/// A link to `tcp://HOST:PORT`, or to the serial device at a path (8N1, no flow control, held exclusively).
/// A bad address is reported by `open`. Bytes written before `close` still leave.
std::shared_ptr<Link> make_link(IoThread& thread, const std::string& address, int baud, Dtr dtr = Dtr::high);

}  // namespace protocols
