#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <span>

#include "common/resources.hpp"
#include "control/fmu/archive.hpp"
#include "control/fmu/fmu.hpp"
#include "control/system.hpp"

namespace control {
namespace {

class FmuSystem : public System {
 public:
  FmuSystem(const Fmu& fmu, Seconds dt, std::function<bool()> given_up)
      : fmu_(fmu), dt_(dt), given_up_(std::move(given_up)) {}
  FmuSystem(const FmuSystem&) = delete;
  ~FmuSystem() override { stop(); }

  Trace respond(const Stimulus& stimulus) override try {
    if (host_ == 0) start();
    began_ = std::chrono::steady_clock::now();
    const wire::RunRequest request{dt_,
                                   stimulus.desired.size(),
                                   fmu_.parameters.size(),
                                   fmu_.desired,
                                   fmu_.disturbance.value_or(wire::Variable{}),
                                   fmu_.actual};
    write(std::span(&request, 1));
    write(std::span(fmu_.parameters));
    write(std::span(stimulus.desired));
    write(std::span(stimulus.disturbance));
    wire::RunAnswer answer;
    read(std::span(&answer, 1));
    if (answer.failure_bytes > 0) {
      std::string failure(std::min(answer.failure_bytes, wire::longest_failure), ' ');
      read(std::span(failure));
      fail(failure);
    }
    Trace actual(stimulus.desired.size());
    read(std::span(actual));
    return actual;
  } catch (...) {
    stop();
    throw;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw SimulationError(fmt::format("{} {}", fmu_.file.filename().string(), cause));
  }
  [[noreturn]] void fail_to(const std::string& action, int error) const {
    fail(fmt::format("cannot run: cannot {}: {}", action, std::strerror(error)));
  }

  void start() {
    auto folder = absolute(std::filesystem::temp_directory_path() / "orchestrator-fmu-XXXXXX").string();
    if (mkdtemp(folder.data()) == nullptr) fail_to("make " + folder, errno);
    folder_ = folder;
    Archive(fmu_.file, {}).unpack(folder_);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_to("make a socket", errno);
    socket_ = ends[0];
    const int error = spawn(ends[1]);
    close(ends[1]);
    if (error != 0) fail_to("start " + (common::program_folder() / "fmu-host").string(), error);
  }

  // It gets none of our files, and a process group of its own: Ctrl-C is ours to handle, and its children end with it.
  int spawn(int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, wire::host_socket);
    posix_spawn_file_actions_addclosefrom_np(&files, wire::host_socket + 1);
    for (const int standard : {0, 1, 2}) posix_spawn_file_actions_addopen(&files, standard, "/dev/null", O_RDWR, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    std::array<std::string, 5> texts = {common::program_folder() / "fmu-host", std::to_string(fmu_.version), folder_,
                                        fmu_.library, fmu_.token};
    std::array<char*, texts.size() + 1> arguments{};
    std::transform(texts.begin(), texts.end(), arguments.begin(), [](std::string& text) { return text.data(); });
    const int error = posix_spawn(&host_, arguments[0], &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) host_ = 0;
    return error;
  }

  /// Returns the status with which the host ended.
  int stop() {
    int status = 0;
    if (host_ != 0) {
      kill(-host_, SIGKILL);
      waitpid(std::exchange(host_, 0), &status, 0);
    }
    if (socket_ >= 0) close(std::exchange(socket_, -1));
    std::error_code ignored;
    if (!folder_.empty()) remove_all(std::exchange(folder_, {}), ignored);
    return status;
  }

  template <class Item>
  void write(std::span<const Item> items) {
    for (auto bytes = std::as_bytes(items); !bytes.empty();) {
      wait_for(POLLOUT);
      bytes = bytes.subspan(moved(send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)));
    }
  }

  template <class Item>
  void read(std::span<Item> items) {
    for (auto bytes = std::as_writable_bytes(items); !bytes.empty();) {
      wait_for(POLLIN);
      bytes = bytes.subspan(moved(recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT)));
    }
  }

  size_t moved(ssize_t size) {
    if (size > 0) return size;
    if (size < 0 && errno == EAGAIN) return 0;
    const int status = stop();
    fail(WIFSIGNALED(status) ? fmt::format("crashed: {}", strsignal(WTERMSIG(status)))
                             : fmt::format("ended its process with status {}", WEXITSTATUS(status)));
  }

  void wait_for(short event) const {
    constexpr int interval_ms = 50;
    for (pollfd socket{socket_, event, 0}; poll(&socket, 1, interval_ms) <= 0;) {
      if (given_up_ && given_up_()) fail("was stopped with the run");
      if (std::chrono::steady_clock::now() - began_ > std::chrono::duration<double>(fmu_.timeout)) {
        fail(fmt::format("did not finish a run within {}; if it is just slow, raise its 'timeout'",
                         common::format_duration(fmu_.timeout)));
      }
    }
  }

  const Fmu& fmu_;
  Seconds dt_;
  std::function<bool()> given_up_;
  std::filesystem::path folder_;
  pid_t host_ = 0;
  int socket_ = -1;
  std::chrono::steady_clock::time_point began_;
};

}  // namespace

std::unique_ptr<System> make_fmu_system(const Fmu& fmu, Seconds dt, std::function<bool()> given_up) {
  return std::make_unique<FmuSystem>(fmu, dt, std::move(given_up));
}

}  // namespace control
