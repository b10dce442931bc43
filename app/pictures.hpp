#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <string_view>

namespace app {

/// A picture that the command line names, by one of the decoders in screens/picture.hpp. Throws language::InputError.
cv::Mat read_picture(const std::filesystem::path& file, cv::Mat (&decode)(std::string_view));

}  // namespace app
