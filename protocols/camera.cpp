#include "protocols/camera.hpp"

#include <fmt/format.h>

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <mutex>
#include <opencv2/core/utils/logger.hpp>
#include <stdexcept>
#include <thread>
#include <utility>

#include "protocols/frame_pace.hpp"
#include "protocols/video_input.hpp"

namespace protocols {
namespace {

// A call into a camera's driver cannot be interrupted, so a reader that hangs in one is left behind.
constexpr int most_camera_readers = 4;
constexpr std::chrono::seconds wait_for_readers{1};

common::Seconds read_clock(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

/// What a camera shares with its threads: a reader that drains the stream, and a watchdog that keeps the deadlines.
class CameraCore : public std::enable_shared_from_this<CameraCore> {
 public:
  CameraCore(std::string source, common::Seconds lag, CameraOptions options)
      : source_(std::move(source)), lag_(lag), options_(options) {}

  void request(std::function<void(Capture)> done) {
    const std::lock_guard lock(mutex_);
    requests_.push_back({read_clock(), std::move(done)});
    changed_.notify_all();
  }

  /// The watchdog's thread. It also starts a reader whenever one is needed.
  void supervise() {
    Lock lock(mutex_);
    while (!closing_) {
      if (requests_.empty()) {
        changed_.wait(lock);
      } else if (const common::Seconds left = requests_.front().made + lag_ + options_.patience - read_clock();
                 left <= 0) {
        give_up(lock, explain_delay());
      } else if (current_reader_ == 0 && running_readers_ < most_camera_readers) {
        current_reader_ = ++readers_started_;
        ++running_readers_;
        std::thread([self = shared_from_this(), reader = current_reader_] { self->read(reader); }).detach();
      } else {
        changed_.wait_for(lock, std::chrono::duration<double>(left));
      }
    }
    give_up(lock, "it was closed");
    changed_.wait_for(lock, wait_for_readers, [&] { return running_readers_ == 0; });
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    changed_.notify_all();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Request {
    common::Seconds made = 0;
    std::function<void(Capture)> done;
  };

  void read(int reader) {
    std::string problem = "its stream ended; it was unplugged, restarted or left the network";
    try {
      drain(reader);
    } catch (const std::runtime_error& error) {
      problem = error.what();
    } catch (const cv::Exception&) {
      problem = "OpenCV could not read it";  // Its own words may quote the source.
    }
    Lock lock(mutex_);
    if (reader == current_reader_) give_up(lock, problem);
    --running_readers_;
    changed_.notify_all();
  }

  void drain(int reader) {
    VideoInput input(source_, options_);
    FramePace pace(lag_);
    while (true) {
      const common::Seconds asked = read_clock();
      const common::Seconds busy_before = read_clock(CLOCK_THREAD_CPUTIME_ID);
      if (!input.grab()) return;
      const common::Seconds busy = read_clock(CLOCK_THREAD_CPUTIME_ID) - busy_before;
      const common::Seconds exposed_after = pace.exposed_after(asked, read_clock(), busy);

      Lock lock(mutex_);
      if (reader != current_reader_) return;
      streaming_reader_ = reader;
      if (requests_.empty() || requests_.front().made >= exposed_after) continue;
      lock.unlock();
      const cv::Mat image = input.decode();
      lock.lock();
      if (!image.empty()) answer(lock, exposed_after, {image});
    }
  }

  std::string explain_delay() const {
    const std::string patience = common::format_duration(options_.patience);
    if (current_reader_ == 0 || streaming_reader_ != current_reader_) {
      return "it did not start in " + patience + "; check that it is on, and that a pipeline's plugins are installed";
    }
    return "no fresh frame came in " + patience + "; it is frozen, or stalls for longer than its lag allows";
  }

  void give_up(Lock& lock, const std::string& problem) {
    current_reader_ = 0;
    answer(lock, read_clock(), {.problem = fmt::format("no picture from {}: {}", camera_name(source_), problem)});
  }

  void answer(Lock& lock, common::Seconds made_by, const Capture& capture) {
    while (!requests_.empty() && requests_.front().made <= made_by) {
      auto done = std::move(requests_.front().done);
      requests_.pop_front();
      lock.unlock();
      std::exchange(done, nullptr)(capture);
      lock.lock();
    }
  }

  const std::string source_;
  const common::Seconds lag_;
  const CameraOptions options_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Request> requests_;  // Oldest first.
  int current_reader_ = 0;        // Zero if there is none.
  int streaming_reader_ = 0;      // The last that got a frame.
  int readers_started_ = 0;
  int running_readers_ = 0;
  bool closing_ = false;
};

class Camera : public FrameSource {
 public:
  explicit Camera(std::shared_ptr<CameraCore> core)
      : core_(std::move(core)), watchdog_([core = core_] { core->supervise(); }) {}

  ~Camera() override {
    core_->close();
    // A callback may hold the last reference to its camera.
    if (watchdog_.get_id() == std::this_thread::get_id()) {
      watchdog_.detach();
    } else {
      watchdog_.join();
    }
  }

  void capture(std::function<void(Capture)> done) override { core_->request(std::move(done)); }

 private:
  std::shared_ptr<CameraCore> core_;
  std::thread watchdog_;
};

/// OpenCV and FFmpeg print their warnings over the progress display, credentials and all.
void silence_video_libraries() {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);
}

}  // namespace

std::shared_ptr<FrameSource> make_camera(const std::string& source, common::Seconds lag, CameraOptions options) {
  silence_video_libraries();
  return std::make_shared<Camera>(std::make_shared<CameraCore>(source, lag, options));
}

}  // namespace protocols
