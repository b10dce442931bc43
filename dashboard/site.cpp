#include "dashboard/site.hpp"

#include <fmt/core.h>

#include <thread>

#include "common/files.hpp"
#include "common/resources.hpp"
#include "common/text.hpp"
#include "language/diagnostics.hpp"

namespace dashboard {
namespace {

constexpr uintmax_t largest_file_megabytes = 256;
constexpr std::string_view command_prefix = "/api/";
constexpr auto content_policy =
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; form-action 'none'; "
    "base-uri 'self'; frame-ancestors 'none'";

std::vector<std::string> names_of_host(const Address& address) {
  auto names = address.other_names;
  names.push_back(address.host);
  return names;
}

Response refusal_response(int status, const std::string& cause) {
  return {status, "text/plain; charset=utf-8", common::printable(cause) + "\n"};
}

}  // namespace

Response json_response(const Json& value) {
  return {.type = "application/json", .body = reports::json_text(value)};
}

Response file_response(const std::filesystem::path& file) {
  static const std::map<std::string, std::string> types = {{".html", "text/html; charset=utf-8"},
                                                           {".css", "text/css; charset=utf-8"},
                                                           {".js", "text/javascript; charset=utf-8"},
                                                           {".json", "application/json"},
                                                           {".xml", "text/plain; charset=utf-8"},
                                                           {".jpg", "image/jpeg"},
                                                           {".png", "image/png"}};
  const auto type = types.find(file.extension());
  if (std::error_code absent; type == types.end() || !is_regular_file(file, absent))
    throw Refusal(http_status::not_found, "there is no such file");
  return {.type = type->second, .body = common::read_file(file, largest_file_megabytes)};
}

Site::Site(const Address& address, Routes routes)
    : host_(address.host), gate_(address.token, names_of_host(address)), routes_(std::move(routes)) {
  try {
    server_.emplace(address.host, address.port, [this](const Request& request) { return answer(request); });
  } catch (const std::runtime_error& error) {
    throw language::InputError(fmt::format("cannot listen on {}:{}: {}; choose another address with --listen",
                                           address.host, address.port, error.what()));
  }
}

std::string Site::url() const {
  const auto host = host_ == "0.0.0.0" || host_ == "::" ? "localhost" : host_;
  return fmt::format("http://{}:{}/?token={}", host.find(':') != std::string::npos ? "[" + host + "]" : host,
                     server_->port(), gate_.token());
}

void Site::linger() const {
  constexpr std::chrono::milliseconds a_few_polls{1200};
  if (std::chrono::steady_clock::now() < last_asked_.load() + a_few_polls) std::this_thread::sleep_for(a_few_polls);
}

Response Site::answer(const Request& request) {
  Response response;
  try {
    const auto path = gate_.admit(request);
    last_asked_ = std::chrono::steady_clock::now();
    if (request.method != "GET" && request.method != "POST")
      throw Refusal(http_status::wrong_method, "only GET and POST are answered");
    response = request.method == "GET" ? get(path) : command(path, request.body);
  } catch (const Refusal& refusal) {
    response = refusal_response(refusal.status, refusal.what());
  } catch (const Json::exception&) {
    response = refusal_response(http_status::bad_request, "the command's JSON is malformed, or lacks a value");
  } catch (const std::exception& error) {
    response = refusal_response(http_status::server_error, error.what());
  }
  response.headers.insert({{"Content-Security-Policy", content_policy},
                           {"Cache-Control", "no-store"},
                           {"Referrer-Policy", "same-origin"},
                           {"X-Content-Type-Options", "nosniff"},
                           {"X-Frame-Options", "DENY"}});
  return response;
}

Response Site::get(const std::string& path) const {
  if (path == "/") {
    auto page = file_response(common::resource_path("dashboard/pages") / routes_.page);
    const std::string_view place = "{base}";
    page.body.replace(page.body.find(place), place.size(), gate_.base());
    return page;
  }
  // The dashboard looks like the reports, and shares their style and helpers.
  for (const auto& [prefix, folder] : {std::pair{"/pages/", "dashboard/pages"}, {"/shared/", "reports/pages"}}) {
    if (path.starts_with(prefix))
      return file_response(common::resource_path(folder) / std::filesystem::path(path).filename());
  }
  for (const auto& [route, handler] : routes_.get) {
    if (route.ends_with('/') ? path.starts_with(route) : path == route) return handler(path.substr(route.size()));
  }
  if (path.starts_with(command_prefix) && routes_.commands.contains(path.substr(command_prefix.size())))
    throw Refusal(http_status::wrong_method, "a command must be a POST");
  throw Refusal(http_status::not_found, "there is no such page");
}

Response Site::command(const std::string& path, const std::string& body) const {
  const auto found = routes_.commands.find(path.starts_with(command_prefix) ? path.substr(command_prefix.size()) : "");
  if (found == routes_.commands.end()) throw Refusal(http_status::not_found, "there is no such command");
  constexpr int deepest_nesting = 8;
  const auto arguments = Json::parse(body.empty() ? "{}" : body, [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest_nesting) throw Refusal(http_status::bad_request, "the command's JSON is nested too deeply");
    return true;
  });
  found->second(arguments);
  return json_response(Json::object());
}

}  // namespace dashboard
