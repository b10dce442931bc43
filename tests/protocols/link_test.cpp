#include <asm/termbits.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <catch2/catch.hpp>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "protocols/open_link.hpp"
#include "protocols/serial_port.hpp"
#include "tests/protocols/loopback.hpp"
#include "tests/support/files.hpp"

using Catch::Contains;

namespace {

/// A link, and a transcript of what it reports.
class WatchedLink {
 public:
  explicit WatchedLink(const std::string& address, int baud = 115200)
      : link_(protocols::make_link(thread_, address, baud)) {}

  protocols::Link* operator->() { return link_.get(); }

  /// Returns "[opened]" or "[closed: CAUSE]".
  std::string open() {
    link_->open({[this] { note("[opened]"); }, [this](std::string bytes) { note(bytes); },
                 [this](std::string cause) { note("[closed: " + cause + "]"); }});
    return until("]");
  }

  /// Takes the transcript up to and including `end`.
  std::string until(const std::string& end) {
    std::unique_lock lock(mutex_);
    REQUIRE(changed_.wait_for(lock, std::chrono::seconds(20), [&] { return seen_.find(end) != std::string::npos; }));
    std::string taken = seen_.substr(0, seen_.find(end) + end.size());
    seen_.erase(0, taken.size());
    return taken;
  }

 private:
  void note(const std::string& text) {
    const std::lock_guard lock(mutex_);
    seen_ += text;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::string seen_;
  protocols::IoThread thread_;
  std::shared_ptr<protocols::Link> link_;
};

/// A pty behind a stable name, as udev gives a board.
struct PluggedBoard : Descriptor {
  explicit PluggedBoard(const std::filesystem::path& name) : Descriptor(posix_openpt(O_RDWR | O_NOCTTY)) {
    unlockpt(number());
    std::filesystem::remove(name);
    std::filesystem::create_symlink(ptsname(number()), name);
  }
};

std::string every_byte() {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  return bytes;
}

}  // namespace

TEST_CASE("A serial link carries every byte unchanged, at any baud rate") {
  const support::ScratchFolder folder;
  const PluggedBoard board(folder / "uno");
  const int baud = GENERATE(115200, 250000, 74880);
  WatchedLink link(folder / "uno", baud);
  link->write("dropped");
  REQUIRE(link.open() == "[opened]");
  termios2 mode{};
  ioctl(board.number(), TCGETS2, &mode);
  CHECK(static_cast<int>(mode.c_ospeed) == baud);

  board.write(every_byte());
  CHECK(link.until("\xff") == every_byte());
  std::string flood;
  for (int part = 0; part < 1000; ++part) {
    flood += every_byte();
    link->write(every_byte());
  }
  CHECK((board.read(flood.size()) == flood));
}

TEST_CASE("A feed hold written just before closing still leaves, and the port can be opened again at once") {
  const support::ScratchFolder folder;
  const PluggedBoard board(folder / "uno");
  WatchedLink link(folder / "uno");
  for (int round = 0; round < 50; ++round) {
    REQUIRE(link.open() == "[opened]");
    link->write("G0");
    link->write("!");
    link->close();
    link->write("dropped");
    REQUIRE(board.read(3) == "G0!");
  }
}

TEST_CASE("An unplugged board is reported, and found again under its stable name") {
  const support::ScratchFolder folder;
  PluggedBoard board(folder / "uno");
  WatchedLink link(folder / "uno");
  REQUIRE(link.open() == "[opened]");
  board.close();
  CHECK_THAT(link.until("]"), Contains("unplugged"));
  const PluggedBoard replugged(folder / "uno");
  CHECK(link.open() == "[opened]");
  replugged.write("ok\n");
  CHECK(link.until("\n") == "ok\n");
}

TEST_CASE("A second run is refused by name, and a killed one leaves no lock") {
  const support::ScratchFolder folder;
  const PluggedBoard board(folder / "uno");
  Descriptor port(protocols::open_serial_port(folder / "uno", 115200, protocols::Dtr::high));
  const pid_t first_run = fork();
  if (first_run == 0) {
    sleep(60);
    _exit(0);
  }
  port.close();

  WatchedLink link(folder / "uno", 9600);
  CHECK_THAT(link.open(), Contains("in use by") && Contains("(process " + std::to_string(first_run) + ")"));
  termios2 mode{};
  ioctl(board.number(), TCGETS2, &mode);
  CHECK(mode.c_ospeed == 115200);

  kill(first_run, SIGKILL);
  waitpid(first_run, nullptr, 0);
  CHECK(link.open() == "[opened]");
}

TEST_CASE("A port that cannot be opened comes with its cause and cure") {
  const support::ScratchFolder folder;
  const PluggedBoard board(folder / "usb-Arduino_Uno_1-if00");
  CHECK_THAT(WatchedLink(folder / "absent").open(), Contains("does not exist"));
  CHECK_THAT(WatchedLink(folder / "usb-Arduino_Uno_1-if00", 0).open(), Contains("baud rate"));
  CHECK_THAT(protocols::explain_serial_error("ttyACM7", ENOENT, folder.path()), Contains("usb-Arduino_Uno_1-if00"));
  CHECK_THAT(protocols::explain_serial_error("ttyACM7", ENOENT, folder / "none"), Contains("no USB serial device"));
  CHECK_THAT(protocols::explain_serial_error("ttyACM7", EACCES), Contains("dialout"));
  CHECK_THAT(WatchedLink(folder.write("notes", "text")).open(), Contains("not a serial port"));
}

TEST_CASE("A TCP link is refused, connects, is lost and connects again") {
  LoopbackPort port;
  WatchedLink link("tcp://" + port.host_and_port());
  CHECK_THAT(link.open(), Contains("refused"));
  port.listen();
  for (int round = 0; round < 2; ++round) {
    REQUIRE(link.open() == "[opened]");
    Descriptor device = port.accept();
    link->write("?");
    CHECK(device.read(1) == "?");
    device.write("ok\n");
    CHECK(link.until("\n") == "ok\n");
    device.close();
    for (int write = 0; write < 20; ++write) link->write("into the void");
    CHECK_THAT(link.until("]"), Contains("[closed: lost tcp://"));
  }
}

TEST_CASE("A TCP address needs a host and a port") {
  const std::string address = GENERATE("tcp://", "tcp://127.0.0.1", "tcp://:23",
                                       "tcp://127.0.0.1:", "tcp://127.0.0.1:70000", "tcp://127.0.0.1:23x");
  CHECK_THAT(WatchedLink(address).open(), Contains("tcp://HOST:PORT"));
}
