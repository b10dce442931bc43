#include "media/codecs.hpp"

#include <dlfcn.h>

#include <opencv2/videoio.hpp>
#include <stdexcept>

#include "common/resources.hpp"
#include "media/modules/exports.hpp"

namespace media {
namespace {

template <class Function>
Function* load(const char* module, const char* name) {
  void* library = dlopen((common::program_folder() / module).c_str(), RTLD_LAZY);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) throw std::runtime_error(std::string("the installation is incomplete: ") + dlerror());
  return reinterpret_cast<Function*>(function);
}

}  // namespace

cv::Mat decode_image(std::string_view file, int flags) {
  static auto* const decode =
      load<decltype(orchestrator_decode_image)>("imgcodecs_module.so", "orchestrator_decode_image");
  cv::Mat image;
  try {
    decode(cv::Mat(1, static_cast<int>(file.size()), CV_8U, const_cast<char*>(file.data())), flags, image);
  } catch (const cv::Exception&) {
    return {};
  }
  return image;
}

std::string encode_image(const std::string& extension, const cv::Mat& image, const std::vector<int>& options) {
  static auto* const encode =
      load<decltype(orchestrator_encode_image)>("imgcodecs_module.so", "orchestrator_encode_image");
  std::vector<uchar> file;
  encode(extension, image, options, file);
  return {file.begin(), file.end()};
}

std::unique_ptr<cv::VideoCapture> new_video_capture() {
  static auto* const create =
      load<decltype(orchestrator_new_video_capture)>("videoio_module.so", "orchestrator_new_video_capture");
  return std::unique_ptr<cv::VideoCapture>(create());
}

}  // namespace media
