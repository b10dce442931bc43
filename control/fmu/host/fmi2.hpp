#pragma once

#include <array>
#include <cctype>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "control/fmu/host/instance.hpp"

namespace fmu_host {

/// FMI 2.0, whose truth values are ints.
class Fmi2Instance : public Instance {
 public:
  explicit Fmi2Instance(const Unpacked& fmu) : Instance(fmu), resources_(uri_of(fmu.folder / "resources")) {
    constexpr int co_simulation = 1;
    model_ = invoke(instantiate_, "loop", co_simulation, fmu.token.c_str(), resources_.c_str(), &callbacks_, 0, 0);
    if (model_ == nullptr) refuse("could not be instantiated");
  }

  void begin_initializing(double stop_time) override {
    call(setup_experiment_, 0, 0.0, 0.0, 1, stop_time);
    call(enter_initialization_);
  }
  void end_initializing() override { call(exit_initialization_); }
  void step(double time, double dt) override { call(do_step_, time, dt, 1); }
  void finish() override {
    call(terminate_);
    invoke(free_, model_);
  }

  double get(const Variable& variable) override {
    double real = 0;
    int whole = 0;
    if (variable.type == Type::float64) {
      call(get_real_, &variable.reference, 1, &real);
      return real;
    }
    call(variable.type == Type::boolean ? get_boolean_ : get_integer_, &variable.reference, 1, &whole);
    return whole;
  }

  void set(const Variable& variable, double value) override {
    if (variable.type == Type::float64) return call(set_real_, &variable.reference, 1, &value);
    auto whole = static_cast<int>(std::lround(value));
    call(variable.type == Type::boolean ? set_boolean_ : set_integer_, &variable.reference, 1, &whole);
  }

 private:
  struct Callbacks {
    void (*log)(void* environment, const char* instance, int status, const char* category, const char* format, ...);
    void* (*allocate)(size_t count, size_t size);
    void (*free)(void* memory);
    void (*step_finished)(void* environment, int status);
    void* environment;
  };
  template <class Value>
  using Access = Function<int(void*, const unsigned*, size_t, Value*)>;

  static std::string uri_of(const std::filesystem::path& path) {
    std::string uri = "file://";
    for (const unsigned char c : path.string()) {
      const bool plain =
          std::isalnum(c) != 0 || std::string_view("/-._").find(static_cast<char>(c)) != std::string::npos;
      std::array<char, 4> text{};
      std::snprintf(text.data(), text.size(), plain ? "%c" : "%%%02X", c);
      uri += text.data();
    }
    return uri;
  }

  static void log(void* self, const char* /*instance*/, int /*status*/, const char* /*category*/, const char* format,
                  ...) {
    if (self == nullptr || format == nullptr) return;
    std::array<char, control::wire::longest_failure> text{};
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(text.data(), text.size(), format, arguments);
    va_end(arguments);
    static_cast<Fmi2Instance*>(self)->logged_ = text.data();
  }

  std::string resources_;
  Callbacks callbacks_{log, std::calloc, std::free, nullptr, this};
  Function<void*(const char*, int, const char*, const char*, const Callbacks*, int, int)> instantiate_{
      "fmi2Instantiate"};
  Function<int(void*, int, double, double, int, double)> setup_experiment_{"fmi2SetupExperiment"};
  Function<int(void*)> enter_initialization_{"fmi2EnterInitializationMode"};
  Function<int(void*)> exit_initialization_{"fmi2ExitInitializationMode"};
  Function<int(void*, double, double, int)> do_step_{"fmi2DoStep"};
  Function<int(void*)> terminate_{"fmi2Terminate"};
  Function<void(void*)> free_{"fmi2FreeInstance"};
  Access<double> get_real_{"fmi2GetReal"};
  Access<double> set_real_{"fmi2SetReal"};
  Access<int> get_integer_{"fmi2GetInteger"};
  Access<int> set_integer_{"fmi2SetInteger"};
  Access<int> get_boolean_{"fmi2GetBoolean"};
  Access<int> set_boolean_{"fmi2SetBoolean"};
};

}  // namespace fmu_host
