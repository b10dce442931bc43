#include "protocols/camera.hpp"

#include <fmt/format.h>

#include <atomic>
#include <catch2/catch.hpp>
#include <chrono>
#include <deque>
#include <future>
#include <opencv2/imgcodecs.hpp>
#include <random>
#include <thread>

#include "protocols/frame_pace.hpp"
#include "protocols/video_input.hpp"
#include "tests/protocols/loopback.hpp"

using Catch::Contains;
using namespace std::chrono_literals;

namespace {

constexpr int stamp_bits = 20;
constexpr int stamp_bar_px = 8;

/// An MJPEG camera on loopback whose every frame shows, as bars, the millisecond at which it was exposed.
class LaggingStream {
 public:
  explicit LaggingStream(int lag_ms) : lag_ms_(lag_ms) {
    port_.listen();
    server_ = std::thread([this] {
      while (!ending_) serve(port_.accept(20));
    });
  }

  ~LaggingStream() {
    ending_ = true;
    server_.join();
  }

  std::string address() const { return "http://admin:hunter2@" + port_.host_and_port() + "/video?token=hunter2"; }
  int now_ms() const { return static_cast<int>((std::chrono::steady_clock::now() - start_) / 1ms); }

  /// Frames pile up meanwhile, and then come in one burst.
  void stall(int duration_ms) { stalled_until_ms_ = now_ms() + duration_ms; }
  void hang_up() { hanging_up_ = true; }

  static int exposure_ms(const cv::Mat& frame) {
    int stamp = 0;
    for (int bit = 0; bit < stamp_bits; ++bit) {
      if (frame.at<cv::Vec3b>(8, bit * stamp_bar_px + 4)[0] > 128) stamp |= 1 << bit;
    }
    return stamp;
  }

 private:
  static std::string part(int exposed_ms) {
    cv::Mat frame = cv::Mat::zeros(16, stamp_bits * stamp_bar_px, CV_8UC3);
    for (int bit = 0; bit < stamp_bits; ++bit) {
      if ((exposed_ms >> bit & 1) != 0)
        frame.colRange(bit * stamp_bar_px, (bit + 1) * stamp_bar_px) = cv::Scalar::all(255);
    }
    std::vector<uchar> jpeg;
    cv::imencode(".jpg", frame, jpeg);
    return fmt::format("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n", jpeg.size(),
                       std::string(jpeg.begin(), jpeg.end()));
  }

  void serve(const Descriptor& client) {
    const auto say = [&](const std::string& text) {
      return send(client.number(), text.data(), text.size(), MSG_NOSIGNAL) > 0;
    };
    if (!say("HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")) return;
    std::deque<int> exposures_ms;
    while (!ending_ && !hanging_up_.exchange(false)) {
      exposures_ms.push_back(now_ms());
      std::string due;
      for (; now_ms() >= stalled_until_ms_ && exposures_ms.front() + lag_ms_ < exposures_ms.back();
           exposures_ms.pop_front()) {
        due += part(exposures_ms.front());
      }
      if (!due.empty() && !say(due)) return;
      std::this_thread::sleep_for(20ms);
    }
  }

  const int lag_ms_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  LoopbackPort port_;
  std::atomic<int> stalled_until_ms_ = 0;
  std::atomic<bool> hanging_up_ = false;
  std::atomic<bool> ending_ = false;
  std::thread server_;
};

std::future<protocols::Capture> start_capture(protocols::FrameSource& camera) {
  auto promise = std::make_shared<std::promise<protocols::Capture>>();
  camera.capture([promise](protocols::Capture capture) { promise->set_value(std::move(capture)); });
  return promise->get_future();
}

}  // namespace

TEST_CASE("An MJPEG stream is drained without decoding it") {
  const LaggingStream stream(0);
  protocols::VideoInput input(stream.address(), {});
  CHECK(input.grabs_without_decoding());
  REQUIRE(input.grab());
  CHECK(input.decode().size() == cv::Size(stamp_bits * stamp_bar_px, 16));
}

TEST_CASE("No frame exposed before the call is handed out by a lagging, bursting stream") {
  LaggingStream stream(200);
  const auto camera = protocols::make_camera(stream.address(), 0.25);
  for (const int stall_ms : {0, 0, 900, 0, 700, 1200}) {
    CAPTURE(stall_ms);
    stream.stall(stall_ms);
    // The burst then holds frames from before the calls, yet arrives more than the lag after them.
    std::this_thread::sleep_for(stall_ms * 1ms / 4);
    std::vector<std::pair<int, std::future<protocols::Capture>>> calls;
    for (int call = 0; call < 3; ++call) {
      const int called_ms = stream.now_ms();
      calls.emplace_back(called_ms, start_capture(*camera));
      std::this_thread::sleep_for(35ms);
    }
    for (auto& [called_ms, pending] : calls) {
      const protocols::Capture capture = pending.get();
      REQUIRE(capture.problem.empty());
      REQUIRE(capture.image.type() == CV_8UC3);
      CHECK(LaggingStream::exposure_ms(capture.image) > called_ms);
    }
  }
}

