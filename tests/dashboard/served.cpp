#include "tests/dashboard/served.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "common/regex.hpp"
#include "tests/protocols/loopback.hpp"

namespace {

std::vector<std::string> on_a_free_port(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--listen", "127.0.0.1:0"});
  return arguments;
}

}  // namespace

Reply send_bytes(int port, const std::string& bytes) {
  constexpr int patience_ms = 300'000;
  const Descriptor link(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(link.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 || !link.write(bytes) ||
      !link.readable(patience_ms)) {
    throw std::runtime_error(fmt::format("no answer on port {}", port));
  }
  Reply reply;
  while (!reply.head.ends_with("\r\n\r\n")) {
    const auto byte = link.read(1);
    if (byte.empty()) throw std::runtime_error("the answer broke off: " + reply.head);
    reply.head += byte;
  }
  static const common::Regex length(R"((?i)^content-length: *(\d+))");
  reply.status = std::stoi(reply.head.substr(reply.head.find(' ')));
  reply.body = link.read(std::stoul(length.search(reply.head).value().groups[1]));
  return reply;
}

Reply ask(int port, const std::string& method, const std::string& target, Headers headers, const std::string& body) {
  headers.insert({{"Host", fmt::format("127.0.0.1:{}", port)}, {"Content-Length", std::to_string(body.size())}});
  auto text = fmt::format("{} {} HTTP/1.1\r\n", method, target);
  for (const auto& [name, value] : headers) text += fmt::format("{}: {}\r\n", name, value);
  return send_bytes(port, text + "\r\n" + body);
}

Served::Served(const Lab& lab, std::vector<std::string> arguments, const std::vector<std::string>& environment)
    : program(lab, on_a_free_port(std::move(arguments)), environment) {
  if (!program.wait_for_output("token=")) FAIL(program.wait().errors);
  const auto found = common::Regex(R"(http://127\.0\.0\.1:(\d+)/\?token=(\S+))").search(program.output()).value();
  url = found.groups[0];
  port = std::stoi(found.groups[1]);
  token = found.groups[2];
}

Reply Served::get(const std::string& path) const {
  return ask(port, "GET", "/t/" + token + path);
}

Reply Served::post(const std::string& command, const nlohmann::json& values) const {
  return ask(port, "POST", "/api/" + command, {{"Authorization", "Bearer " + token}}, values.dump());
}

void Served::order(const std::string& command, const nlohmann::json& values) const {
  const auto reply = post(command, values);
  CAPTURE(command, values, reply.body);
  REQUIRE(reply.status == 200);
}

nlohmann::json Served::await(const std::function<bool(const nlohmann::json&)>& wanted) const {
  nlohmann::json last;
  if (!support::eventually([&] { return wanted(last = state()); }, std::chrono::milliseconds(40))) FAIL(last.dump());
  return last;
}

nlohmann::json Served::await_state(const std::string& name) const {
  return await([&](const nlohmann::json& state) { return state["state"] == name; });
}

nlohmann::json Served::await_line(const std::string& text) const {
  return await([&](const nlohmann::json& state) {
    const auto& lines = state["lines"];
    const bool offered = text.empty() || std::any_of(lines.begin(), lines.end(), [&](auto& line) {
                           return std::string(line["text"]).starts_with(text);
                         });
    // Once the twin's clock stands still, nothing more will come.
    if (!state["problem"].get<std::string>().empty() || (state["clock_held"] && !offered))
      FAIL(text << ": " << state["problem"] << lines.dump(1));
    return state["ready"] && !state["busy"] && offered;
  });
}
