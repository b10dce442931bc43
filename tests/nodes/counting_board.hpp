#pragma once

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

/// A device on a pty that answers `pay N` with `paid N`, and so knows which cases really ran. It can hold one up.
class CountingBoard {
 public:
  /// It does not answer the payment of this ordinal, from 1, until `release`.
  explicit CountingBoard(size_t held_payment = 0) : held_payment_(held_payment) {
    termios raw{};
    cfmakeraw(&raw);
    std::array<char, 100> name{};
    if (openpty(&master_, &slave_, name.data(), &raw, nullptr) != 0) throw std::runtime_error("no pty");
    for (const int end : {master_, slave_}) fcntl(end, F_SETFD, FD_CLOEXEC);
    port = name.data();
    server_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
  }
  ~CountingBoard() {
    server_ = {};
    close(master_);
    close(slave_);
  }
  CountingBoard(const CountingBoard&) = delete;
  CountingBoard& operator=(const CountingBoard&) = delete;

  /// Gives the N that it holds.
  int wait_until_holding() {
    std::unique_lock lock(mutex_);
    if (!paid_more_.wait_for(lock, std::chrono::minutes(3), [&] { return payments_.size() >= held_payment_; }))
      throw std::runtime_error("the payment to hold never came");
    return payments_[held_payment_ - 1];
  }
  void release() { answer(wait_until_holding()); }
  std::vector<int> payments() {
    const std::lock_guard lock(mutex_);
    return payments_;
  }

  std::string port;

 private:
  void answer(int number) const {
    const auto line = "paid " + std::to_string(number) + "\n";
    if (write(master_, line.data(), line.size()) < 0) throw std::runtime_error("the pty is gone");
  }

  void serve(const std::stop_token& stop) {
    for (std::string line; !stop.stop_requested();) {
      pollfd ready{master_, POLLIN, 0};
      char byte = 0;
      if (poll(&ready, 1, 20) <= 0 || read(master_, &byte, 1) != 1) continue;
      line += byte;
      if (byte != '\n') continue;
      const std::lock_guard lock(mutex_);
      payments_.push_back(std::stoi(std::exchange(line, "").substr(4)));
      if (payments_.size() != held_payment_) answer(payments_.back());
      paid_more_.notify_all();
    }
  }

  size_t held_payment_;
  int master_ = -1;
  int slave_ = -1;
  std::mutex mutex_;
  std::condition_variable paid_more_;
  std::vector<int> payments_;
  std::jthread server_;
};
