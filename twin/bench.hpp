#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "firmware/test_over_serial.hpp"
#include "twin/display.hpp"
#include "twin/grbl.hpp"
#include "twin/payment_terminal.hpp"
#include "twin/workspace.hpp"

namespace twin {

/// One terminal as it stands on the bench, in rig coordinates.
struct BenchTerminal {
  std::string name;
  std::vector<Key> keys;
  std::vector<Solid> solids;
  DisplayKind display = DisplayKind::dot_matrix;
  Vec2 display_centre;
  ApplicationSettings application;
  int servo = 0;  // 0 for none, like the power channel.
  int card_in_degrees = 120;
  int card_out_degrees = 30;
  int power_channel = 0;
  std::optional<Area> camera_blocked_within;  // Only if it has a camera of its own.
};

struct BenchDevice {
  enum class Kind { inference_board, log_port, pid_board, sdl_core };

  std::string name;
  Kind kind = Kind::inference_board;
  firmware::DataType data_type = firmware::DataType::image_grayscale;
  size_t terminal = 0;  // Whose log port it is.
};

/// What is physically there, whatever the product's rig and model files say.
struct Bench {
  GrblSetup gantry;
  Vec2 camera_offset;  // From the tool to the middle of what the carriage camera sees.
  std::vector<BenchTerminal> terminals;
  std::vector<BenchDevice> devices;

  std::vector<std::string> terminal_names() const;
  std::vector<std::string> device_names() const;
  /// Keys come terminal by terminal.
  Obstacles obstacles() const;
};

/// Throws language::InputError with every mistake in the file and in the terminal builds that it names.
Bench load_bench(const std::filesystem::path& file);

}  // namespace twin
