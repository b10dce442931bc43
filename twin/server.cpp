#include "twin/server.hpp"

#include <utility>  // Boost 1.74's Asio needs it first.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <boost/asio/steady_timer.hpp>
#include <chrono>
#include <deque>
#include <future>
#include <mutex>
#include <stdexcept>

#include "twin/mjpeg_service.hpp"
#include "twin/pty_port.hpp"
#include "twin/tcp_port.hpp"

namespace twin {

class Server::Loop {
 public:
  Loop(std::unique_ptr<Twin> twin, const ServerOptions& options) : twin_(std::move(twin)) {
    claim_folder(options.folder);
    addresses_.gantry = std::filesystem::absolute(options.folder / "gantry");
    addresses_.feeders = std::filesystem::absolute(options.folder / "feeders");
    cameras_ = std::make_unique<MjpegService>(*context_, options.port, options.camera_lag, in_real_time_);
    addresses_.carriage_camera = cameras_->add("/carriage.mjpg", twin_->carriage_camera());
    int number = 0;  // Names may hold anything, so the path has the terminal's place on the bench.
    for (const std::string& terminal : twin_->terminals()) {
      const std::string path = fmt::format("/terminal-{}.mjpg", ++number);
      if (auto camera = twin_->fixed_camera(terminal)) addresses_.fixed_cameras[terminal] = cameras_->add(path, camera);
    }
    offer_devices(options.folder);
    run_twin([] {});
    serving_ = std::async(std::launch::async, [this] { context_->run(); });
  }

  ~Loop() { halt(); }

  const Addresses& addresses() const { return addresses_; }

  Counters counters() const {
    const std::lock_guard lock(mutex_);
    return counters_;
  }

  void stop() {
    halt();
    if (!serving_.valid()) return;
    advance_twin();
    gantry_.reset();
    feeders_.reset();
    device_ptys_.clear();
    sockets_.clear();
    cameras_.reset();
    timer_.reset();
    folder_.reset();
    context_.reset();
    serving_.get();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr common::Seconds longest_sleep = 0.1;  // Keeps counters fresh, and notices a cable's return.

  /// The lock goes with the process, so a killed twin leaves none behind.
  void claim_folder(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) throw std::runtime_error(fmt::format("the twin cannot open the folder {}", folder.string()));
    folder_ = std::make_unique<boost::asio::posix::stream_descriptor>(*context_, descriptor);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
      throw std::runtime_error(
          fmt::format("another twin is serving in {}; stop it or choose another folder", folder.string()));
    }
  }

  void offer_devices(const std::filesystem::path& folder) {
    int number = 0;
    for (const std::string& device : twin_->devices()) {
      const auto links = twin_->device_links(device);
      auto& at = addresses_.devices[device];
      if (links.size() == 1) {
        const bool fit_for_a_file = device.size() < 200 && device.find('/') == std::string::npos;
        const auto name = fit_for_a_file ? "device-" + device : fmt::format("device.{}", ++number);
        at["port"] = std::filesystem::absolute(folder / name);
        device_ptys_[device];
      } else {
        at["app"] = "tcp://" + sockets_.emplace_back(*context_, links[0], in_real_time_).host_and_port();
        at["hmi"] = "ws://" + sockets_.emplace_back(*context_, links[1], in_real_time_).host_and_port();
      }
    }
  }

  void halt() {
    if (!serving_.valid()) return;
    context_->stop();
    serving_.wait();
  }

  common::Seconds advance_twin() {
    const common::Seconds now = std::chrono::duration<double>(Clock::now() - started_).count();
    twin_->advance_to(now);
    const std::lock_guard lock(mutex_);
    counters_ = twin_->counters();
    return now;
  }

  void run_twin(const std::function<void()>& action) {
    const common::Seconds now = advance_twin();
    action();
    follow_cable(gantry_, twin_->gantry_plugged(), addresses_.gantry, twin_->gantry_link());
    follow_cable(feeders_, twin_->feeder_plugged(), addresses_.feeders, twin_->feeder_link());
    for (auto& [device, pty] : device_ptys_) {
      follow_cable(pty, twin_->device_plugged(device), addresses_.devices.at(device).at("port"),
                   twin_->device_links(device)[0]);
    }
    const std::chrono::duration<double> next(std::min(twin_->next_event(), now + longest_sleep));
    timer_->expires_at(started_ + std::chrono::ceil<Clock::duration>(next));
    timer_->async_wait([this](auto cancelled) {
      if (!cancelled) run_twin([] {});
    });
  }

  void follow_cable(std::shared_ptr<PtyPort>& port, bool plugged, const std::filesystem::path& symlink,
                    std::shared_ptr<protocols::Link> link) {
    if (!plugged) return port.reset();
    if (port) return;
    port = std::make_shared<PtyPort>(*context_, symlink, std::move(link), in_real_time_);
    port->start();
  }

  std::unique_ptr<Twin> twin_;
  const Clock::time_point started_ = Clock::now();
  const InRealTime in_real_time_ = [this](const std::function<void()>& action) { run_twin(action); };
  Addresses addresses_;
  mutable std::mutex mutex_;
  Counters counters_;

  std::unique_ptr<boost::asio::io_context> context_ = std::make_unique<boost::asio::io_context>();
  std::unique_ptr<boost::asio::steady_timer> timer_ = std::make_unique<boost::asio::steady_timer>(*context_);
  std::unique_ptr<boost::asio::posix::stream_descriptor> folder_;
  std::unique_ptr<MjpegService> cameras_;
  std::shared_ptr<PtyPort> gantry_;
  std::shared_ptr<PtyPort> feeders_;
  std::map<std::string, std::shared_ptr<PtyPort>> device_ptys_;
  std::deque<TcpPort> sockets_;
  std::future<void> serving_;
};

Server::Server(std::unique_ptr<Twin> twin, const ServerOptions& options)
    : loop_(std::make_unique<Loop>(std::move(twin), options)) {}

Server::~Server() = default;

const Server::Addresses& Server::addresses() const {
  return loop_->addresses();
}

Counters Server::counters() const {
  return loop_->counters();
}

void Server::stop() {
  loop_->stop();
}

}  // namespace twin
