#include "app/signals.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace app {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void catch_signals() {
  const auto note = [](int /*signal*/) { signalled = true; };
  std::signal(SIGINT, note);
  std::signal(SIGTERM, note);
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // As under nohup.
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::signal(ignored, SIG_IGN);
}

bool interrupted() {
  return signalled;
}

}  // namespace app
