#pragma once

#include <functional>
#include <map>
#include <set>

#include "devices/json.hpp"
#include "devices/sdl/frames.hpp"
#include "devices/websocket.hpp"
#include "twin/linked_device.hpp"

namespace twin {

/// A small stand-in for SDL Core, made from the specifications. It has never been compared with a real one.
/// sdl_core_apps.cpp is its side towards the apps, and sdl_core_hmi.cpp that towards the HMI.
class SdlCore : public LinkedDevice {
 public:
  SdlCore() : LinkedDevice(2, 0) {}

 private:
  using Node = language::Node;
  using Frame = devices::sdl::Frame;
  using Rpc = devices::sdl::Rpc;
  /// Gets the HMI's result code.
  using Answered = std::function<void(const std::string&)>;

  struct App {
    int version = 5;
    int64_t id = 0;    // Also its hash.
    std::string name;  // Empty until it has registered.
    bool navigates = false;
    bool active = false;
    uint32_t messages = 0;
    std::map<devices::sdl::Service, size_t> streamed_bytes;  // Of each started service.
    std::map<std::string, size_t> files;
  };
  struct Question {
    Seconds due = 0;
    Answered answered;
  };

  void connected(size_t port) override;
  void received(size_t port, std::string_view bytes) override;
  Seconds next_timer() const override;
  void run_timers() override;

  void take_frame(const Frame& frame);
  void open_session(const Frame& request);
  void start_service(const Frame& request);
  void end_service(const Frame& request);
  void answer_control(Frame request, devices::sdl::Control control, const Node& params = {});
  void take_rpc(uint8_t session, const Rpc& rpc);
  void register_app(uint8_t session, const Rpc& rpc, const Node& params);
  void unregister_app(App& app, bool unexpected);
  void respond(uint8_t session, const Rpc& request, const std::string& code, Node params = {});
  void send_rpc(uint8_t session, const Rpc& rpc);
  void tell_hmi_level(uint8_t session, const std::string& level);

  void take_hmi_message(const Node& message);
  Node answer_hmi_request(const std::string& method, const Node& params);
  void ask_hmi(const std::string& method, const Node& params, Answered answered = {});
  void notify_hmi(const std::string& method, const Node& params);
  void send_to_hmi(Node message);

  devices::sdl::FrameReader reader_;
  std::map<uint8_t, App> apps_;  // By session.
  int64_t last_app_id_ = 65536;
  bool deaf_to_apps_ = false;

  devices::WebSocket socket_ = devices::WebSocket::server();
  std::set<std::string> components_;
  std::set<std::string> subscriptions_;
  std::map<int64_t, Question> questions_;  // By id, and so the oldest first.
  int64_t last_question_ = 0;
  bool hmi_ready_ = false;
  bool deaf_to_hmi_ = false;
};

}  // namespace twin