TEST_CASE("Whatever the stalls, a frame is never taken for newer than it is") {
  std::mt19937 random(GENERATE(range(0, 20)));
  const double frame_time = 1.0 / (5 + random() % 56);
  const double lag = random() % 500 / 1000.0;
  protocols::FramePace pace(lag);
  double stalled_until = 2;
  double now = 0;
  int vouched_for = 0;
  double worst_overestimate = -common::never;
  for (int frame = 0; frame < 5000; ++frame) {
    const double exposed = frame * frame_time;
    if (random() % 300 == 0) stalled_until = exposed + random() % 3000 / 1000.0;
    const double decoding = frame_time * (random() % 30) / 100;
    const double asked = now;
    now = std::max({asked, exposed + lag, stalled_until}) + decoding;
    const double bound = pace.exposed_after(asked, now, decoding);
    worst_overestimate = std::max(worst_overestimate, bound - exposed);
    vouched_for += bound > exposed - 3 * frame_time ? 1 : 0;
  }
  CHECK(worst_overestimate < 0);
  CHECK(vouched_for > 1500);
}

TEST_CASE("A lost or frozen camera gives a problem, and the next capture opens it again") {
  LaggingStream stream(0);
  const auto camera = protocols::make_camera(stream.address(), 0.1, {.patience = 3});
  REQUIRE(start_capture(*camera).get().problem.empty());
  SECTION("lost") {
    stream.stall(1'000'000);
    auto pending = start_capture(*camera);
    stream.hang_up();
    CHECK_THAT(pending.get().problem, Contains("stream ended") && !Contains("hunter2"));
  }
  SECTION("frozen") {
    stream.stall(1'000'000);
    CHECK_THAT(start_capture(*camera).get().problem, Contains("no picture from the camera at 127.0.0.1"));
    stream.hang_up();
  }
  stream.stall(0);
  const int called_ms = stream.now_ms();
  const protocols::Capture capture = start_capture(*camera).get();
  REQUIRE(capture.problem.empty());
  CHECK(LaggingStream::exposure_ms(capture.image) > called_ms);
}

TEST_CASE("Closing a camera that hangs answers its captures and returns") {
  LoopbackPort port;
  port.listen();
  auto camera = protocols::make_camera("http://" + port.host_and_port(), 0, {.patience = 100'000});
  auto pending = start_capture(*camera);
  Descriptor mute_camera = port.accept();
  camera.reset();
  CHECK_THAT(pending.get().problem, Contains("closed"));
  mute_camera.close();
  std::this_thread::sleep_for(200ms);  // Lets the abandoned reader end before the program does.
}

TEST_CASE("A GStreamer pipeline gives colour frames") {
  const auto camera = protocols::make_camera(
      "videotestsrc is-live=true pattern=white ! video/x-raw,format=GRAY8,width=64,height=48 ! appsink", 0.05,
      {.patience = 60});
  const protocols::Capture capture = start_capture(*camera).get();
  REQUIRE(capture.problem.empty());
  CHECK(capture.image.size() == cv::Size(64, 48));
  CHECK(capture.image.at<cv::Vec3b>(10, 10)[2] > 200);
}

TEST_CASE("A pipeline with a missing plugin, on which OpenCV hangs, is given up on") {
  const auto camera = protocols::make_camera("nosuchsrc ! videoconvert ! appsink", 0, {.patience = 1});
  CHECK_THAT(start_capture(*camera).get().problem, Contains("plugins"));
}

TEST_CASE("A camera that cannot be opened says why, and keeps its password") {
  const LoopbackPort closed;
  const auto [source, cause] = GENERATE(table<std::string, std::string>({
      {"/no/such/video0", "does not exist"},
      {"/dev/null", "not a V4L2"},
      {"htp://admin:hunter2@camera", "must be a device"},
      {"filesrc location=/no/such/hunter2 ! appsink", "pipeline did not start"},
      {"http://admin:hunter2@PORT/", "no video stream"},
      {"rtsp://admin:hunter2@PORT/", "no video stream"},
  }));
  std::string address = source;
  if (const size_t at = address.find("PORT"); at != std::string::npos) address.replace(at, 4, closed.host_and_port());
  const auto camera = protocols::make_camera(address, 0, {.patience = 60});
  CHECK_THAT(start_capture(*camera).get().problem, Contains(cause) && !Contains("hunter2"));
}

TEST_CASE("A camera's name holds no part of a password") {
  CHECK(protocols::camera_name("rtsp://me:p@ss@cam:554/live?key=1") == "the camera at cam:554");
  CHECK(protocols::camera_name("http://cam/video?password=abc") == "the camera at cam");
  CHECK(protocols::camera_name("http://me:ab/cd@cam/") == "the network camera");
  CHECK(protocols::camera_name("http://cam/?password=ab@cd") == "the network camera");
}
