#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "devices/bytes.hpp"
#include "devices/json.hpp"
#include "devices/line_splitter.hpp"
#include "devices/sdl/bson.hpp"
#include "devices/sdl/frames.hpp"
#include "devices/tos/payload.hpp"
#include "devices/websocket.hpp"
#include "firmware/test_over_serial.hpp"

// Every parser of bytes from outside, for the property tests and the fuzzers. Each is given a stream in pieces, and
// writes down what it made of it.
namespace parsers {

using Pieces = std::vector<std::string_view>;
using Parser = std::function<void(const Pieces&, std::string& outcome)>;

inline std::string whole(const Pieces& pieces) {
  std::string bytes;
  for (const auto piece : pieces) bytes += piece;
  return bytes;
}

inline void lines(const Pieces& pieces, std::string& outcome) {
  devices::LineSplitter splitter;
  for (const auto piece : pieces) {
    for (const auto& line : splitter.read(piece)) outcome += std::to_string(line.start) + ":" + line.text + "\n";
  }
  outcome += splitter.unfinished().text;
}

inline void sdl_frames(const Pieces& pieces, std::string& outcome) {
  devices::sdl::FrameReader reader;
  for (const auto piece : pieces) {
    reader.add(piece);
    while (const auto frame = reader.next_message()) {
      outcome += frame->carries_rpc() ? encode(devices::sdl::parse_rpc(frame->payload)) : encode(*frame);
    }
  }
}

inline void websocket(const Pieces& pieces, std::string& outcome) {
  auto socket = devices::WebSocket::server();
  std::string said;  // Messages in the same read as a malformed frame are lost with the connection.
  for (const auto piece : pieces) {
    for (const auto& message : socket.read(piece)) said += message + "\n";
  }
  outcome = said + socket.take_output();
}

/// The device side of Test-over-Serial, on strings.
class Board {
 public:
  explicit Board(firmware::DataType type, bool handles = true)
      : module_(type, {read, write, this}), handles_(handles) {}

  std::string answer(std::string_view bytes) {
    for (input_ = bytes; !input_.empty();) module_.process_input(handles_ ? take : nullptr, this);
    return std::exchange(output_, {});
  }

  std::function<bool(const firmware::InputBuffer&)> application = [](auto& /*input*/) { return true; };

 private:
  static Board& self(void* context) { return *static_cast<Board*>(context); }
  static void write(char byte, void* context) { self(context).output_ += byte; }
  static bool take(const firmware::InputBuffer& input, void* context) { return self(context).application(input); }
  static int read(void* context) {
    auto& input = self(context).input_;
    if (input.empty()) return -1;
    return static_cast<unsigned char>(std::exchange(input, input.substr(1)).front());
  }

  firmware::TestOverSerial module_;
  bool handles_;
  std::string_view input_;
  std::string output_;
};

inline void serial_test_board(const Pieces& pieces, std::string& outcome) {
  Board board(firmware::DataType::raw_float);
  board.application = [&](const firmware::InputBuffer& input) {
    outcome.append(static_cast<const char*>(input.data), input.length * sizeof(float));
    return true;
  };
  std::string answers;
  for (const auto piece : pieces) answers += board.answer(piece);
  outcome += answers;
}

inline const std::map<std::string, Parser>& all() {
  static const std::map<std::string, Parser> parsers = {
      {"lines", lines},
      {"sdl_frames", sdl_frames},
      {"websocket", websocket},
      {"serial_test_board", serial_test_board},
      {"bson",
       [](auto& pieces, auto& outcome) { outcome = devices::sdl::to_bson(devices::sdl::parse_bson(whole(pieces))); }},
      {"json", [](auto& pieces, auto& outcome) { outcome = devices::to_json(devices::parse_json(whole(pieces))); }},
      {"wav", [](auto& pieces, auto& outcome) { outcome = devices::tos::wav_samples(whole(pieces)); }}};
  return parsers;
}

/// With reads of `next_size()` bytes each. Any exception but Malformed is a bug, and passes through.
inline std::string outcome_of(const Parser& parser, std::string_view bytes, const std::function<size_t()>& next_size) {
  Pieces pieces;
  for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) pieces.push_back(bytes.substr(0, next_size()));
  std::string outcome;
  try {
    parser(pieces, outcome);
  } catch (const devices::Malformed& error) {
    outcome += error.what();
  }
  return outcome;
}

/// A sound input for each, to mutate.
inline std::string sample_for(const std::string& name) {
  using namespace devices;
  const auto value = parse_json(R"({"mtu": 131072, "a": [1, "two", {"b": true}], "c": null})");
  if (name == "lines") return "\x1b[1;32mok\x1b[0m\r\n\x1b]0;title\a\xff\x1b(Bnext\nlogin: ";
  if (name == "serial_test_board") return "!TEST\n!DATA raw-float 12\nAACAPwAAIMA=\nAACAPw\n!FOO\n";
  if (name == "bson") return sdl::to_bson(value);
  if (name == "json") return to_json(value);
  if (name == "wav")
    return from_hex(
        "52494646 00000000 57415645 666d7420 10000000 0100 0100 803e0000 007d0000 0200 1000 64617461 02000000 0102");
  if (name == "sdl_frames") {
    const sdl::Frame frame{.message_id = 1, .payload = encode(sdl::Rpc{.json = to_json(value), .bulk = "bulk"})};
    return encode_message(frame, 20) + encode(frame) +
           encode(sdl::Frame{.version = 1, .type = sdl::FrameType::control});
  }
  auto client = WebSocket::client("localhost", "/");
  client.send("short");
  client.ping();
  client.send(std::string(200, 'x'));
  return client.take_output();
}

}  // namespace parsers
