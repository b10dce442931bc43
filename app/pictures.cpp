#include "app/pictures.hpp"

#include <fmt/core.h>

#include "language/yaml_document.hpp"
#include "screens/picture.hpp"

namespace app {

cv::Mat read_picture(const std::filesystem::path& file, cv::Mat (&decode)(std::string_view)) {
  if (!std::filesystem::exists(file)) throw language::InputError(fmt::format("{}: no such file", file.string()));
  try {
    return decode(language::read_bytes(file, screens::largest_picture_megabytes));
  } catch (const screens::PictureError& error) {
    throw language::InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace app
