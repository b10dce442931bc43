#pragma once

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "control/fmu/wire.hpp"

namespace fmu_host {

using control::wire::Type;
using control::wire::Variable;

struct Unpacked {
  std::filesystem::path folder;
  std::string token;
  void* library = nullptr;
};

/// An instance of an FMU's model, for one run. Any call that the FMU refuses throws, with what it logged last.
class Instance {
 public:
  explicit Instance(const Unpacked& fmu) : fmu_(fmu) {}
  Instance(const Instance&) = delete;
  virtual ~Instance() = default;

  virtual void begin_initializing(double stop_time) = 0;
  virtual void end_initializing() = 0;
  virtual void step(double time, double dt) = 0;
  /// Not called after a failure, when the standard allows little and the process ends anyway.
  virtual void finish() = 0;
  virtual double get(const Variable& variable) = 0;
  virtual void set(const Variable& variable, double value) = 0;

 protected:
  /// One of the library's functions, which is looked up when it is first called.
  template <class Signature>
  struct Function {
    const char* name;
    Signature* address = nullptr;
  };

  template <class Signature, class... Arguments>
  auto invoke(Function<Signature>& function, Arguments... arguments) {
    if (function.address == nullptr)
      function.address = reinterpret_cast<Signature*>(dlsym(fmu_.library, function.name));
    if (function.address == nullptr) throw std::runtime_error(std::string("lacks the function ") + function.name);
    return function.address(arguments...);
  }

  /// For the functions that take the instance and return a status.
  template <class Signature, class... Arguments>
  void call(Function<Signature>& function, Arguments... arguments) {
    constexpr int warning = 1;
    if (invoke(function, model_, arguments...) > warning) refuse(std::string("failed in ") + function.name);
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw std::runtime_error(logged_.empty() ? cause : cause + ": " + logged_);
  }

  const Unpacked& fmu_;
  void* model_ = nullptr;
  std::string logged_;
};

}  // namespace fmu_host
