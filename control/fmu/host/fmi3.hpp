#pragma once

#include <cmath>
#include <optional>
#include <type_traits>

#include "control/fmu/host/instance.hpp"

namespace fmu_host {

/// FMI 3.0, without event mode or early return.
class Fmi3Instance : public Instance {
 public:
  explicit Fmi3Instance(const Unpacked& fmu) : Instance(fmu), resources_(fmu.folder / "resources/") {
    model_ = invoke(instantiate_, "loop", fmu.token.c_str(), exists(resources_) ? resources_.c_str() : nullptr, false,
                    false, false, false, nullptr, 0, this, log, nullptr);
    if (model_ == nullptr) refuse("could not be instantiated");
  }

  void begin_initializing(double stop_time) override { call(enter_initialization_, false, 0.0, 0.0, true, stop_time); }
  void end_initializing() override { call(exit_initialization_); }

  void step(double time, double dt) override {
    bool has_event = false;
    bool wants_to_end = false;
    bool returned_early = false;
    double reached = 0;
    call(do_step_, time, dt, true, &has_event, &wants_to_end, &returned_early, &reached);
    if (wants_to_end) refuse("ended the simulation itself");
  }

  void finish() override {
    call(terminate_);
    invoke(free_, model_);
  }

  double get(const Variable& variable) override { return access(variable, std::nullopt); }
  void set(const Variable& variable, double value) override { access(variable, value); }

 private:
  using Log = void(void* environment, int status, const char* category, const char* message);
  template <class Value>
  struct Accessors {
    Function<int(void*, const uint32_t*, size_t, Value*, size_t)> get;
    decltype(get) set;
    std::vector<Value> values = {};
  };

  static void log(void* self, int /*status*/, const char* /*category*/, const char* message) {
    if (self != nullptr && message != nullptr) static_cast<Fmi3Instance*>(self)->logged_ = message;
  }

  double access(const Variable& variable, std::optional<double> value) {
    if (variable.type == Type::float64) return access(float64_, variable, value);
    if (variable.type == Type::float32) return access(float32_, variable, value);
    return variable.type == Type::int32 ? access(int32_, variable, value) : access(boolean_, variable, value);
  }

  // An array is set as a whole, so its other elements are read first.
  template <class Value>
  double access(Accessors<Value>& accessors, const Variable& variable, std::optional<double> value) {
    auto& values = accessors.values;
    values.resize(variable.size);
    if (!value || values.size() > 1) call(accessors.get, &variable.reference, 1, values.data(), values.size());
    if (!value) return values[variable.index];
    values[variable.index] = static_cast<Value>(std::is_integral_v<Value> ? std::round(*value) : *value);
    call(accessors.set, &variable.reference, 1, values.data(), values.size());
    return *value;
  }

  std::filesystem::path resources_;
  Function<void*(const char*, const char*, const char*, bool, bool, bool, bool, const uint32_t*, size_t, void*, Log*,
                 void*)>
      instantiate_{"fmi3InstantiateCoSimulation"};
  Function<int(void*, bool, double, double, bool, double)> enter_initialization_{"fmi3EnterInitializationMode"};
  Function<int(void*)> exit_initialization_{"fmi3ExitInitializationMode"};
  Function<int(void*, double, double, bool, bool*, bool*, bool*, double*)> do_step_{"fmi3DoStep"};
  Function<int(void*)> terminate_{"fmi3Terminate"};
  Function<void(void*)> free_{"fmi3FreeInstance"};
  Accessors<double> float64_{{"fmi3GetFloat64"}, {"fmi3SetFloat64"}};
  Accessors<float> float32_{{"fmi3GetFloat32"}, {"fmi3SetFloat32"}};
  Accessors<int32_t> int32_{{"fmi3GetInt32"}, {"fmi3SetInt32"}};
  Accessors<uint8_t> boolean_{{"fmi3GetBoolean"}, {"fmi3SetBoolean"}};  // A C bool is one byte.
};

}  // namespace fmu_host
