#include "lab/probe.hpp"

#include <fmt/core.h>

#include <utility>
// Boost 1.74 needs <utility> first.
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>

namespace lab {

std::variant<std::string, Trouble> probe(const Address& address, const Credentials& credentials) {
  namespace asio = boost::asio;
  using asio::ip::tcp;
  const auto unreachable = [](const std::string& cause) { return Trouble{Trouble::Kind::unreachable, cause}; };
  asio::io_context io;
  boost::system::error_code cause;
  const auto candidates = tcp::resolver(io).resolve(address.host, std::to_string(address.port), cause);
  if (cause) return unreachable(fmt::format("its name cannot be looked up ({})", cause.message()));
  asio::ssl::context keys(asio::ssl::context::tls_client);
  keys.load_verify_file(credentials.authority, cause);
  if (!cause) keys.use_certificate_chain_file(credentials.certificate, cause);
  if (!cause) keys.use_private_key_file(credentials.key, asio::ssl::context::pem, cause);
  if (cause) return Trouble{Trouble::Kind::refused, "this computer's keys can no longer be read"};
  keys.set_verify_mode(asio::ssl::verify_peer);
  asio::ssl::stream<tcp::socket> stream(io, keys);

  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  const auto note = [&](const boost::system::error_code& error, auto&&... /*more*/) { cause = error; };
  const auto succeeds = [&] {
    cause = asio::error::timed_out;
    io.restart();
    io.run_until(deadline);
    return !cause;
  };
  asio::async_connect(stream.lowest_layer(), candidates,
                      [&](auto error, const tcp::endpoint& /*found*/) { note(error); });
  if (!succeeds()) {
    return unreachable(cause == asio::error::connection_refused
                           ? "no node is listening there"
                           : fmt::format("it cannot be reached ({})", cause.message()));
  }
  const auto host = stream.lowest_layer().remote_endpoint(cause).address().to_string();
  // A node refuses a certificate only after the handshake, in place of its first byte.
  char first = 0;
  stream.async_handshake(asio::ssl::stream_base::client, note);
  const bool shook_hands = succeeds();
  if (shook_hands) stream.async_read_some(asio::buffer(&first, 1), note);
  if (shook_hands && succeeds()) return host;
  if (cause.category() != asio::error::get_ssl_category()) return unreachable("it does not answer");
  const auto verdict = SSL_get_verify_result(stream.native_handle());
  const auto why = verdict != X509_V_OK
                       ? fmt::format("its certificate is not this lab's ({})", X509_verify_cert_error_string(verdict))
                   : shook_hands ? fmt::format("it does not accept this certificate ({})", cause.message())
                                 : "it is no node";
  return Trouble{
      Trouble::Kind::refused,
      fmt::format("the TLS handshake was refused: {}; both sides need keys from the same 'orchestrator certs'", why)};
}

}  // namespace lab
