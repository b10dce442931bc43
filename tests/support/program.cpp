#include "tests/support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

namespace support {

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds interval) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(5);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(interval);
  }
  return true;
}

Program::Program(const ScratchFolder& folder, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& environment, const std::filesystem::path& input,
                 const std::string& other_program) {
  static int started = 0;
  output_file_ = folder / ("output-" + std::to_string(++started));
  errors_file_ = folder / ("errors-" + std::to_string(started));
  std::vector<std::string> words = {"env", "ORCHESTRATOR_STATE=" + (folder / "state").string()};
  words.insert(words.end(), environment.begin(), environment.end());
  const std::string built = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "orchestrator";
  words.push_back(other_program.empty() ? built : other_program);
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addchdir_np(&files, folder.path().c_str());
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, input.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output_file_.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors_file_.c_str(), O_WRONLY | O_CREAT, 0600);
  const int error = posix_spawnp(&id_, "env", &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start the program");
}

Program::~Program() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Program::running() {
  if (id_ != 0 && waitpid(id_, &status_, WNOHANG) == id_) id_ = 0;
  return id_ != 0;
}

bool Program::wait_for_output(const std::string& text) {
  const auto printed = [&] { return output().find(text) != std::string::npos; };
  eventually([&] { return printed() || !running(); });
  return printed();
}

void Program::signal(int number) const {
  if (id_ != 0) kill(id_, number);
}

Ended Program::wait() {
  if (!eventually([&] { return !running(); })) throw std::runtime_error("the program hangs after: " + output());
  return {WIFSIGNALED(status_) ? 128 + WTERMSIG(status_) : WEXITSTATUS(status_), output(), file_text(errors_file_)};
}

}  // namespace support
