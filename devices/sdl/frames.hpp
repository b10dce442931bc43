#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

// What a SmartDeviceLink app and Core send each other, in protocol versions 1 to 5.
namespace devices::sdl {

enum class FrameType : uint8_t { control, single, first, consecutive };
enum class Service : uint8_t { control = 0, rpc = 7, audio = 10, video = 11, bulk = 15 };
enum class Control : uint8_t { heartbeat, start, start_ack, start_nak, end, end_ack, end_nak, heartbeat_ack = 255 };

struct Frame {
  int version = 5;
  bool encrypted = false;
  FrameType type = FrameType::single;
  Service service = Service::rpc;
  uint8_t info = 0;
  uint8_t session = 0;
  uint32_t message_id = 0;  // Version 1 has none.
  std::string payload;

  bool is(Control control) const { return type == FrameType::control && info == static_cast<uint8_t>(control); }
  bool carries_rpc() const {
    return type == FrameType::single && version > 1 && !encrypted &&
           (service == Service::rpc || service == Service::bulk);
  }
  bool operator==(const Frame&) const = default;
};

inline constexpr size_t header_bytes = 12;
inline constexpr size_t largest_payload(int version) {
  return version < 3 ? 1488 : 131072;
}

std::string encode(const Frame& frame);
/// One frame if the payload is within `largest`, or else a first frame and consecutive ones.
std::string encode_message(const Frame& message, size_t largest);

class FrameReader {
 public:
  void add(std::string_view bytes);
  /// Throws Malformed, after which the stream cannot be followed.
  std::optional<Frame> next_frame();
  /// The same, with a multi-frame message put together as one single frame.
  std::optional<Frame> next_message();
  /// For a version 5 `mtu` above the usual limit.
  void allow_payload(size_t bytes) { allowed_payload_ = bytes; }

 private:
  struct Assembly {
    Frame message;
    uint64_t total_bytes = 0;
    uint64_t total_frames = 0;
    uint64_t frames = 0;
  };

  void begin_assembly(Frame first);
  std::optional<Frame> continue_assembly(const Frame& frame);

  std::string input_;
  size_t used_ = 0;
  size_t allowed_payload_ = 0;
  std::map<std::pair<uint8_t, uint32_t>, Assembly> assemblies_;  // By session and message id.
};

struct Rpc {
  enum class Type : uint8_t { request, response, notification, error_response };

  Type type = Type::request;
  uint32_t function_id = 0;
  int32_t correlation_id = 0;
  std::string json;
  std::string bulk;
};

std::string encode(const Rpc& rpc);
/// Throws Malformed.
Rpc parse_rpc(std::string_view payload);

}  // namespace devices::sdl
