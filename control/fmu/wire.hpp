#pragma once

#include <cstdint>

// What the orchestrator and fmu-host say to each other over a socket, as the bytes of these structs.
// A request is a RunRequest, then each parameter, then the desired values and the disturbances.
// Its answer is a RunAnswer, then the cause of a failure or else the actual values.
namespace control::wire {

inline constexpr int host_socket = 3;
inline constexpr uint64_t longest_failure = 2000;

enum class Type : uint32_t { float64, float32, int32, boolean };

/// One number in an FMU: a variable, or an element of an array.
struct Variable {
  uint32_t reference = 0;
  Type type = Type::float64;
  uint32_t size = 0;  // 1 for a scalar, and 0 for no variable at all.
  uint32_t index = 0;
};

struct Parameter {
  Variable variable;
  double value = 0;
};

struct RunRequest {
  double dt = 0;
  uint64_t samples = 0;
  uint64_t parameters = 0;
  Variable desired;
  Variable disturbance;
  Variable actual;
};

struct RunAnswer {
  uint64_t failure_bytes = 0;
};

}  // namespace control::wire
