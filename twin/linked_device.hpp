#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "firmware/test_over_serial.hpp"
#include "twin/payment_terminal.hpp"
#include "twin/usb_link.hpp"

namespace twin {

/// A device under test on the bench, with its serial port or its sockets.
class LinkedDevice {
 public:
  /// A socket's bytes take no time of their own, so its `byte_time` is 0.
  LinkedDevice(size_t port_count, Seconds byte_time);
  virtual ~LinkedDevice() = default;
  LinkedDevice(const LinkedDevice&) = delete;
  LinkedDevice& operator=(const LinkedDevice&) = delete;

  const std::vector<std::shared_ptr<UsbLink>>& links() const { return links_; }
  Seconds next_event() const;
  void advance_to(Seconds now);

 protected:
  virtual void connected(size_t port) = 0;
  virtual void received(size_t port, std::string_view bytes) = 0;
  virtual Seconds next_timer() const { return common::never; }
  virtual void run_timers() {}

  void emit(size_t port, std::string bytes, Seconds delay = 0);
  bool ever_connected() const { return ever_connected_; }
  Seconds now() const { return now_; }

 private:
  class Port : public Board {
   public:
    Port(LinkedDevice& device, size_t index) : device_(device), index_(index) {}

    void hardware_reset() override;
    void receive(std::string_view bytes) override;
    std::string take_output() override;
    Seconds next_event() const override { return output_.empty() ? common::never : output_.front().first; }
    void advance_to(Seconds now) override { now_ = now; }
    void emit(std::string bytes, Seconds delay);

   private:
    LinkedDevice& device_;
    size_t index_;
    Seconds heard_at_ = 0;  // When the last of the host's bytes is through the wire.
    std::deque<std::pair<Seconds, std::string>> output_;
  };

  Seconds byte_time_;
  Seconds now_ = 0;
  bool ever_connected_ = false;
  std::deque<Port> ports_;
  std::vector<std::shared_ptr<UsbLink>> links_;
};

inline constexpr Seconds serial_byte_time = 10.0 / 115200;

// One file each.
std::unique_ptr<LinkedDevice> make_inference_board(firmware::DataType type);
std::unique_ptr<LinkedDevice> make_log_port(PaymentTerminal& terminal);
std::unique_ptr<LinkedDevice> make_pid_board();
/// Port 0 is for apps, and port 1 for the HMI.
std::unique_ptr<LinkedDevice> make_sdl_core();

}  // namespace twin
