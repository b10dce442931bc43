#include <fmt/core.h>

#include <cstring>
#include <numeric>
#include <optional>

#include "twin/linked_device.hpp"

namespace twin {
namespace {

using firmware::DataType;

template <class Unit>
std::vector<Unit> units_of(const std::string& bytes) {
  std::vector<Unit> units(bytes.size() / sizeof(Unit));
  std::memcpy(units.data(), bytes.data(), units.size() * sizeof(Unit));
  return units;
}

// Horizontal stripes change from row to row, and vertical ones from column to column.
std::string judge_stripes(const std::vector<uint8_t>& pixels) {
  const size_t width = pixels.size() == 96UL * 96 ? 96 : 160;
  double down = 1;
  double across = 1;
  for (size_t at = width; at < pixels.size(); ++at) {
    down += std::abs(pixels[at] - pixels[at - width]);
    if (at % width != 0) across += std::abs(pixels[at] - pixels[at - 1]);
  }
  const double percent = 100 * down / (down + across);
  return fmt::format("Horizontal score: {:.1f}% Vertical score: {:.1f}%", percent, 100 - percent);
}

std::string judge_pitch(const std::vector<int16_t>& samples) {
  size_t rises = 0;
  for (size_t at = 1; at < samples.size(); ++at) rises += samples[at - 1] < 0 && samples[at] >= 0 ? 1 : 0;
  const size_t hertz = rises * 16000 / samples.size();
  return fmt::format("Heard {} ({}) @{}ms",
                     hertz == 0    ? "silence"
                     : hertz < 600 ? "low"
                                   : "high",
                     hertz, samples.size() / 16);
}

template <class Unit>
std::string add_up(const std::vector<Unit>& values) {
  return fmt::format("Count {} Sum {}", values.size(), std::accumulate(values.begin(), values.end(), 0.0));
}

/// The real device module from firmware/, with a small stand-in for a model.
class InferenceBoard : public LinkedDevice {
 public:
  explicit InferenceBoard(DataType type) : LinkedDevice(1, serial_byte_time), type_(type) {}

 private:
  static InferenceBoard& self(void* context) { return *static_cast<InferenceBoard*>(context); }

  void connected(size_t /*port*/) override {
    const auto read = [](void* context) {
      auto& input = self(context).input_;
      if (input.empty()) return -1;
      const int byte = static_cast<uint8_t>(input.front());
      input.remove_prefix(1);
      return byte;
    };
    module_.emplace(type_,
                    firmware::SerialPort{read, [](char byte, void* context) { self(context).output_ += byte; }, this});
  }

  void received(size_t /*port*/, std::string_view bytes) override {
    constexpr Seconds inference_time = 0.2;
    for (input_ = bytes; !input_.empty();) {
      module_->process_input([](auto& input, void* context) { return self(context).take(input); }, this);
      emit(0, std::exchange(output_, {}));
      if (std::exchange(complete_, false)) emit(0, infer() + "\r\n", inference_time);
    }
  }

  bool take(const firmware::InputBuffer& input) {
    constexpr uint32_t most_units = 1 << 20;
    const bool known_size = input.total == 96 * 96 || input.total == 160 * 120;
    if (input.total > most_units || (type_ == DataType::image_grayscale && !known_size)) return false;
    const size_t unit = type_ == DataType::raw_float ? 4 : type_ == DataType::audio_pcm_16khz_mono_s16 ? 2 : 1;
    data_.resize(input.offset * unit);
    data_.append(static_cast<const char*>(input.data), input.length * unit);
    complete_ = input.offset + input.length == input.total;
    return true;
  }

  std::string infer() const {
    if (type_ == DataType::image_grayscale) return judge_stripes(units_of<uint8_t>(data_));
    if (type_ == DataType::audio_pcm_16khz_mono_s16) return judge_pitch(units_of<int16_t>(data_));
    return type_ == DataType::raw_int8 ? add_up(units_of<int8_t>(data_)) : add_up(units_of<float>(data_));
  }

  DataType type_;
  std::optional<firmware::TestOverSerial> module_;
  std::string_view input_;
  std::string output_;
  std::string data_;
  bool complete_ = false;
};

}  // namespace

std::unique_ptr<LinkedDevice> make_inference_board(firmware::DataType type) {
  return std::make_unique<InferenceBoard>(type);
}

}  // namespace twin
