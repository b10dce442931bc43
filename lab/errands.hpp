#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "control/simulator.hpp"
#include "execution/elsewhere.hpp"
#include "lab/protocol.hpp"
#include "screens/inspector.hpp"

namespace lab {

struct ScreenTask {
  int width = 0;
  int height = 0;
  vision::DisplaySetup setup;
  screens::Inquiry inquiry;
};

/// How long an errand may take, there and back, before it is done at home instead.
Seconds deadline_of(Errand::Kind kind);

/// Does other nodes' errands. Use one per thread.
class ErrandWorker {
 public:
  /// Throws std::exception for a task that makes no sense.
  std::string perform(const Errand& errand);

 private:
  std::optional<screens::Inspector> reader_;
  control::Simulator simulator_{{.trusts_sender = false}};
};

/// Sends a rig's errands out while that works. Any thread may use it.
class ErrandSender : public execution::Elsewhere {
 public:
  using Send = std::function<ErrandResult(const Errand&)>;

  explicit ErrandSender(Send send) : send_(std::move(send)) {}

  void follow(Helpers helpers);
  std::optional<vision::Reading> read_screen(const cv::Mat& frame, const vision::DisplaySetup& setup,
                                             const screens::Inquiry& inquiry) override;
  int simulators() override { return workers(Errand::Kind::simulate); }
  std::optional<control::BatchResult> simulate(const control::Batch& batch) override;

 private:
  struct Outlet {
    int workers = 0;
    std::chrono::steady_clock::time_point rests_until;
  };

  int workers(Errand::Kind kind);
  std::optional<std::string> run(const Errand& errand);

  Send send_;
  std::mutex mutex_;
  std::map<Errand::Kind, Outlet> outlets_;
};

}  // namespace lab
