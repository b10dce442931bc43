#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "control/batch.hpp"
#include "screens/inquiry.hpp"
#include "vision/reading.hpp"

namespace execution {

/// Other nodes' workers. Calls block, and come from any thread. When one gives nothing, the caller does the work.
class Elsewhere {
 public:
  virtual ~Elsewhere() = default;

  virtual std::optional<vision::Reading> read_screen(const cv::Mat& frame, const vision::DisplaySetup& setup,
                                                     const screens::Inquiry& inquiry) = 0;
  /// How many batches they can simulate at once just now.
  virtual int simulators() = 0;
  virtual std::optional<control::BatchResult> simulate(const control::Batch& batch) = 0;
};

}  // namespace execution
