#pragma once

#include <optional>

#include "tests/support/program.hpp"

/// `orchestrator node` in a folder of its own, which holds none of the suites' files.
class NodeProcess {
 public:
  /// `options` come after `node --certs keys`. Without a --listen among them, it takes a free port on loopback.
  NodeProcess(const std::filesystem::path& keys, std::vector<std::string> options,
              std::vector<std::string> environment = {});

  /// Waits until it listens.
  const std::string& address();
  support::Program& program() { return *program_; }
  /// Kills it, and starts it again at the same address and with the same state.
  void restart();

  support::ScratchFolder folder;

 private:
  void start();

  std::vector<std::string> arguments_;
  std::vector<std::string> environment_;
  std::optional<support::Program> program_;
  std::string address_;
};
