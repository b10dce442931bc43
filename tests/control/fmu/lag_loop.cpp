// An FMU for the tests, of FMI 2 and 3 at once: a PI controller around a lag of one second.
// With `trouble` set, it goes wrong once the desired value is above 0.9.
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>

namespace {

enum Reference { desired, disturbance, actual, kp, trouble, count };
enum Trouble { none, crashes, hangs, refuses, exits, gives_nan };

struct LagLoop {
  std::function<void(const char*)> log;
  std::array<double, count> values = {0, 0, 0, 2, none};
  double integral = 0;
};

int take_step(LagLoop* loop, double dt) {
  auto& values = loop->values;
  const int mode = values[desired] > 0.9 ? static_cast<int>(values[trouble]) : none;
  if (mode == crashes) raise(SIGSEGV);
  if (mode == hangs) {
    std::ofstream("hanging").close();
    pause();
  }
  if (mode == exits) _exit(7);
  if (mode == refuses) {
    loop->log("the solver gave up");
    return 3;
  }
  const double error = values[desired] - values[actual];
  loop->integral += 3 * dt * error;
  const double input = values[kp] * error + loop->integral + values[disturbance];
  values[actual] = mode == gives_nan ? NAN : input + (values[actual] - input) * std::exp(-dt);
  return 0;
}

template <class Value>
int get(const LagLoop* loop, const unsigned* reference, Value* value) {
  *value = static_cast<Value>(loop->values.at(*reference));
  return 0;
}

template <class Value>
int set(LagLoop* loop, const unsigned* reference, const Value* value) {
  loop->values.at(*reference) = *value;
  return 0;
}

using Fmi2Log = void (*)(void*, const char*, int, const char*, const char*, ...);
struct Fmi2Callbacks {
  Fmi2Log log;
  std::array<void*, 3> unused;
  void* environment;
};

}  // namespace

// clang-format off
extern "C" {
void* fmi2Instantiate(const char*, int, const char* guid, const char* resources, const Fmi2Callbacks* callbacks, int, int) {
  if (guid != std::string("{lag}") || !std::string(resources).starts_with("file:///")) return nullptr;
  return new LagLoop{[=](const char* text) { callbacks->log(callbacks->environment, "loop", 3, "", "%s", text); }};
}
int fmi2SetupExperiment(LagLoop*, int, double, double, int, double) { return 0; }
int fmi2EnterInitializationMode(LagLoop*) { return 0; }
int fmi2ExitInitializationMode(LagLoop*) { return 0; }
int fmi2DoStep(LagLoop* loop, double, double dt, int) { return take_step(loop, dt); }
int fmi2GetReal(LagLoop* loop, const unsigned* reference, size_t, double* value) { return get(loop, reference, value); }
int fmi2SetReal(LagLoop* loop, const unsigned* reference, size_t, const double* value) { return set(loop, reference, value); }
int fmi2SetInteger(LagLoop* loop, const unsigned* reference, size_t, const int* value) { return set(loop, reference, value); }
int fmi2Terminate(LagLoop*) { return 0; }
void fmi2FreeInstance(LagLoop* loop) { delete loop; }

void* fmi3InstantiateCoSimulation(const char*, const char* token, const char* resources, bool, bool, bool, bool, const unsigned*,
                                  size_t, void* environment, void (*log)(void*, int, const char*, const char*), void*) {
  if (token != std::string("{lag}") || access((std::string(resources) + "note.txt").c_str(), R_OK) != 0) return nullptr;
  return new LagLoop{[=](const char* text) { log(environment, 3, "", text); }};
}
int fmi3EnterInitializationMode(LagLoop*, bool, double, double, bool, double) { return 0; }
int fmi3ExitInitializationMode(LagLoop*) { return 0; }
int fmi3DoStep(LagLoop* loop, double, double dt, bool, bool*, bool*, bool*, double*) { return take_step(loop, dt); }
// Its inputs are one array of two.
int fmi3GetFloat64(LagLoop* loop, const unsigned* reference, size_t, double* values, size_t size) {
  for (unsigned i = 0; i < size; ++i) values[i] = loop->values.at(*reference + i);
  return 0;
}
int fmi3SetFloat64(LagLoop* loop, const unsigned* reference, size_t, const double* values, size_t size) {
  for (unsigned i = 0; i < size; ++i) loop->values.at(*reference + i) = values[i];
  return 0;
}
int fmi3SetInt32(LagLoop* loop, const unsigned* reference, size_t, const int* value, size_t) { return set(loop, reference, value); }
int fmi3Terminate(LagLoop*) { return 0; }
void fmi3FreeInstance(LagLoop* loop) { delete loop; }
}
// clang-format on
