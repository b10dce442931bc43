#include "twin/pty_port.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/inotify.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <system_error>

namespace twin {
namespace {

int pty_call(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "the twin cannot make a pty");
  return result;
}

constexpr int pty_flags = O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC;

}  // namespace

PtyPort::PtyPort(boost::asio::io_context& context, std::filesystem::path symlink, std::shared_ptr<protocols::Link> link,
                 InRealTime in_real_time)
    : symlink_(std::move(symlink)),
      link_(std::move(link)),
      in_real_time_(std::move(in_real_time)),
      master_(context, pty_call(posix_openpt(pty_flags))),
      slave_(context),
      openings_(context, pty_call(inotify_init1(IN_NONBLOCK | IN_CLOEXEC))) {
  std::array<char, 64> device{};
  pty_call(unlockpt(master_.native_handle()));
  pty_call(-ptsname_r(master_.native_handle(), device.data(), device.size()));
  slave_.assign(pty_call(open(device.data(), pty_flags)));
  termios mode{};
  pty_call(tcgetattr(slave_.native_handle(), &mode));
  cfmakeraw(&mode);
  pty_call(tcsetattr(slave_.native_handle(), TCSANOW, &mode));
  // inotify merges equal events that follow each other. Watching the folder too keeps them apart, for counting.
  const std::filesystem::path folder = std::filesystem::path(device.data()).parent_path();
  pty_call(inotify_add_watch(openings_.native_handle(), folder.c_str(), IN_OPEN | IN_CLOSE));
  device_watch_ = pty_call(inotify_add_watch(openings_.native_handle(), device.data(), IN_OPEN | IN_CLOSE));
  master_.non_blocking(true);

  if (std::filesystem::is_symlink(symlink_)) std::filesystem::remove(symlink_);  // Left by a twin that was killed.
  // By way of this process, so that a killed twin's link leads nowhere, not to whoever gets the pty's number next.
  std::filesystem::create_symlink(fmt::format("/proc/{}/fd/{}", getpid(), slave_.native_handle()), symlink_);
}

PtyPort::~PtyPort() {
  link_->close();
  std::error_code ignored;
  std::filesystem::remove(symlink_, ignored);
}

void PtyPort::start() {
  read_openings();
  read_bytes();
}

// Any call of `in_real_time_` may unplug the port, so the handlers keep it alive until they are done.
void PtyPort::read_bytes() {
  master_.async_wait(boost::asio::posix::descriptor_base::wait_read, [port = weak_from_this()](auto error) {
    const auto self = port.lock();
    if (error || !self) return;
    std::array<char, 1024> bytes{};
    const size_t count = self->master_.read_some(boost::asio::buffer(bytes), error);
    self->in_real_time_([&] { self->link_->write(std::string(bytes.data(), count)); });
    self->read_bytes();
  });
}

void PtyPort::read_openings() {
  openings_.async_wait(boost::asio::posix::descriptor_base::wait_read, [port = weak_from_this()](auto error) {
    const auto self = port.lock();
    if (error || !self) return;
    std::array<char, 4096> events{};
    const ssize_t size = read(self->openings_.native_handle(), events.data(), events.size());
    inotify_event event{};
    for (ssize_t at = 0; at < size; at += static_cast<ssize_t>(sizeof event + event.len)) {
      std::memcpy(&event, &events.at(at), sizeof event);
      if (event.wd != self->device_watch_) continue;
      if ((event.mask & IN_OPEN) != 0 && self->holders_++ == 0) self->on_first_opening();
      if ((event.mask & IN_CLOSE) != 0 && self->holders_ > 0) --self->holders_;
    }
    self->read_openings();
  });
}

void PtyPort::on_first_opening() {
  const auto received = [this](const std::string& bytes) {
    boost::system::error_code ignored;  // What nobody reads is lost, as on a wire.
    master_.write_some(boost::asio::buffer(bytes), ignored);
  };
  in_real_time_([&] {
    tcflush(slave_.native_handle(), TCIFLUSH);
    link_->open({.received = received});
  });
}

}  // namespace twin
