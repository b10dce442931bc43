#include "vision/network.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "common/resources.hpp"

namespace vision {

std::string model_file(const std::string& name) {
  const auto path = common::resource_path("vision/models/" + name);
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string() + "; keep the folder share beside the program");
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

Network::Network(const std::string& name) {
  const auto onnx = model_file(name + ".onnx");
  net_ = cv::dnn::readNetFromONNX(onnx.data(), onnx.size());
}

cv::Mat1f Network::run(const cv::Mat& picture) {
  net_.setInput(cv::dnn::blobFromImage(picture));
  const auto output = net_.forward();
  return output.reshape(1, output.size[1]);
}

}  // namespace vision
