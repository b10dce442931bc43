#include <algorithm>

#include "devices/bytes.hpp"
#include "devices/sdl/bson.hpp"
#include "devices/sdl/names.hpp"
#include "twin/sdl_core.hpp"

namespace twin {

using devices::json_flag;
using devices::json_number;
using devices::json_object;
using devices::json_string;
using devices::member;
using devices::sdl::Control;
using devices::sdl::Service;

void SdlCore::take_frame(const Frame& frame) {
  if (frame.is(Control::start) && frame.service == Service::rpc) return open_session(frame);
  if (!apps_.contains(frame.session)) return;
  if (frame.is(Control::heartbeat)) return answer_control(frame, Control::heartbeat_ack);
  if (frame.is(Control::start)) return start_service(frame);
  if (frame.is(Control::end)) return end_service(frame);
  if (frame.carries_rpc()) return take_rpc(frame.session, devices::sdl::parse_rpc(frame.payload));
  auto& streams = apps_.at(frame.session).streamed_bytes;
  if (frame.type != devices::sdl::FrameType::single || !streams.contains(frame.service)) return;
  if (streams.at(frame.service) == 0) {
    notify_hmi(frame.service == Service::video ? "Navigation.OnVideoDataStreaming" : "Navigation.OnAudioDataStreaming",
               json_object({{"available", json_flag(true)}}));
  }
  streams.at(frame.service) += frame.payload.size();
}

void SdlCore::open_session(const Frame& request) {
  const auto asked = request.payload.empty() ? Node{} : devices::sdl::parse_bson(request.payload);
  const auto& wanted = member(asked, "protocolVersion");
  Frame answer = request;
  answer.version = wanted.is_scalar() ? 5 : 4;
  if (apps_.size() == 255 || (wanted.is_scalar() && !wanted.text.starts_with("5."))) {
    return answer_control(answer, Control::start_nak,
                          json_object({{"rejectedParams", devices::json_array({json_string("protocolVersion")})}}));
  }
  for (answer.session = 1; apps_.contains(answer.session);) ++answer.session;
  apps_[answer.session] = {wanted.is_scalar() ? 5 : std::min(4, request.version), ++last_app_id_};
  answer_control(answer, Control::start_ack,
                 json_object({{"protocolVersion", json_string("5.4.0")},
                              {"hashId", json_number(last_app_id_)},
                              {"mtu", json_number(devices::sdl::largest_payload(5))}}));
}

void SdlCore::start_service(const Frame& request) {
  const auto& app = apps_.at(request.session);
  const bool media = request.service == Service::video || request.service == Service::audio;
  if (!media || !app.navigates || !app.active || app.streamed_bytes.contains(request.service)) {
    return answer_control(request, Control::start_nak, json_object({{"reason", json_string("not allowed")}}));
  }
  apps_.at(request.session).streamed_bytes[request.service] = 0;
  answer_control(request, Control::start_ack);
  ask_hmi(request.service == Service::video ? "Navigation.StartStream" : "Navigation.StartAudioStream",
          json_object({{"appID", json_number(app.id)}}));
}

void SdlCore::end_service(const Frame& request) {
  auto& app = apps_.at(request.session);
  if (request.service != Service::rpc) {
    const auto stream = app.streamed_bytes.extract(request.service);
    if (!stream) return answer_control(request, Control::end_nak);
    // A real Core does not tell; here it lets a test see that every byte came.
    return answer_control(request, Control::end_ack, json_object({{"bytes", json_number(stream.mapped())}}));
  }
  const auto hash = request.version == 5
                        ? devices::json_integer(member(devices::sdl::parse_bson(request.payload), "hashId"))
                        : static_cast<int64_t>(devices::ByteReader(request.payload, "a hash").big_endian(4));
  if (hash != app.id) {
    return answer_control(request, Control::end_nak,
                          json_object({{"rejectedParams", devices::json_array({json_string("hashId")})}}));
  }
  unregister_app(app, true);
  apps_.erase(request.session);
  answer_control(request, Control::end_ack);
}

void SdlCore::answer_control(Frame request, Control control, const Node& params) {
  request.info = static_cast<uint8_t>(control);
  request.payload = request.version == 5 && params.is_map() ? devices::sdl::to_bson(params) : "";
  if (const auto hash = devices::json_integer(member(params, "hashId")); hash && request.version < 5) {
    request.payload = devices::big_endian(*hash, 4);
  }
  emit(0, encode(request));
}

void SdlCore::take_rpc(uint8_t session, const Rpc& rpc) {
  static const std::map<std::string, std::string> for_the_hmi = {
      {"Alert", "UI.Alert"}, {"Show", "UI.Show"}, {"Speak", "TTS.Speak"}, {"AddCommand", "UI.AddCommand"}};
  if (rpc.type != Rpc::Type::request) return;
  auto& app = apps_.at(session);
  const auto method = devices::sdl::name_of(devices::sdl::function_ids(), rpc.function_id);
  Node params;
  try {
    params = devices::parse_json(rpc.json);
  } catch (const devices::Malformed&) {
    params = {};
  }
  if (rpc.correlation_id < 0) return respond(session, rpc, "INVALID_ID");
  if (!params.is_map()) return respond(session, rpc, "INVALID_DATA");
  if (method == "RegisterAppInterface") return register_app(session, rpc, params);
  if (app.name.empty()) return respond(session, rpc, "APPLICATION_NOT_REGISTERED");
  if (for_the_hmi.contains(method)) {
    if (!app.active) return respond(session, rpc, "DISALLOWED");
    devices::set_member(params, "appID", json_number(app.id));
    const Rpc request{rpc.type, rpc.function_id, rpc.correlation_id};
    return ask_hmi(for_the_hmi.at(method), params, [=, this](auto& code) { respond(session, request, code); });
  }
  auto result = json_object();
  if (method == "UnregisterAppInterface") {
    unregister_app(app, false);
  } else if (method == "PutFile") {
    if (!member(params, "syncFileName").is_scalar() || rpc.bulk.empty()) return respond(session, rpc, "INVALID_DATA");
    app.files[member(params, "syncFileName").text] = rpc.bulk.size();
    int64_t space = 100'000'000;
    for (const auto& file : app.files) space -= static_cast<int64_t>(file.second);
    devices::set_member(result, "spaceAvailable", json_number(space));
  } else if (method == "ListFiles") {
    auto names = devices::json_array({});
    for (const auto& file : app.files) names.items.push_back(json_string(file.first));
    devices::set_member(result, "filenames", names);
  } else {
    return respond(session, rpc, "UNSUPPORTED_REQUEST");
  }
  respond(session, rpc, "SUCCESS", result);
}

void SdlCore::register_app(uint8_t session, const Rpc& rpc, const Node& params) {
  auto& app = apps_.at(session);
  const auto& name = member(params, "appName").text;
  if (!hmi_ready_) return respond(session, rpc, "GENERIC_ERROR");
  if (name.empty()) return respond(session, rpc, "INVALID_DATA");
  if (!app.name.empty()) return respond(session, rpc, "APPLICATION_REGISTERED_ALREADY");
  if (std::any_of(apps_.begin(), apps_.end(), [&](auto& other) { return other.second.name == name; })) {
    return respond(session, rpc, "DUPLICATE_NAME");
  }
  app.name = name;
  for (const auto& type : member(params, "appHMIType").items) {
    app.navigates = app.navigates || type.text == "NAVIGATION" || type.text == "PROJECTION";
  }
  const auto describe = [](const App& each) {
    return json_object({{"appName", json_string(each.name)}, {"appID", json_number(each.id)}});
  };
  notify_hmi("BasicCommunication.OnAppRegistered", json_object({{"application", describe(app)}}));
  auto all = devices::json_array({});
  for (const auto& other : apps_) {
    if (!other.second.name.empty()) all.items.push_back(describe(other.second));
  }
  ask_hmi("BasicCommunication.UpdateAppList", json_object({{"applications", all}}));
  respond(session, rpc, "SUCCESS");
  tell_hmi_level(session, "NONE");
}

void SdlCore::unregister_app(App& app, bool unexpected) {
  if (std::exchange(app.name, "").empty()) return;
  app.active = false;
  notify_hmi("BasicCommunication.OnAppUnregistered",
             json_object({{"appID", json_number(app.id)}, {"unexpectedDisconnect", json_flag(unexpected)}}));
}

void SdlCore::respond(uint8_t session, const Rpc& request, const std::string& code, Node params) {
  devices::set_member(params, "success", json_flag(code == "SUCCESS" || code == "WARNINGS"));
  devices::set_member(params, "resultCode", json_string(code));
  send_rpc(session, {Rpc::Type::response, request.function_id, request.correlation_id, devices::to_json(params)});
}

void SdlCore::tell_hmi_level(uint8_t session, const std::string& level) {
  const auto params = json_object({{"hmiLevel", json_string(level)}, {"systemContext", json_string("MAIN")}});
  send_rpc(session,
           {Rpc::Type::notification, devices::sdl::function_ids().at("OnHMIStatus"), 0, devices::to_json(params)});
}

void SdlCore::send_rpc(uint8_t session, const Rpc& rpc) {
  if (!apps_.contains(session)) return;
  auto& app = apps_.at(session);
  const Frame frame{.version = app.version, .session = session, .message_id = ++app.messages, .payload = encode(rpc)};
  emit(0, encode_message(frame, devices::sdl::largest_payload(app.version)));
}

}  // namespace twin
