#include "tests/nodes/slow_network.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstring>
#include <deque>
#include <future>
#include <string>

namespace {

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

// A thread has its own network namespace, so this one's stays as it is.
void on_another_thread(const std::function<void()>& work) {
  std::async(std::launch::async, work).get();
}

int open_tunnel(const char* own_address, const char* other_address) {
  const int tunnel = checked(open("/dev/net/tun", O_RDWR | O_CLOEXEC), "/dev/net/tun");
  const int control = checked(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), "socket");
  ifreq request{};
  request.ifr_flags = IFF_TUN | IFF_NO_PI;
  checked(ioctl(tunnel, TUNSETIFF, &request), "making a tunnel");
  for (const auto& [command, text] : {std::pair{SIOCSIFADDR, own_address}, std::pair{SIOCSIFDSTADDR, other_address}}) {
    const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {inet_addr(text)}};
    std::memcpy(&request.ifr_addr, &address, sizeof address);
    checked(ioctl(control, command, &request), "setting an address");
  }
  request.ifr_flags = IFF_UP | IFF_RUNNING;
  checked(ioctl(control, SIOCSIFFLAGS, &request), "bringing a tunnel up");
  close(control);
  return tunnel;
}

}  // namespace

SlowNetwork::SlowNetwork(std::chrono::milliseconds delay_each_way) : delay_(delay_each_way) {
  const std::array<const char*, 2> addresses = {"10.77.0.1", "10.77.0.2"};
  for (const int side : {near, far}) {
    on_another_thread([&] {
      checked(unshare(CLONE_NEWNET), "making a network namespace");
      namespaces_.at(side) = checked(open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC), "opening a namespace");
      tunnels_.at(side) = open_tunnel(addresses.at(side), addresses.at(1 - side));
    });
  }
  carrier_ = std::jthread([this](const std::stop_token& stop) { carry(stop); });
}

SlowNetwork::~SlowNetwork() {
  carrier_ = {};
  for (const int descriptor : {tunnels_[near], tunnels_[far], namespaces_[near], namespaces_[far]}) close(descriptor);
}

void SlowNetwork::on(Side side, const std::function<void()>& start) const {
  on_another_thread([&] {
    checked(setns(namespaces_.at(side), CLONE_NEWNET), "entering a namespace");
    start();
  });
}

void SlowNetwork::carry(const std::stop_token& stop) const {
  using Clock = std::chrono::steady_clock;
  struct Packet {
    Clock::time_point due;
    int to;
    std::string bytes;
  };
  std::deque<Packet> under_way;
  std::array<char, 2048> buffer{};
  while (!stop.stop_requested()) {
    std::array<pollfd, 2> ends = {{{tunnels_[near], POLLIN, 0}, {tunnels_[far], POLLIN, 0}}};
    poll(ends.data(), ends.size(), under_way.empty() ? 50 : 1);
    for (const int side : {near, far}) {
      const auto size =
          (ends.at(side).revents & POLLIN) != 0 ? read(tunnels_.at(side), buffer.data(), buffer.size()) : 0;
      if (size > 0 && !cut_)
        under_way.push_back({Clock::now() + delay_, tunnels_.at(1 - side), std::string(buffer.data(), size)});
    }
    for (; !under_way.empty() && under_way.front().due <= Clock::now(); under_way.pop_front()) {
      const auto& packet = under_way.front();
      checked(static_cast<int>(write(packet.to, packet.bytes.data(), packet.bytes.size())), "passing a packet on");
    }
  }
}
