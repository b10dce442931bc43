#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace support {

/// False if it has not come true after five minutes.
bool eventually(const std::function<bool()>& condition,
                std::chrono::milliseconds interval = std::chrono::milliseconds(2));

struct Ended {
  int status = 0;  // 128 and the signal's number, if one ended it.
  std::string output;
  std::string errors;
};

/// The built `orchestrator`, started in `folder`, which also holds its state. Killed if it outlives this object.
class Program {
 public:
  /// `environment` has NAME=VALUE entries. `input` is a file for its standard input.
  Program(const ScratchFolder& folder, const std::vector<std::string>& arguments,
          const std::vector<std::string>& environment = {}, const std::filesystem::path& input = "/dev/null",
          const std::string& other_program = "");
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::string output() const { return file_text(output_file_); }
  /// Waits until it has printed this. False if it ends first, or after five minutes.
  bool wait_for_output(const std::string& text);
  void signal(int number) const;
  Ended wait();

 private:
  bool running();

  pid_t id_ = 0;
  int status_ = 0;
  std::filesystem::path output_file_;
  std::filesystem::path errors_file_;
};

inline Ended run_program(const ScratchFolder& folder, const std::vector<std::string>& arguments,
                         const std::vector<std::string>& environment = {}) {
  return Program(folder, arguments, environment).wait();
}

}  // namespace support
