#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace twin {

/// An outline font. Use each on one thread only.
class Typeface {
 public:
  explicit Typeface(const std::string& file);

  /// Draws UTF-8 text around `centre` on a BGR picture, smaller than `size_px` if it would be wider than `room_px`.
  void draw(cv::Mat& picture, std::string_view text, cv::Point centre, int size_px, int room_px, cv::Vec3b colour);

 private:
  int width_px(const std::u32string& text, int size_px);

  std::shared_ptr<FT_LibraryRec_> library_;
  std::shared_ptr<FT_FaceRec_> face_;
};

}  // namespace twin
