// What a run costs its host, on the twin served in real time: the pause between gantry jobs, idle CPU, and memory.
// usage: real_time_benchmark [pauses|idle]    Each takes minutes, mostly asleep.
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

#include "tests/support/program.hpp"

namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

/// Stands between the run and the twin's gantry on a pty of its own, and times what passes.
class WireTap {
 public:
  WireTap(const std::filesystem::path& device, const std::filesystem::path& symlink)
      : host_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    unlockpt(host_);
    held_ = open(ptsname(host_), O_RDWR | O_NOCTTY | O_CLOEXEC);
    termios mode{};
    tcgetattr(held_, &mode);
    cfmakeraw(&mode);
    tcsetattr(held_, TCSANOW, &mode);
    std::filesystem::create_symlink(ptsname(host_), symlink);
    device_ = open(device.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    thread_ = std::jthread([this](const std::stop_token& stop) { relay(stop); });
  }

  /// From each report that proves an arrival to the next job's first byte, in seconds.
  std::vector<double> finish() {
    thread_ = {};
    for (const int descriptor : {host_, held_, device_}) close(descriptor);
    return pauses_;
  }

 private:
  void relay(const std::stop_token& stop) {
    std::array<pollfd, 2> ends{{{host_, POLLIN}, {device_, POLLIN}}};
    while (!stop.stop_requested()) {
      if (poll(ends.data(), ends.size(), 100) <= 0) continue;
      if (ends[0].revents != 0) pass(host_, device_);
      if (ends[1].revents != 0) pass(device_, host_);
    }
  }

  void pass(int from, int to) {
    std::array<char, 1024> buffer{};
    const std::string_view bytes(buffer.data(), std::max<ssize_t>(0, read(from, buffer.data(), buffer.size())));
    if (from == device_) {
      last_reply_ = Clock::now();
      after_report_ = after_report_ || bytes.find('>') != std::string_view::npos;
    } else if (std::exchange(after_report_, false) && bytes.starts_with("G53")) {
      pauses_.push_back(seconds_since(last_reply_));
    }
    if (write(to, bytes.data(), bytes.size()) < 0) std::perror("the tap lost bytes");
  }

  int host_;
  int held_ = -1;
  int device_ = -1;
  Clock::time_point last_reply_;
  bool after_report_ = false;
  std::vector<double> pauses_;
  std::jthread thread_;
};

pid_t process_with_argument(const std::string& argument) {
  std::ifstream children(fmt::format("/proc/self/task/{}/children", getpid()));
  for (pid_t child = 0; children >> child;) {
    if (support::file_text(fmt::format("/proc/{}/cmdline", child)).find(argument) != std::string::npos) return child;
  }
  throw std::runtime_error("the run has ended early");
}

double cpu_seconds(pid_t process) {
  clockid_t clock{};
  timespec used{};
  clock_getcpuclockid(process, &clock);
  clock_gettime(clock, &used);
  return used.tv_sec + used.tv_nsec * 1e-9;
}

double peak_megabytes(pid_t process) {
  const auto status = support::file_text(fmt::format("/proc/{}/status", process));
  return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
}

// Three terminals ask for nothing but presses, so work is always waiting.
void measure_pauses(const support::ScratchFolder& folder) {
  auto rig = support::file_text(folder / "served/rig.yaml");
  folder.write("tapped.yaml", rig.replace(rig.find("served/gantry"), 13, "tap"));
  folder.write("presses.yaml", "cases: [{name: Press, terminals: each, steps: [{press: yellow}]}]");
  WireTap tap(folder / "served/gantry", folder / "tap");
  const auto run = support::run_program(folder, {"presses.yaml", "--rig", "tapped.yaml", "--repeat", "50"});
  auto pauses = tap.finish();
  if (run.status != 0 || pauses.size() < 3) throw std::runtime_error(run.output + run.errors);
  pauses = {pauses.begin() + 1, pauses.end() - 1};  // Nothing waits after homing, or before parking.
  std::ranges::sort(pauses);
  const auto percentile_ms = [&](double share) {
    return 1000 * pauses[static_cast<size_t>(std::ceil(share * pauses.size())) - 1];
  };
  fmt::print(
      "Pause between {} gantry jobs: median {:.2f} ms, 99th percentile {:.2f} ms (target 5), longest {:.2f} ms\n",
      pauses.size(), percentile_ms(0.5), percentile_ms(0.99), percentile_ms(1));
}

// The payments come first, so that the camera is open and every reader is loaded, as in the middle of a night.
void measure_idling(const support::ScratchFolder& folder) {
  constexpr std::chrono::seconds idle_time{30};
  folder.write("idle.yaml", "import: " + support::source_path("scenarios/keywords/payment.yaml").string() + R"(
cases:
  - name: Pay
    terminals: each
    steps: [{start purchase: {digits: 2000, shown: "20,00"}}, present card, pay with the right PIN, expect approval, take card back]
  - {name: Rest, terminals: each, steps: [{wait: 1h}]}
)");
  support::Program run(folder, {"idle.yaml", "--rig", "served/rig.yaml"});
  const auto payments = [&] {
    const auto output = run.output();
    int count = 0;
    for (size_t at = output.find("Pay"); at != std::string::npos; at = output.find("Pay", at + 1)) ++count;
    return count;
  };
  if (!run.wait_for_output("Pay")) throw std::runtime_error(run.wait().errors);
  const pid_t process = process_with_argument("idle.yaml");
  while (payments() < 3) std::this_thread::sleep_for(std::chrono::seconds(1));
  std::this_thread::sleep_for(std::chrono::seconds(2));
  const double before = cpu_seconds(process);
  const auto began = Clock::now();
  std::this_thread::sleep_for(idle_time);
  fmt::print("CPU while waiting: {:.2f}% of one core (target 1)\n",
             100 * (cpu_seconds(process) - before) / seconds_since(began));
  fmt::print("Peak memory: {:.0f} MB (target 300)\n", peak_megabytes(process));
  run.signal(SIGINT);
  if (const auto output = run.wait().output; output.find("3 passed") == std::string::npos)
    throw std::runtime_error(output);
}

}  // namespace

int main(int argc, char** argv) try {
  const support::ScratchFolder folder;
  support::Program twin(folder, {"twin", "--out", "served"});
  if (!twin.wait_for_output("serving")) throw std::runtime_error(twin.wait().errors);
  const std::string_view only = argc > 1 ? argv[1] : "";
  if (only != "idle") measure_pauses(folder);
  std::fflush(stdout);
  if (only != "pauses") measure_idling(folder);
} catch (const std::exception& error) {  // Unwinding ends the programs that were started.
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
