#include "app/notifier.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <vector>

namespace app {
namespace {

constexpr size_t most_queued_messages = 100;
constexpr auto time_to_finish_queue = std::chrono::seconds(30);

}  // namespace

Notifier::Notifier(std::string target) : target_(std::move(target)) {
  if (!target_.empty()) thread_ = std::thread([this] { work(); });
}

Notifier::~Notifier() {
  if (!thread_.joinable()) return;
  {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, time_to_finish_queue, [&] { return queue_.empty(); });
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Notifier::notify(std::string json) {
  const std::lock_guard lock(mutex_);
  if (thread_.joinable() && queue_.size() < most_queued_messages) queue_.push_back(std::move(json));
  changed_.notify_all();
}

void Notifier::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || !queue_.empty(); });
    if (closing_) return;
    const auto json = std::move(queue_.front());
    queue_.pop_front();
    changed_.notify_all();
    lock.unlock();
    deliver(json);
  }
}

// The message never becomes part of a command line, so nothing in it can be run.
void Notifier::deliver(const std::string& json) const {
  std::vector<const char*> arguments = {"timeout", "--kill-after=2", "30", "sh", "-c", target_.c_str()};
  if (target_.starts_with("http://") || target_.starts_with("https://")) {
    arguments = {"curl",     "--silent",  "--show-error", "--fail", "--max-time", "30",
                 "--output", "/dev/null", "--json",       "@-",     "--url",      target_.c_str()};
  }
  arguments.push_back(nullptr);
  const int input = memfd_create("notification", MFD_CLOEXEC);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);  // Or it would keep the serial ports locked.
  pid_t child = 0;
  int status = -1;
  if (pwrite(input, json.data(), json.size(), 0) >= 0 &&
      posix_spawnp(&child, arguments[0], &files, nullptr, const_cast<char* const*>(arguments.data()), environ) == 0) {
    waitpid(child, &status, 0);
  }
  posix_spawn_file_actions_destroy(&files);
  close(input);
  if (status != 0) std::fputs("orchestrator: a notification could not be delivered\n", stderr);
}

}  // namespace app
