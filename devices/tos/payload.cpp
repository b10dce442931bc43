#include "devices/tos/payload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <opencv2/core.hpp>
#include <vector>

#include "common/text.hpp"
#include "devices/bytes.hpp"
#include "screens/picture.hpp"

// Boards are trained and judged on what Pillow makes of an image, which OpenCV's grey and resize do not reproduce.
namespace devices::tos {
namespace {

constexpr int weight_bits = 22;

double cubic_kernel(double x) {
  x = std::abs(x);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
}

// Stretches each row to `size` pixels and transposes, so that two calls do both axes.
cv::Mat1b stretch_and_transpose(const cv::Mat1b& image, int size) {
  const double scale = static_cast<double>(image.cols) / size;
  const double width = std::max(scale, 1.0);
  cv::Mat1b result(size, image.rows);
  for (int i = 0; i < size; ++i) {
    const double centre = (i + 0.5) * scale;
    const int first = std::max(0.0, std::trunc(centre - 2 * width + 0.5));
    const int end = std::min<double>(image.cols, std::trunc(centre + 2 * width + 0.5));
    std::vector<double> exact(end - first);
    for (int j = first; j < end; ++j) exact[j - first] = cubic_kernel((j + 0.5 - centre) / width);
    const double sum = std::accumulate(exact.begin(), exact.end(), 0.0);
    std::vector<int64_t> weights(exact.size());
    std::transform(exact.begin(), exact.end(), weights.begin(),
                   [&](double weight) { return std::llround(weight / sum * (1 << weight_bits)); });
    for (int row = 0; row < image.rows; ++row) {
      const auto value =
          std::inner_product(weights.begin(), weights.end(), image[row] + first, int64_t{1} << (weight_bits - 1));
      result(i, row) = std::clamp<int64_t>(value >> weight_bits, 0, 255);
    }
  }
  return result;
}

std::string grey_pixels(std::string_view file, cv::Size size) {
  cv::Mat3b colour;
  try {
    colour = screens::decode_picture_as_stored(file);
  } catch (const screens::PictureError& error) {
    throw Malformed(error.what());
  }
  cv::Mat1b grey(colour.size());
  std::transform(colour.begin(), colour.end(), grey.begin(),
                 [](const cv::Vec3b& bgr) { return (19595 * bgr[2] + 38470 * bgr[1] + 7471 * bgr[0] + 32768) >> 16; });
  const auto result = stretch_and_transpose(stretch_and_transpose(grey, size.width), size.height);
  return {result.ptr<char>(), result.total()};
}

}  // namespace

const DataType& data_type(std::string_view name) {
  static constexpr std::array<DataType, 4> types = {{{"image-grayscale", 1, DataType::Source::image},
                                                     {"audio-pcm-16khz-mono-s16", 2, DataType::Source::wav},
                                                     {"raw-int8", 1},
                                                     {"raw-float", 4}}};
  std::vector<std::string> names;
  for (const auto& type : types) {
    if (type.name == name) return type;
    names.emplace_back(type.name);
  }
  throw Malformed(fmt::format("there is no data type '{}'; {}", name, common::suggest(name, names)));
}

std::string load_payload(const std::filesystem::path& file, const DataType& type, bool qqvga) {
  auto bytes = read_bytes(file);
  try {
    if (type.source == DataType::Source::image) {
      bytes = grey_pixels(bytes, qqvga ? cv::Size(160, 120) : cv::Size(96, 96));
    }
    if (type.source == DataType::Source::wav) bytes = wav_samples(bytes);
    if (bytes.empty()) throw Malformed("it holds no data");
    if (bytes.size() % type.unit_bytes != 0) {
      throw Malformed(fmt::format("{} bytes are not whole units of {}", bytes.size(), type.unit_bytes));
    }
  } catch (const Malformed& error) {
    throw Malformed(fmt::format("cannot send {}: {}", file.string(), error.what()));
  }
  return bytes;
}

}  // namespace devices::tos
