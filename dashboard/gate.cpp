#include "dashboard/gate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>

#include "common/text.hpp"

namespace dashboard {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const auto digits = text.substr(at + 1, 2);
      const auto* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
      if (end - digits.data() != 2 || byte == 0) throw Refusal(http_status::bad_request, "the address is malformed");
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

// The port is not compared, since a tunnel changes it.
std::string host_without_port(const std::string& host) {
  if (host.starts_with('[')) return host.substr(1, host.find(']') - 1);
  return host.substr(0, host.find(':'));
}

std::string token_in_query(std::string_view query) {
  const auto fields = "&" + std::string(query) + "&";
  const std::string_view name = "&token=";
  const auto at = fields.find(name);
  if (at == std::string::npos) return "";
  return fields.substr(at + name.size(), fields.find('&', at + 1) - at - name.size());
}

}  // namespace

std::string Gate::admit(const Request& request) const {
  check_host_and_origin(request);
  const std::string_view target = request.target;
  const auto mark = std::min(target.find('?'), target.size());
  auto path = target.substr(0, mark);
  std::string given = token_in_query(target.substr(std::min(mark + 1, target.size())));
  if (const std::string_view bearer = "Bearer "; request.authorization.starts_with(bearer))
    given = request.authorization.substr(bearer.size());
  if (const std::string_view prefix = "/t/"; path.starts_with(prefix)) {
    const auto end = std::min(path.find('/', prefix.size()), path.size());
    given = path.substr(prefix.size(), end - prefix.size());
    path = end == path.size() ? "/" : path.substr(end);
  }
  if (!is_token(given))
    throw Refusal(http_status::unauthorized,
                  "the token is missing or wrong; open the address that the command printed");
  return percent_decoded(path);
}

void Gate::check_host_and_origin(const Request& request) const {
  // Another site can point a name of its own at this address.
  const auto host = common::fold(host_without_port(request.host));
  const bool known = host == "localhost" || host == "127.0.0.1" || host == "::1" || host == request.local_address ||
                     "::ffff:" + host == request.local_address ||
                     std::ranges::any_of(hosts_, [&](auto& name) { return common::fold(name) == host; });
  if (host.empty() || !known)
    throw Refusal(http_status::forbidden, "this is not a name of the dashboard's; add it with --allow-host");
  if (request.origin && request.origin != "http://" + request.host && request.origin != "https://" + request.host)
    throw Refusal(http_status::forbidden, "the request comes from another site");
}

// Takes as long wherever the first difference is.
bool Gate::is_token(std::string_view given) const {
  if (given.size() != token_.size()) return false;
  volatile int difference = 0;
  for (size_t i = 0; i < given.size(); ++i) difference = difference | (given[i] ^ token_[i]);
  return difference == 0;
}

std::string new_token() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw std::system_error(errno, std::generic_category(), "no token");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace dashboard
