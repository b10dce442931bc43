#include <fmt/core.h>

#include "app/commands.hpp"
#include "common/text.hpp"
#include "devices/bytes.hpp"
#include "devices/tos/session.hpp"
#include "protocols/open_link.hpp"

namespace app {
namespace {

struct SerialTestOptions {
  std::string example;
  std::string config;
  std::string port = "/dev/ttyACM0";
  std::string verbose = "test";
  int baud = 9600;
  int lines_in_flight = 1;
};

// As with the script that this replaces, whatever goes wrong with the configuration or the board gives status 1.
ExitStatus serial_test(const SerialTestOptions& options) {
  using devices::tos::Verbosity;
  if (options.config.empty() && options.example.empty())
    throw language::InputError("give --config FILE or --example NAME");
  const auto print = [](const std::string& line) {
    fmt::print("{}\n", line);
    std::fflush(stdout);
  };
  auto config = std::make_shared<devices::tos::Config>();
  try {
    const auto shipped = fmt::format("examples/{}/data/serial_test_config.json", options.example);
    *config = devices::tos::load_config(options.config.empty() ? shipped : options.config, "");
  } catch (const devices::Malformed& error) {
    print(devices::tos::summary_line(0, 0, 0));
    print(common::printable(error.what()));
    return ExitStatus::failed;
  }
  config->lines_in_flight = options.lines_in_flight;
  protocols::IoThread thread;
  const auto link = protocols::make_link(thread, options.port, options.baud);
  const auto verbosity = options.verbose == "all" ? Verbosity::all : Verbosity::test;
  return devices::tos::run_session(*link, config, verbosity, print) ? ExitStatus::ok : ExitStatus::failed;
}

}  // namespace

Command serial_test_command(CLI::App& program) {
  auto options = std::make_shared<SerialTestOptions>();
  auto* command = program.add_subcommand("serial-test", "Run a Test-over-Serial configuration on a board");
  command->add_option("--example", options->example, "Use examples/NAME/data/serial_test_config.json")
      ->type_name("NAME");
  command->add_option("--config", options->config, "The JSON configuration")->type_name("FILE");
  command->add_option("--port", options->port, "A serial port or tcp://HOST:PORT; else /dev/ttyACM0")->type_name("DEV");
  command->add_option("--verbose", options->verbose, "Show each test, or all traffic too")
      ->check(CLI::IsMember({"test", "all"}));
  command->add_option("--baud", options->baud, "For a board on a real UART; else 9600")
      ->type_name("N")
      ->check(CLI::Range(50, 12'000'000).description(""));
  command->add_option("--in-flight", options->lines_in_flight, "Lines to send ahead of their acknowledgements, 1 to 3")
      ->type_name("N")
      ->check(CLI::Range(1, 3).description(""));
  return {command, [options] { return serial_test(*options); }};
}

}  // namespace app
