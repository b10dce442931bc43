// Runs an unpacked FMU for the orchestrator, which starts it as: fmu-host FMI_VERSION FOLDER LIBRARY TOKEN
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <memory>
#include <span>
#include <thread>

#include "control/fmu/host/fmi2.hpp"
#include "control/fmu/host/fmi3.hpp"

namespace fmu_host {
namespace {

namespace wire = control::wire;

// If the orchestrator is killed, nobody else would stop an FMU that hangs, or remove its files.
void end_with_the_orchestrator(const std::filesystem::path& folder) {
  for (pollfd socket{wire::host_socket, POLLRDHUP, 0}; poll(&socket, 1, -1) <= 0;) {
  }
  std::error_code ignored;
  remove_all(folder, ignored);
  kill(0, SIGKILL);
}

/// Once the socket has failed, this waits for the other thread to end the process.
template <class Bytes, class Move>
void move_all(Bytes bytes, Move move) {
  while (!bytes.empty()) {
    const auto size = move(wire::host_socket, bytes.data(), bytes.size());
    if (size > 0) bytes = bytes.subspan(size);
    if (size == 0 || (size < 0 && errno != EINTR)) pause();
  }
}

template <class Item>
std::vector<Item> receive(size_t count) {
  std::vector<Item> items(count);
  move_all(std::as_writable_bytes(std::span(items)), read);
  return items;
}

void answer(const std::string& failure, const std::vector<double>& actual) {
  const wire::RunAnswer head{failure.size()};
  move_all(std::as_bytes(std::span(&head, 1)), write);
  move_all(std::as_bytes(std::span(failure)), write);
  move_all(std::as_bytes(std::span(actual)), write);
}

// Each run has an instance of its own, since not every FMU's reset restores all its state.
void serve_run(Unpacked& fmu, int version, const std::filesystem::path& library) {
  const auto request = receive<wire::RunRequest>(1)[0];
  const auto parameters = receive<wire::Parameter>(request.parameters);
  const auto desired = receive<double>(request.samples);
  const auto disturbance = receive<double>(request.samples);
  const auto time_of = [&](size_t sample) { return static_cast<double>(sample) * request.dt; };
  std::vector<double> actual;
  try {
    if (fmu.library == nullptr) fmu.library = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (fmu.library == nullptr) throw std::runtime_error(std::string("cannot be loaded: ") + dlerror());
    const auto model = version == 2 ? std::unique_ptr<Instance>(std::make_unique<Fmi2Instance>(fmu))
                                    : std::make_unique<Fmi3Instance>(fmu);
    const auto set_inputs = [&](size_t sample) {
      model->set(request.desired, desired[sample]);
      if (request.disturbance.size > 0) model->set(request.disturbance, disturbance[sample]);
    };
    // An array is read before it is set, and FMI allows reading only once initialization has begun.
    const auto set_parameters = [&](bool arrays) {
      for (const auto& [variable, value] : parameters) {
        if ((variable.size > 1) == arrays) model->set(variable, value);
      }
    };
    set_parameters(false);
    model->begin_initializing(time_of(request.samples));
    set_parameters(true);
    set_inputs(0);
    model->end_initializing();
    actual.push_back(model->get(request.actual));
    for (size_t sample = 0; sample + 1 < request.samples; ++sample) {
      set_inputs(sample);
      model->step(time_of(sample), request.dt);
      actual.push_back(model->get(request.actual));
    }
    model->finish();
  } catch (const std::exception& error) {
    const auto when = actual.empty() ? "" : " (at " + std::to_string(time_of(actual.size() - 1)) + " s)";
    return answer((error.what() + when).substr(0, wire::longest_failure), {});
  }
  answer("", actual);
}

}  // namespace
}  // namespace fmu_host

int main(int argc, char** argv) {
  // It removes the folder and ends its process group, so it must not be started by hand.
  if (argc != 5 || fcntl(control::wire::host_socket, F_SETFD, FD_CLOEXEC) != 0 || getpgrp() != getpid()) return 2;
  fmu_host::Unpacked fmu{argv[2], argv[4]};
  if (!fmu.folder.filename().string().starts_with("orchestrator-fmu-")) return 2;
  current_path(fmu.folder);  // Whatever the FMU writes goes away with it.
  std::signal(SIGPIPE, SIG_IGN);
  std::thread(fmu_host::end_with_the_orchestrator, fmu.folder).detach();
  while (true) fmu_host::serve_run(fmu, argv[1][0] - '0', fmu.folder / argv[3]);
}
