#include "media/modules/exports.hpp"

void orchestrator_decode_image(const cv::Mat& file, int flags, cv::Mat& image) {
  image = cv::imdecode(file, flags);
}

void orchestrator_encode_image(const std::string& extension, const cv::Mat& image, const std::vector<int>& options,
                               std::vector<uchar>& file) {
  cv::imencode(extension, image, file, options);
}
