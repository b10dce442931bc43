#include "devices/websocket.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include "common/regex.hpp"
#include "devices/bytes.hpp"

namespace devices {
namespace {

constexpr size_t longest_handshake_bytes = 16384;
constexpr size_t largest_websocket_message_bytes = 4 << 20;

std::string accept_key(const std::string& key) {
  const auto text = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::string digest(SHA_DIGEST_LENGTH, '\0');
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
       reinterpret_cast<unsigned char*>(digest.data()));
  return base64(digest);
}

std::string masked(std::string_view payload, std::string_view mask) {
  std::string bytes(payload);
  for (size_t i = 0; i < bytes.size() && !mask.empty(); ++i) bytes[i] ^= mask[i % 4];
  return bytes;
}

}  // namespace

WebSocket WebSocket::client(const std::string& host, const std::string& path) {
  WebSocket socket(true);
  std::string nonce;
  while (nonce.size() < 16) nonce += big_endian(socket.masks_(), 4);
  socket.key_ = base64(nonce);
  socket.output_ = fmt::format(
      "GET {} HTTP/1.1\r\nHost: {}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Key: {}\r\nSec-WebSocket-Version: 13\r\n\r\n",
      path, host, socket.key_);
  return socket;
}

std::vector<std::string> WebSocket::read(std::string_view bytes) {
  std::vector<std::string> messages;
  if (closed_) return messages;
  input_ += bytes;
  if (!open_) read_handshake();
  size_t used = 0;
  for (size_t size = 1; open_ && !closed_ && size > 0; used += size) {
    size = read_frame(std::string_view(input_).substr(used), messages);
  }
  input_.erase(0, used);
  return messages;
}

void WebSocket::read_handshake() {
  const auto end = input_.find("\r\n\r\n");
  if (std::min(end, input_.size()) > longest_handshake_bytes) throw Malformed("the WebSocket handshake has no end");
  if (end == std::string::npos) return;
  static const common::Regex accept(R"((?i)^Sec-WebSocket-Accept:[ \t]*(\S+))");
  static const common::Regex key(R"((?i)^Sec-WebSocket-Key:[ \t]*(\S+))");
  const auto found = (is_client_ ? accept : key).search(std::string_view(input_).substr(0, end));
  if (!found || (is_client_ && (!input_.starts_with("HTTP/1.1 101") || found->groups[1] != accept_key(key_)))) {
    throw Malformed(fmt::format("the WebSocket handshake failed with '{}'; check the port and the path",
                                input_.substr(0, input_.find('\r'))));
  }
  if (!is_client_) {
    output_ += fmt::format(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Accept: {}\r\n\r\n",
        accept_key(found->groups[1]));
  }
  input_.erase(0, end + 4);
  open_ = true;
}

size_t WebSocket::read_frame(std::string_view bytes, std::vector<std::string>& messages) {
  if (bytes.size() < 2) return 0;
  ByteReader reader(bytes, "a WebSocket frame");
  const auto first = reader.big_endian(1);
  const auto second = reader.big_endian(1);
  if ((first & 0x70) != 0) throw Malformed("a WebSocket frame uses an extension that was not agreed on");
  if ((second >= 0x80) == is_client_) throw Malformed("a WebSocket frame is masked by a server, or not by a client");
  uint64_t size = second & 0x7F;
  const size_t size_bytes = size == 127 ? 8 : size == 126 ? 2 : 0;
  const size_t mask_bytes = is_client_ ? 0 : 4;
  if (reader.rest().size() < size_bytes + mask_bytes) return 0;
  if (size_bytes > 0) size = reader.big_endian(size_bytes);
  if (size > largest_websocket_message_bytes - message_.size()) {
    throw Malformed("a WebSocket message is larger than 4 MB");
  }
  const auto mask = reader.take(mask_bytes);
  if (reader.rest().size() < size) return 0;
  take_frame(static_cast<Opcode>(first & 0x0F), first >= 0x80, masked(reader.take(size), mask), messages);
  return bytes.size() - reader.rest().size();
}

void WebSocket::take_frame(Opcode opcode, bool last, const std::string& payload, std::vector<std::string>& messages) {
  if (opcode >= Opcode::close && opcode <= Opcode::pong && last && payload.size() <= 125) {
    if (opcode == Opcode::ping) send_frame(Opcode::pong, payload);
    if (opcode == Opcode::close) send_frame(Opcode::close, payload.substr(0, 2));
    closed_ = opcode == Opcode::close;
    return;
  }
  if (opcode > Opcode::binary || (opcode == Opcode::continuation) != in_message_) {
    throw Malformed(fmt::format("a WebSocket frame with opcode {} is out of place", static_cast<int>(opcode)));
  }
  message_ += payload;
  in_message_ = !last;
  if (last) messages.push_back(std::exchange(message_, {}));
}

void WebSocket::send_frame(Opcode opcode, std::string_view payload) {
  const size_t size_bytes = payload.size() > 0xFFFF ? 8 : payload.size() > 125 ? 2 : 0;
  const auto mask = is_client_ ? big_endian(masks_(), 4) : "";
  output_ += static_cast<char>(0x80 | static_cast<int>(opcode));
  output_ += static_cast<char>((is_client_ ? 0x80 : 0) | (size_bytes == 8   ? 127
                                                          : size_bytes == 2 ? 126
                                                                            : payload.size()));
  output_ += big_endian(payload.size(), size_bytes) + mask + masked(payload, mask);
}

}  // namespace devices
