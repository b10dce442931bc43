#pragma once

#include <list>
#include <map>
#include <optional>
#include <set>

#include "devices/dialect.hpp"

namespace devices::sdl {

/// Plays the phone: any number of app sessions on one connection to Core.
class AppSide {
 public:
  static constexpr size_t port = 0;

  explicit AppSide(Conversation& conversation) : conversation_(conversation) {}

  /// Throws Malformed.
  void received(std::string_view bytes, Seconds now);
  // These throw Refusal.
  void perform(const AppService& command, Seconds now);
  void perform(const AppRpc& command, int32_t correlation_id, Seconds now);
  void perform(const AppFrame& command, Seconds now);
  void perform(const AppStream& command, Seconds now);

  bool busy() const { return asked_.has_value(); }
  void abandon_action() { asked_.reset(); }
  void disconnected();
  void tick(Seconds now);
  Seconds next_deadline() const;

 private:
  struct Session {
    uint8_t id = 0;
    int version = 5;
    size_t largest = largest_payload(1);
    int64_t hash = 0;
    uint32_t messages = 0;
    Seconds next_heartbeat = common::never;
    std::map<Service, size_t> services;  // Those started, each with its largest payload.
  };
  struct Stream : AppStream {
    size_t frame_bytes = 0;
    Seconds began = 0;
    size_t sent_bytes = 0;

    /// When the next frame keeps the average rate within the limit.
    Seconds due() const { return began + std::min(sent_bytes + frame_bytes, data->size()) / bytes_per_s; }
  };

  Session& session_named(const std::string& name);
  std::string name_of_session(uint8_t id) const;
  void send(Session& session, Frame frame, Seconds now);
  void send_control(Session& session, Service service, Control control, std::string payload, Seconds now);
  void take_control(const Frame& frame, Seconds now);
  void take_answer(const Frame& frame, const Node& params, Seconds now);
  void open_session(const Frame& ack, const Node& params, Seconds now);
  size_t agreed_payload(const Node& params, size_t otherwise);

  Conversation& conversation_;
  FrameReader reader_;
  std::map<std::string, Session> sessions_;
  std::set<std::string> lost_sessions_;  // Those that the last lost connection took with it.
  std::optional<AppService> asked_;
  Seconds answer_due_ = 0;
  std::list<Stream> streams_;
  size_t largest_mtu_ = 0;
};

}  // namespace devices::sdl
