#include "devices/sdl/app_side.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "devices/bytes.hpp"
#include "devices/sdl/bson.hpp"
#include "devices/sdl/names.hpp"

namespace devices::sdl {
namespace {

constexpr Seconds heartbeat_interval = 7;
constexpr size_t most_streams = 16;

Node control_params(const Frame& frame) {
  auto params = frame.version == 5 && !frame.payload.empty() ? parse_bson(frame.payload) : json_object();
  if (frame.version < 5 && frame.payload.size() == 4) {
    set_member(params, "hashId", json_number(static_cast<int32_t>(ByteReader(frame.payload, "").big_endian(4))));
  }
  set_member(params, "service", json_number(static_cast<int>(frame.service)));
  return params;
}

Message as_message(const Frame& frame, std::string session) {
  if (!frame.carries_rpc()) {
    return {.kind = Message::Kind::notification,
            .method = "Data",
            .session = std::move(session),
            .params = json_object({{"service", json_number(static_cast<int>(frame.service))},
                                   {"bytes", json_number(std::ssize(frame.payload))}})};
  }
  const auto rpc = parse_rpc(frame.payload);
  Message message{.kind = rpc.type == Rpc::Type::request        ? Message::Kind::request
                          : rpc.type == Rpc::Type::notification ? Message::Kind::notification
                                                                : Message::Kind::response,
                  .method = name_of(function_ids(), rpc.function_id),
                  .session = std::move(session)};
  if (rpc.type != Rpc::Type::notification) message.id = json_number(rpc.correlation_id);
  try {
    message.params = rpc.json.empty() ? json_object() : parse_json(rpc.json);
  } catch (const Malformed& error) {
    throw Malformed(fmt::format("in {}, {}", message.method, error.what()));
  }
  if (!rpc.bulk.empty() && message.params.is_map()) {
    set_member(message.params, "bulkBytes", json_number(std::ssize(rpc.bulk)));
    set_member(message.params, "bulkData", json_string(base64(rpc.bulk)));
  }
  return message;
}

}  // namespace

void AppSide::received(std::string_view bytes, Seconds now) {
  reader_.add(bytes);
  while (const auto frame = reader_.next_message()) {
    if (frame->type == FrameType::control) {
      take_control(*frame, now);
    } else {
      conversation_.deliver(as_message(*frame, name_of_session(frame->session)));
    }
  }
}

void AppSide::take_control(const Frame& frame, Seconds now) {
  auto params = control_params(frame);
  auto name = name_of_session(frame.session);
  if (frame.is(Control::heartbeat)) {
    Frame answer = frame;
    answer.info = static_cast<uint8_t>(Control::heartbeat_ack);
    conversation_.write(port, encode(answer));
  }
  const bool answers_start = frame.is(Control::start_ack) || frame.is(Control::start_nak);
  const bool answers_end = frame.is(Control::end_ack) || frame.is(Control::end_nak);
  const bool opening = asked_ && asked_->start && asked_->service == Service::rpc;
  if (asked_ && (asked_->start ? answers_start : answers_end) && frame.service == asked_->service &&
      (opening || name == asked_->session)) {
    name = asked_->session;
    take_answer(frame, params, now);
  }
  conversation_.deliver({.kind = Message::Kind::control,
                         .method = name_of(control_frames(), frame.info),
                         .session = name,
                         .params = std::move(params)});
}

void AppSide::take_answer(const Frame& frame, const Node& params, Seconds now) {
  const bool granted = frame.is(Control::start_ack) || frame.is(Control::end_ack);
  const auto& name = asked_->session;
  if (granted == asked_->refused) {
    conversation_.refuse(
        fmt::format("Core answered with {} {}", name_of(control_frames(), frame.info), params.to_string()));
  }
  if (granted && asked_->start && frame.service == Service::rpc) {
    open_session(frame, params, now);
  } else if (granted && asked_->start) {
    sessions_.at(name).services[frame.service] = agreed_payload(params, sessions_.at(name).largest);
  } else if (granted) {
    const bool whole = frame.service == Service::rpc;
    streams_.remove_if(
        [&](auto& stream) { return stream.session == name && (whole || stream.service == frame.service); });
    sessions_.at(name).services.erase(frame.service);
    if (whole) sessions_.erase(name);
  }
  asked_.reset();
}

void AppSide::open_session(const Frame& ack, const Node& params, Seconds now) {
  lost_sessions_.erase(asked_->session);
  const int version = std::min(ack.version, asked_->version);
  std::erase_if(sessions_,
                [&](auto& other) { return other.second.id == ack.session || other.first == asked_->session; });
  streams_.remove_if([&](auto& stream) { return !sessions_.contains(stream.session); });
  auto& session = sessions_[asked_->session] = {ack.session, version, agreed_payload(params, largest_payload(version)),
                                                json_integer(member(params, "hashId")).value_or(0)};
  // Later versions deprecate the heartbeat, and Core watches for one only once it has seen one.
  if (version == 3) session.next_heartbeat = now;
}

// The specification counts the header in `mtu` and Core does not, so send the less and accept the more.
size_t AppSide::agreed_payload(const Node& params, size_t otherwise) {
  const auto mtu = json_integer(member(params, "mtu"));
  if (!mtu) return otherwise;
  if (*mtu < 32 || *mtu > 16 << 20) throw Malformed(fmt::format("the mtu {} is not between 32 bytes and 16 MB", *mtu));
  reader_.allow_payload(largest_mtu_ = std::max<size_t>(largest_mtu_, *mtu));
  return *mtu - header_bytes;
}

void AppSide::perform(const AppService& command, Seconds now) {
  const bool opening = command.start && command.service == Service::rpc;
  Session unopened{.version = command.version};
  auto& session = opening ? unopened : session_named(command.session);
  auto params = command.params;
  const auto by_default = [&](const char* key, const Node& value) {
    if (params.find(key) == nullptr) set_member(params, key, value);
  };
  if (opening && session.version == 5) by_default("protocolVersion", json_string("5.4.0"));
  if (!command.start) by_default("hashId", json_number(session.hash));
  std::string payload;
  if (session.version == 5 && !params.entries.empty()) payload = to_bson(params);
  if (session.version < 5 && !command.start)
    payload = big_endian(json_integer(member(params, "hashId")).value_or(0), 4);
  const auto control = command.start ? Control::start : Control::end;
  send_control(session, command.service, control, std::move(payload), now);
  set_member(params, "service", json_number(static_cast<int>(command.service)));
  conversation_.note_sent({.kind = Message::Kind::control,
                           .method = name_of(control_frames(), static_cast<uint8_t>(control)),
                           .session = command.session,
                           .params = params});
  asked_ = command;
  answer_due_ = now + command.timeout;
}

void AppSide::perform(const AppRpc& command, int32_t correlation_id, Seconds now) {
  auto& session = session_named(command.session);
  if (session.version == 1) throw Refusal("version 1 has no RPC header; send its JSON with 'app_send'");
  auto rpc = command.rpc;
  rpc.correlation_id = correlation_id;
  send(session, {.version = session.version, .payload = encode(rpc)}, now);
  conversation_.note_sent({.kind = Message::Kind::request,
                           .method = name_of(function_ids(), rpc.function_id),
                           .id = json_number(correlation_id),
                           .session = command.session,
                           .params = parse_json(rpc.json)});
}

void AppSide::perform(const AppFrame& command, Seconds now) {
  Session unopened;
  auto& session = sessions_.contains(command.session) ? sessions_.at(command.session) : unopened;
  auto frame = command.frame;
  if (frame.version == 0) frame.version = session.version;
  conversation_.note_sent(
      {.line = {fmt::format("[{}] a frame of type {} on service {}, with {} bytes", command.session,
                            static_cast<int>(frame.type), static_cast<int>(frame.service), frame.payload.size())}});
  send(session, std::move(frame), now);
}

void AppSide::perform(const AppStream& command, Seconds now) {
  const auto& session = session_named(command.session);
  const auto stopped = streams_.remove_if(
      [&](auto& stream) { return stream.file == command.file && stream.session == command.session; });
  if (!command.data && stopped == 0) throw Refusal(fmt::format("{} is not being streamed", command.file));
  if (!command.data) return;
  if (!session.services.contains(command.service)) throw Refusal("the service is not started; use 'app_start' first");
  if (streams_.size() == most_streams) throw Refusal(fmt::format("more than {} streams at once", most_streams));
  streams_.push_back({command, std::min<size_t>(session.services.at(command.service), command.bytes_per_s) / 2, now});
}

void AppSide::disconnected() {
  if (!sessions_.empty()) lost_sessions_.clear();
  for (const auto& session : std::exchange(sessions_, {})) lost_sessions_.insert(session.first);
  reader_ = {};
  asked_.reset();
  streams_.clear();
}

void AppSide::tick(Seconds now) {
  if (asked_ && now >= answer_due_) {
    conversation_.refuse(fmt::format("Core did not answer within {}", common::format_duration(asked_->timeout)));
    asked_.reset();
  }
  std::vector<Message> ends;  // Delivered afterwards, since a reaction may start another stream.
  streams_.remove_if([&](Stream& stream) {
    auto& session = sessions_.at(stream.session);
    while (stream.sent_bytes < stream.data->size() && stream.due() <= now) {
      auto chunk = stream.data->substr(stream.sent_bytes, stream.frame_bytes);
      stream.sent_bytes += chunk.size();
      send(session, {.version = session.version, .service = stream.service, .payload = std::move(chunk)}, now);
    }
    if (stream.sent_bytes < stream.data->size()) return false;
    ends.push_back({.kind = Message::Kind::event,
                    .method = "stream_ended",
                    .session = stream.session,
                    .params = json_object({{"bytes", json_number(std::ssize(*stream.data))}})});
    return true;
  });
  for (auto& end : ends) conversation_.deliver(std::move(end));
  for (auto& [name, session] : sessions_) {
    if (now >= session.next_heartbeat) send_control(session, Service::control, Control::heartbeat, "", now);
  }
}

Seconds AppSide::next_deadline() const {
  Seconds next = asked_ ? answer_due_ : common::never;
  for (const auto& stream : streams_) next = std::min(next, stream.due());
  for (const auto& entry : sessions_) next = std::min(next, entry.second.next_heartbeat);
  return next;
}

void AppSide::send(Session& session, Frame frame, Seconds now) {
  frame.session = session.id;
  frame.message_id = session.id == 0 && frame.type == FrameType::control ? 0 : ++session.messages;
  const auto service = session.services.find(frame.service);
  conversation_.write(port,
                      encode_message(frame, service != session.services.end() ? service->second : session.largest));
  if (session.next_heartbeat != common::never) session.next_heartbeat = now + heartbeat_interval;
}

void AppSide::send_control(Session& session, Service service, Control control, std::string payload, Seconds now) {
  send(session,
       {session.version, false, FrameType::control, service, static_cast<uint8_t>(control), 0, 0, std::move(payload)},
       now);
}

AppSide::Session& AppSide::session_named(const std::string& name) {
  if (const auto found = sessions_.find(name); found != sessions_.end()) return found->second;
  if (lost_sessions_.contains(name)) throw StateLost(fmt::format("the session '{}' ended with its connection", name));
  throw Refusal(fmt::format("the session '{}' is not open; use 'app_start' first", name));
}

std::string AppSide::name_of_session(uint8_t id) const {
  const auto found =
      std::find_if(sessions_.begin(), sessions_.end(), [&](auto& entry) { return entry.second.id == id; });
  return found != sessions_.end() ? found->first : std::to_string(id);
}

}  // namespace devices::sdl
