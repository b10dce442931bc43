#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace devices {

/// One end of a WebSocket (RFC 6455, no extensions) over any stream of bytes, so that it runs on the virtual clock too.
class WebSocket {
 public:
  static WebSocket client(const std::string& host, const std::string& path);
  static WebSocket server() { return WebSocket(false); }

  /// The messages that these bytes complete. Throws Malformed, also for a message of more than 4 MB.
  std::vector<std::string> read(std::string_view bytes);
  void send(std::string_view text) { send_frame(Opcode::text, text); }
  void ping() { send_frame(Opcode::ping, ""); }
  std::string take_output() { return std::exchange(output_, {}); }

  bool is_open() const { return open_; }
  bool closed_by_peer() const { return closed_; }

 private:
  enum class Opcode { continuation = 0, text = 1, binary = 2, close = 8, ping = 9, pong = 10 };

  explicit WebSocket(bool is_client) : is_client_(is_client) {}

  void read_handshake();
  /// How many bytes the first frame has; 0 if it is not whole yet.
  size_t read_frame(std::string_view bytes, std::vector<std::string>& messages);
  void take_frame(Opcode opcode, bool last, const std::string& payload, std::vector<std::string>& messages);
  void send_frame(Opcode opcode, std::string_view payload);

  bool is_client_;
  bool open_ = false;
  bool closed_ = false;
  bool in_message_ = false;
  std::string key_;
  std::string input_;
  std::string message_;
  std::string output_;
  std::mt19937 masks_;  // Masks guard proxies against hostile web pages. Here a replay matters more.
};

}  // namespace devices
