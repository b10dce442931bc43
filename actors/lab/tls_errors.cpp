#include <dlfcn.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

// OpenSSL keeps errors in a queue for each thread, which must be empty before a read or a write. CAF 0.17 never empties
// it, and serves all connections on one thread: any peer that failed or hung up would take a healthy one with it. These
// stand in front of OpenSSL's own.

extern "C" int SSL_read(SSL* ssl, void* buf, int num) {
  static const auto read = reinterpret_cast<decltype(&SSL_read)>(dlsym(RTLD_NEXT, "SSL_read"));
  ERR_clear_error();
  return read(ssl, buf, num);
}

extern "C" int SSL_write(SSL* ssl, const void* buf, int num) {
  static const auto write = reinterpret_cast<decltype(&SSL_write)>(dlsym(RTLD_NEXT, "SSL_write"));
  ERR_clear_error();
  return write(ssl, buf, num);
}
