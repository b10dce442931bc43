#include <fmt/core.h>

#include "devices/bytes.hpp"
#include "devices/sdl/app_side.hpp"

namespace devices {
namespace {

constexpr size_t hmi_port = 1;
constexpr size_t most_open_hmi_requests = 1000;

/// SDL Core, with both of its peers played from here: the apps, and the HMI.
class SdlDialect : public Dialect {
 public:
  explicit SdlDialect(Conversation& conversation) : conversation_(conversation), apps_(conversation) {}

  void received(size_t port, std::string_view bytes, Seconds now) override {
    if (port == hmi_port) return conversation_.deliver(read_hmi_message(bytes));
    apps_.received(bytes, now);
  }

  void perform(const Command& command, Seconds now) override {
    if (const auto* service = std::get_if<AppService>(&command)) apps_.perform(*service, now);
    if (const auto* frame = std::get_if<AppFrame>(&command)) apps_.perform(*frame, now);
    if (const auto* stream = std::get_if<AppStream>(&command)) apps_.perform(*stream, now);
    if (const auto* rpc = std::get_if<AppRpc>(&command)) apps_.perform(*rpc, next_id(rpc->into), now);
    if (const auto* message = std::get_if<HmiMessage>(&command)) send_as_hmi(*message);
    if (const auto* raw = std::get_if<Send>(&command)) {
      conversation_.note_sent({.line = {raw->is_text ? raw->bytes : fmt::format("({} bytes)", raw->bytes.size())}});
      conversation_.write(raw->is_text ? hmi_port : sdl::AppSide::port, raw->bytes);
    }
  }

  bool busy() const override { return apps_.busy(); }
  void abandon_action() override { apps_.abandon_action(); }
  void tick(Seconds now) override { apps_.tick(now); }
  Seconds next_deadline() const override { return apps_.next_deadline(); }

  void disconnected() override {
    apps_.disconnected();
    asked_.clear();
  }

 private:
  // Apps and the HMI share one count, so that an id alone selects a response.
  int32_t next_id(const std::string& variable) {
    last_id_ = last_id_ % INT32_MAX + 1;
    if (!variable.empty()) conversation_.capture(variable, json_number(last_id_));
    return last_id_;
  }

  void send_as_hmi(const HmiMessage& message) {
    auto object = json_object({{"jsonrpc", json_string("2.0")}});
    if (message.is_request) {
      set_member(object, "id", json_number(next_id(message.into)));
      if (asked_.size() == most_open_hmi_requests) asked_.erase(asked_.begin());
      asked_[last_id_] = member(message.object, "method").text;
    }
    object.entries.insert(object.entries.end(), message.object.entries.begin(), message.object.entries.end());
    conversation_.note_sent({.line = {object.to_string()}});
    conversation_.write(hmi_port, to_json(object));
  }

  Message read_hmi_message(std::string_view text) {
    const auto object = parse_json(text);
    Message message{.method = member(object, "method").text, .id = member(object, "id")};
    if (!message.method.empty()) {
      message.kind = message.id.is_scalar() ? Message::Kind::request : Message::Kind::notification;
      message.params = object.find("params") != nullptr ? member(object, "params") : json_object();
      return message;
    }
    const auto* result = object.find("result");
    const auto* error = object.find("error");
    if (result == nullptr && error == nullptr) throw Malformed("a JSON-RPC message has no method, result or error");
    message.kind = Message::Kind::response;
    message.params = result == nullptr  ? json_object({{"error", *error}})
                     : result->is_map() ? *result
                                        : json_object({{"result", *result}});
    const auto request = asked_.extract(json_integer(message.id).value_or(0));
    message.method = request ? request.mapped() : member(message.params, "method").text;
    return message;
  }

  Conversation& conversation_;
  sdl::AppSide apps_;
  std::map<int64_t, std::string> asked_;  // The methods of the HMI's open requests, which responses may not name.
  int32_t last_id_ = 0;
};

}  // namespace

std::unique_ptr<Dialect> make_sdl_dialect(const language::Device& /*setup*/, Conversation& conversation) {
  return std::make_unique<SdlDialect>(conversation);
}

}  // namespace devices
