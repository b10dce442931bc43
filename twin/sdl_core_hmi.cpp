#include <algorithm>

#include "devices/bytes.hpp"
#include "devices/sdl/names.hpp"
#include "twin/sdl_core.hpp"

namespace twin {

using devices::json_number;
using devices::json_object;
using devices::json_string;
using devices::member;

std::unique_ptr<LinkedDevice> make_sdl_core() {
  return std::make_unique<SdlCore>();
}

void SdlCore::connected(size_t port) {
  questions_.clear();
  if (port == 0) {
    reader_ = {};
    apps_.clear();
    deaf_to_apps_ = false;
    return;
  }
  socket_ = devices::WebSocket::server();
  components_.clear();
  subscriptions_.clear();
  hmi_ready_ = deaf_to_hmi_ = false;
}

// After something malformed it stops reading that connection.
void SdlCore::received(size_t port, std::string_view bytes) {
  auto& deaf = port == 0 ? deaf_to_apps_ : deaf_to_hmi_;
  if (deaf) return;
  try {
    if (port == 0) {
      reader_.add(bytes);
      while (const auto frame = reader_.next_message()) take_frame(*frame);
    } else {
      for (const auto& text : socket_.read(bytes)) take_hmi_message(devices::parse_json(text));
      emit(1, socket_.take_output());
    }
  } catch (const devices::Malformed&) {
    deaf = true;
  }
}

Seconds SdlCore::next_timer() const {
  return questions_.empty() ? common::never : questions_.begin()->second.due;
}

void SdlCore::run_timers() {
  while (next_timer() <= now()) questions_.extract(questions_.begin()).mapped().answered("GENERIC_ERROR");
}

void SdlCore::take_hmi_message(const Node& message) {
  const auto& method = member(message, "method").text;
  const auto& id = member(message, "id");
  if (method.empty()) {
    const auto question = questions_.extract(devices::json_integer(id).value_or(0));
    const auto code =
        devices::json_integer(member(member(message, message.find("error") != nullptr ? "error" : "result"), "code"));
    if (question)
      question.mapped().answered(code ? devices::sdl::name_of(devices::sdl::hmi_result_codes(), *code)
                                      : "GENERIC_ERROR");
  } else if (id.is_scalar()) {
    auto answer = answer_hmi_request(method, member(message, "params"));
    devices::set_member(answer, "id", id);
    send_to_hmi(std::move(answer));
  } else if (method == "BasicCommunication.OnReady") {
    hmi_ready_ = true;
    for (const char* part : {"VR", "TTS", "UI", "Navigation", "VehicleInfo", "RC"}) {
      ask_hmi(std::string(part) + ".IsReady", {});
    }
    for (const char* question : {"BasicCommunication.MixingAudioSupported", "UI.GetLanguage", "UI.GetCapabilities"}) {
      ask_hmi(question, {});
    }
  }
}

language::Node SdlCore::answer_hmi_request(const std::string& method, const Node& params) {
  const auto result = [](const Node& value) { return json_object({{"result", value}}); };
  const auto error = [&](int code, const char* text) {
    return json_object({{"error", json_object({{"code", json_number(code)},
                                               {"message", json_string(text)},
                                               {"data", json_object({{"method", json_string(method)}})}})}});
  };
  const auto& component = member(params, "componentName").text;
  const auto& property = member(params, "propertyName").text;
  if (method == "MB.registerComponent" && !component.empty()) {
    if (!components_.insert(component).second) return error(-32000, "it is registered already");
    return result(json_number(1000 * std::ssize(components_)));
  }
  if (method == "MB.subscribeTo" && !property.empty()) {
    return subscriptions_.insert(property).second ? result(json_string("OK"))
                                                  : error(-32000, "it is subscribed already");
  }
  if ((method == "MB.unsubscribeFrom" && subscriptions_.erase(property) > 0) ||
      (method == "MB.unregisterComponent" && components_.erase(component) > 0)) {
    return result(json_string("OK"));
  }
  if (method != "SDL.ActivateApp") return error(-32600, "invalid request");
  const auto chosen = std::find_if(apps_.begin(), apps_.end(), [&](auto& app) {
    return !app.second.name.empty() && devices::json_integer(member(params, "appID")) == app.second.id;
  });
  if (chosen == apps_.end()) return error(15, "there is no such app");
  for (auto& [session, app] : apps_) {
    const bool active = session == chosen->first;
    if (std::exchange(app.active, active) != active) tell_hmi_level(session, active ? "FULL" : "BACKGROUND");
  }
  return result(json_object({{"method", json_string(method)}, {"code", json_number(0)}}));
}

void SdlCore::ask_hmi(const std::string& method, const Node& params, Answered answered) {
  constexpr Seconds patience = 11;
  auto message = json_object({{"id", json_number(++last_question_)}, {"method", json_string(method)}});
  if (params.is_map()) devices::set_member(message, "params", params);
  if (answered) questions_[last_question_] = {now() + patience, std::move(answered)};
  if (components_.contains(method.substr(0, method.find('.')))) send_to_hmi(std::move(message));
}

void SdlCore::notify_hmi(const std::string& method, const Node& params) {
  if (subscriptions_.contains(method)) send_to_hmi(json_object({{"method", json_string(method)}, {"params", params}}));
}

void SdlCore::send_to_hmi(Node message) {
  devices::set_member(message, "jsonrpc", json_string("2.0"));
  socket_.send(devices::to_json(message) + "\n");
  emit(1, socket_.take_output());
}

}  // namespace twin
