#include "devices/sdl/commands.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "devices/bytes.hpp"
#include "devices/sdl/names.hpp"
#include "language/yaml_reader.hpp"

namespace devices::sdl {
namespace {

using language::as_integer;
using language::DeviceStep;
using language::Mistake;

uint32_t named_number(const Node& node, const Names& names, const char* what, int most) {
  if (const auto found = names.find(node.text); found != names.end()) return found->second;
  if (json_integer(Node::scalar(node.text))) return as_integer(node, 0, most);
  std::vector<std::string> known;
  for (const auto& name : names) known.push_back(name.first);
  throw Mistake(node.where, fmt::format("there is no {} '{}'", what, node.text), common::suggest(node.text, known));
}

uint32_t function_id(const Node& node) {
  return named_number(node, function_ids(), "RPC", 0x0FFFFFFF);
}

class SdlStep {
 public:
  explicit SdlStep(const DeviceStep& step) : step_(step) {}

  Command service() const {
    AppService command{session(), service_or(Service::rpc), step_.name == "app_start", whole("version", 1, 5, 5),
                       params()};
    command.refused = flag("refused");
    command.timeout = read_timeout(step_, "timeout", command.timeout);
    return command;
  }

  Command request() const {
    Rpc rpc{.function_id = function_id(get("method")), .json = to_json(params())};
    if (has("file")) rpc.bulk = read_bytes(language::as_path(get("file")));
    return AppRpc{session(), std::move(rpc), into()};
  }

  Command raw_frame() const {
    Frame frame{whole("version", 1, 15, 0), flag("encrypted"), static_cast<FrameType>(whole("frame_type", 0, 7, 1)),
                service_or(Service::rpc), static_cast<uint8_t>(whole("frame_info", 0, 255, 0))};
    frame.payload = from_hex(get("bytes").text);
    if (has("method")) {
      const auto& payload = get("payload");
      frame.payload =
          encode(Rpc{static_cast<Rpc::Type>(whole("rpc_type", 0, 15, 0)), function_id(get("method")),
                     whole("id", INT32_MIN, INT32_MAX, 0),
                     payload.is_map() || payload.is_list() ? to_json(payload) : payload.text, frame.payload});
    } else if (has("payload") || has("id") || has("rpc_type")) {
      throw Mistake(step_.step->where, "payload, id and rpc_type describe an RPC, which needs a 'method'");
    }
    return AppFrame{session(), std::move(frame)};
  }

  Command stream() const {
    const auto file = language::as_path(get("file")).lexically_normal();
    AppStream command{session(), file};
    if (step_.name == "stop_stream") return command;
    command.data = std::make_shared<std::string>(read_bytes(file));
    command.service = service_or(command.service);
    command.bytes_per_s = whole("bandwidth", 2, 10'000'000, static_cast<int>(command.bytes_per_s));
    return command;
  }

  Command hmi_call() const {
    auto object = json_object({{"method", json_string(get("method").text)}});
    if (has("params")) set_member(object, "params", params());
    return HmiMessage{std::move(object), step_.name == "hmi_request", into()};
  }

  Command hmi_response() const {
    const auto code = json_number(has("code") ? named_number(get("code"), hmi_result_codes(), "result code", 1000) : 0);
    const auto& request = get("to");
    if (request.find("id") == nullptr || request.find("method") == nullptr) {
      throw Mistake(request.where, "'to' is the request, with its id and method", "write 'to: \"${message}\"'");
    }
    auto result = params();
    set_member(result, "method", member(request, "method"));
    if (has("error")) {
      if (!has("code")) throw Mistake(get("error").where, "an error needs a 'code', such as REJECTED");
      result = json_object({{"message", json_string(get("error").text)}, {"data", result}});
    }
    set_member(result, "code", code);
    return HmiMessage{json_object({{"id", member(request, "id")}, {has("error") ? "error" : "result", result}})};
  }

 private:
  bool has(const char* name) const { return step_.arguments.find(name) != nullptr; }
  const Node& get(const char* name) const { return member(step_.arguments, name); }
  bool flag(const char* name) const { return has(name) && language::as_flag(get(name)); }
  std::string session() const { return has("session") ? get("session").text : "app"; }
  std::string into() const { return step_.into.empty() ? "" : step_.into[0]; }

  int whole(const char* name, int least, int most, int otherwise) const {
    return has(name) ? as_integer(get(name), least, most) : otherwise;
  }

  Node params() const {
    if (has("params")) language::as_entries(get("params"));
    return has("params") ? get("params") : json_object();
  }

  Service service_or(Service otherwise) const {
    static const Names services = {{"control", 0}, {"rpc", 7}, {"audio", 10}, {"video", 11}, {"bulk", 15}};
    return has("service") ? static_cast<Service>(named_number(get("service"), services, "service", 255)) : otherwise;
  }

  const DeviceStep& step_;
};

}  // namespace

Command read_command(const DeviceStep& step) {
  const SdlStep reader(step);
  if (step.name == "app_start" || step.name == "app_stop") return reader.service();
  if (step.name == "app_request") return reader.request();
  if (step.name == "app_send") return reader.raw_frame();
  if (step.name == "start_stream" || step.name == "stop_stream") return reader.stream();
  return step.name == "hmi_respond" ? reader.hmi_response() : reader.hmi_call();
}

void check_method(const Node& method) {
  const bool of_hmi = method.text.find('.') != std::string::npos;
  if (!of_hmi && !control_frames().contains(method.text) && method.text != "Data") function_id(method);
}

}  // namespace devices::sdl
