#pragma once

#include <stdint.h>

// The device side of Test-over-Serial. It uses no heap and no C++ library, so it builds for an AVR as for a host.
namespace firmware {

enum class DataType : uint8_t { image_grayscale, audio_pcm_16khz_mono_s16, raw_int8, raw_float };

/// The board's serial port. `read` gives the next byte, or -1 at once if there is none.
struct SerialPort {
  int (*read)(void* context);
  void (*write)(char byte, void* context);
  void* context;
};

/// One line's data. All counts are in units: pixels, samples or floats.
struct InputBuffer {
  const void* data;  // Aligned for its units, and valid during the call only.
  uint32_t length;
  uint32_t offset;
  uint32_t total;
};

/// Returning false aborts the transfer.
using InputHandler = bool (*)(const InputBuffer& input, void* context);

class TestOverSerial {
 public:
  /// The board's shared instance. The first call decides its type and port.
  static TestOverSerial& instance(DataType type, SerialPort port);

  TestOverSerial(DataType type, SerialPort port) : type_(type), port_(port) {}

  /// From `!TEST` until reset. The application should leave its sensor alone meanwhile.
  bool is_test_mode() const { return test_mode_; }
  /// Handles at most one line, and never waits. Without a handler, data lines are not acknowledged.
  void process_input(InputHandler handler, void* context = nullptr);

  void print(const char* text) const;
  void print(uint32_t number) const;

 private:
  static constexpr uint8_t line_capacity = 64;
  static constexpr uint8_t data_capacity = 48;

  void handle_command();
  void begin_transfer(const char* type, const char* size);
  void handle_data(InputHandler handler, void* context);
  uint8_t decode_line();
  void end_transfer(const char* verdict);

  DataType type_;
  SerialPort port_;
  bool test_mode_ = false;
  bool transferring_ = false;
  uint32_t total_bytes_ = 0;
  uint32_t received_bytes_ = 0;
  uint8_t line_size_ = 0;
  char line_[line_capacity + 1] = {};
  alignas(float) uint8_t data_[data_capacity] = {};
};

}  // namespace firmware
