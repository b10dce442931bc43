#include "twin/server.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <catch2/catch.hpp>
#include <chrono>
#include <opencv2/imgcodecs.hpp>
#include <thread>

#include "tests/twin/bench_host.hpp"

namespace twin_tests {
namespace {

/// A program's end of a pty or socket.
class Client {
 public:
  explicit Client(const std::filesystem::path& device) : descriptor_(open(device.c_str(), O_RDWR | O_NOCTTY)) {
    REQUIRE(descriptor_ >= 0);
  }

  /// Asks for `http://127.0.0.1:PORT/PATH`.
  explicit Client(const std::string& address) : descriptor_(socket(AF_INET, SOCK_STREAM, 0)) {
    const std::string port_and_path = address.substr(address.rfind(':') + 1);
    const sockaddr_in peer{AF_INET, htons(std::stoi(port_and_path)), {htonl(INADDR_LOOPBACK)}};
    REQUIRE(connect(descriptor_, reinterpret_cast<const sockaddr*>(&peer), sizeof peer) == 0);
    send("GET " + port_and_path.substr(port_and_path.find('/')) + " HTTP/1.1\r\n\r\n");
  }

  ~Client() { close(descriptor_); }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  void send(const std::string& bytes) const { REQUIRE(write(descriptor_, bytes.data(), bytes.size()) > 0); }

  /// What came before `mark`. Nothing if the other end hung up or stayed silent.
  std::optional<std::string> read_until(const std::string& mark) {
    while (unread_.find(mark) == std::string::npos) {
      pollfd waiting{descriptor_, POLLIN, 0};
      std::array<char, 65536> bytes{};
      const ssize_t count = poll(&waiting, 1, 20'000) > 0 ? read(descriptor_, bytes.data(), bytes.size()) : 0;
      if (count <= 0) return std::nullopt;
      unread_.append(bytes.data(), count);
    }
    std::string before = unread_.substr(0, unread_.find(mark));
    unread_.erase(0, before.size() + mark.size());
    return before;
  }

  cv::Mat read_frame() {
    REQUIRE(read_until("Content-Length: "));
    const size_t length = std::stoul(read_until("\r\n\r\n").value_or("0"));
    const std::string jpeg = read_until("\r\n--frame").value_or("");
    REQUIRE(jpeg.size() == length);
    return cv::imdecode(std::vector<uchar>(jpeg.begin(), jpeg.end()), cv::IMREAD_COLOR);
  }

 private:
  int descriptor_;
  std::string unread_;
};

template <class Condition>
bool comes_true(Condition condition) {
  for (int tries = 0; tries < 2000 && !condition(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

std::unique_ptr<twin::Twin> twin_to_serve(const std::vector<std::string>& faults = {}) {
  return std::make_unique<twin::Twin>(bench_file("fixed-cameras"), 1, faults);
}

}  // namespace

TEST_CASE("the served boards answer on their ptys, and reset when opened") {
  const support::ScratchFolder folder;
  twin::Server server(twin_to_serve(), {folder / "ports"});
  {
    Client gantry(server.addresses().gantry);
    Client feeders(server.addresses().feeders);
    REQUIRE(gantry.read_until("to unlock]"));
    REQUIRE(feeders.read_until("started"));
    feeders.send("2 120\n");
    gantry.send("$X\nG0 X-10 Y-10\nG4 P0\n");
    for (int line = 0; line < 3; ++line) REQUIRE(gantry.read_until("ok\r\n"));
    const Client onlooker(server.addresses().gantry);
    CHECK(feeders.read_until("ok 2 120"));
    gantry.send("?");
    CHECK_THAT(gantry.read_until(">").value_or(""), Catch::StartsWith("<Idle|MPos:-10.000,-10.000,0.000"));
    gantry.send("G0 X-30 Y0 Z-40\n");  // Onto the case of the right terminal.
    CHECK(comes_true([&] { return server.counters().collisions > 0; }));
  }
  Client gantry(server.addresses().gantry);
  CHECK(gantry.read_until("Grbl 1.1h"));
  server.stop();
  CHECK(std::filesystem::is_empty(folder / "ports"));
  CHECK(server.counters().collisions == 1);
}

TEST_CASE("an unplugged port vanishes and returns") {
  const support::ScratchFolder folder;
  const twin::Server server(twin_to_serve({"feeder-unplug@2s"}), {folder.path()});
  const std::filesystem::path& port = server.addresses().feeders;
  Client before(port);
  CHECK_FALSE(before.read_until("the end"));
  CHECK_FALSE(std::filesystem::is_symlink(port));
  CHECK(std::filesystem::exists(server.addresses().gantry));
  REQUIRE(comes_true([&] { return std::filesystem::exists(port); }));
  CHECK(Client(port).read_until("started"));
}

TEST_CASE("each served camera streams JPEG frames, as late as asked") {
  const support::ScratchFolder folder;
  const twin::Server server(twin_to_serve(), {.folder = folder.path(), .camera_lag = 0.3});
  const twin::Server::Addresses& addresses = server.addresses();
  CHECK(addresses.fixed_cameras.size() == 3);
  for (const std::string& address :
       {addresses.carriage_camera, addresses.fixed_cameras.at("left"), addresses.carriage_camera}) {
    const auto asked = std::chrono::steady_clock::now();
    Client viewer(address);
    const cv::Mat first = viewer.read_frame();
    CHECK(std::chrono::steady_clock::now() - asked > std::chrono::milliseconds(300));
    CHECK(first.size() == cv::Size(640, 480));
    CHECK(cv::norm(first, viewer.read_frame()) > 0);
  }
  CHECK(Client(addresses.carriage_camera + "x").read_until("404"));
}

TEST_CASE("the server refuses a folder or port that is in use, and replaces only a stale symlink") {
  const support::ScratchFolder folder;
  std::filesystem::create_symlink(folder / "gone", folder / "gantry");
  const twin::Server first(twin_to_serve(), {folder.path()});
  CHECK_THROWS_WITH(twin::Server(twin_to_serve(), {folder.path()}), Catch::Contains("another twin"));
  CHECK(std::filesystem::exists(first.addresses().gantry));

  const std::string& address = first.addresses().carriage_camera;
  const auto port = static_cast<uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)));
  CHECK_THROWS_WITH(twin::Server(twin_to_serve(), {folder / "second", port}), Catch::Contains("another port"));

  const auto precious = folder.write("third/feeders", "notes");
  CHECK_THROWS(twin::Server(twin_to_serve(), {folder / "third"}));
  CHECK(support::file_text(precious) == "notes");
}

}  // namespace twin_tests
