#pragma once

#include <opencv2/dnn/dnn.hpp>
#include <string>

namespace vision {

/// One of the models in vision/models.
class Network {
 public:
  /// Throws std::runtime_error if the file is missing.
  explicit Network(const std::string& name);

  /// From a floating-point picture to a matrix with a row for each output channel. Valid until the next call.
  cv::Mat1f run(const cv::Mat& picture);

 private:
  cv::dnn::Net net_;
};

/// The content of a file in vision/models. Throws std::runtime_error if it is missing.
std::string model_file(const std::string& name);

}  // namespace vision
