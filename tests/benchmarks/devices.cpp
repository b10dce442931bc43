// usage: devices_benchmark
// Measures Test-over-Serial over a pty, the expectation engine, many devices at once, and memory under a flood.
// usage: devices_benchmark board
// Prints the path of a pty with an image board behind it, for timing another host. It serves until its input ends.
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "devices/tos/session.hpp"
#include "protocols/open_link.hpp"
#include "tests/devices/scripted_device.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/program.hpp"

namespace {

double seconds_for(const std::function<void()>& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// The device module behind a pty. It answers an image at once. With `flood`, it only prints, 100,000 lines a second.
class PtyBoard {
 public:
  explicit PtyBoard(bool flood = false) : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK)) {
    unlockpt(master_);
    path_ = ptsname(master_);
    slave_ = open(path_.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    termios mode{};
    cfmakeraw(&mode);
    tcsetattr(slave_, TCSANOW, &mode);
    thread_ = std::jthread([=, this](const std::stop_token& stop) { flood ? pour(stop) : serve(stop); });
  }
  ~PtyBoard() {
    thread_ = {};
    close(slave_);
    close(master_);
  }

  const std::string& path() const { return path_; }
  size_t written_bytes() const { return written_bytes_; }

 private:
  void send(std::string_view bytes, const std::stop_token& stop) {
    for (pollfd room{master_, POLLOUT, 0}; !bytes.empty() && !stop.stop_requested();) {
      const auto count = std::max<ssize_t>(0, write(master_, bytes.data(), bytes.size()));
      written_bytes_ += count;
      bytes.remove_prefix(count);
      if (count == 0) poll(&room, 1, 100);
    }
  }

  void pour(const std::stop_token& stop) {
    std::string lines;
    for (int i = 0; i < 100; ++i) lines += fmt::format("\x1b[32mINFO\x1b[0m sensor {:3} reads a steady value\r\n", i);
    while (!stop.stop_requested()) {
      const auto next = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
      send(lines, stop);
      std::this_thread::sleep_until(next);
    }
  }

  void serve(const std::stop_token& stop) {
    parsers::Board board(firmware::DataType::image_grayscale);
    std::array<char, 4096> bytes{};
    for (pollfd input{master_, POLLIN, 0}; !stop.stop_requested();) {
      const auto count = poll(&input, 1, 100) == 1 ? read(master_, bytes.data(), bytes.size()) : 0;
      const auto answer = board.answer({bytes.data(), static_cast<size_t>(std::max<ssize_t>(0, count))});
      send(answer + (answer.find("!OK DATA") != std::string::npos ? "Score 1\r\n" : ""), stop);
    }
  }

  int master_;
  int slave_ = -1;
  std::string path_;
  std::atomic<size_t> written_bytes_ = 0;
  std::jthread thread_;
};

void time_an_image() {
  const PtyBoard board;
  protocols::IoThread thread;
  const auto config =
      std::make_shared<devices::tos::Config>(devices::tos::Config{&devices::tos::data_type("image-grayscale")});
  config->tests.push_back({.payload = std::string(96UL * 96, 'x'), .whole_line = common::Regex("^Score 1$")});
  std::vector<double> times(101);
  for (auto& time : times) {
    time = 1000 * seconds_for([&] {
             const auto link = protocols::make_link(thread, board.path(), 9600);
             if (!run_session(*link, config, devices::tos::Verbosity::summary, [](auto& /*line*/) {}))
               throw std::runtime_error("the image did not pass");
           });
  }
  std::sort(times.begin(), times.end());
  fmt::print("96x96 image over a pty, with opening the port: median {:.1f} ms, 95th percentile {:.1f} ms\n", times[50],
             times[95]);
}

void time_the_engine(const char* what, const std::function<std::string(int)>& selector) {
  constexpr int messages = 500'000;
  ScriptedDevice dut;
  std::string lines;
  for (int i = 0; i < 100; ++i) {
    dut.run(fmt::format("arm: {{{}, times: {}, timeout: 1h}}", selector(i), messages / 100));
    lines += fmt::format("\x1b[32mINFO\x1b[0m sensor{} value={} is within its range\r\n", i, i * 37);
  }
  const double time = seconds_for([&] {
    for (int i = 0; i < messages / 100; ++i) dut.says(lines);
  });
  fmt::print("100 live expectations by {}: {:.0f} messages a second, {}\n", what, messages / time, dut.end_case());
}

// Returns the largest peak memory, in MB, of all programs run so far.
double run_suite(const std::string& devices, const std::string& cases) {
  const support::ScratchFolder folder;
  folder.write("rig.yaml", "devices:\n" + devices);
  folder.write("suite.yaml", "rig: rig.yaml\ncases:\n" + cases);
  const auto ended = support::run_program(folder, {"suite.yaml"});
  if (ended.status != 0) throw std::runtime_error(ended.output + ended.errors);
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_maxrss / 1024.0;
}

void measure_a_flood(int seconds) {
  const PtyBoard board(true);
  const double peak = run_suite(
      "  a: {port: " + board.path() + "}",
      fmt::format("  - {{name: flood, steps: [{{arm: {{text: PANIC, times: never}}}}, {{wait: {}s}}]}}", seconds));
  fmt::print("A flood of {} s and {} MB: peak memory {:.0f} MB\n", seconds, board.written_bytes() >> 20, peak);
}

void time_many_devices() {
  const std::deque<PtyBoard> boards(64);
  std::string devices;
  std::string cases;
  for (size_t i = 0; i < boards.size(); ++i) {
    devices += fmt::format("  d{}: {{port: {}}}\n", i, boards[i].path());
    cases += fmt::format(
        "  - {{name: c{0}, steps: [{{wait: 2s}}, {{serial_test: {{device: d{0}, file: '{1}', regex: Score 1}}}}]}}\n",
        i, support::source_path("scenarios/devices/samples/vertical.pgm").string());
  }
  fmt::print("64 boards on ptys, each waiting 2 s and then taking an image: {:.1f} s for the whole run\n",
             seconds_for([&] { run_suite(devices, cases); }));
}

}  // namespace

int main(int count, char** /*arguments*/) {
  if (count > 1) {
    const PtyBoard board;
    fmt::print("{}\n", board.path());
    std::fflush(stdout);
    while (std::getchar() != EOF) {
    }
    return 0;
  }
  measure_a_flood(3);
  measure_a_flood(30);
  time_many_devices();
  time_an_image();
  time_the_engine("text", [](int i) { return fmt::format("text: sensor{}", i); });
  time_the_engine("regex", [](int i) { return fmt::format("regex: '\\bsensor{} value=(\\d+)'", i); });
  time_the_engine("regex with no plain text",
                  [](int i) { return fmt::format("regex: '(?i)sensor{} value=(\\d+)'", i); });
}
