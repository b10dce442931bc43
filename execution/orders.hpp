#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/time.hpp"

// What a node's scheduler and a lab's coordinator settle between them: which lane runs which case.
namespace execution {

/// A free lane asks for a case.
struct Want {
  int lane = 0;
  int pin_attempts = 0;
};

struct Setback {
  int lane = 0;
  int suite = -1;  // Whose setup failed, by its place in the plan; -1 if the terminal was withdrawn.
  std::string cause;
};

struct Wishes {
  std::vector<Setback> setbacks;
  std::vector<int64_t> ended;      // Cases that the node is done with, whether or not they ran.
  std::vector<int64_t> claims;     // Cases that are about to press, feed or send, and wait for leave to.
  std::vector<int64_t> abandoned;  // Claimed cases that gave up waiting, and so did nothing.
  std::vector<Want> wants;

  bool empty() const {
    return setbacks.empty() && ended.empty() && claims.empty() && abandoned.empty() && wants.empty();
  }
};

struct Grant {
  int lane = 0;
  int64_t id = 0;
  int attempt = 1;
};

/// Every want gets a grant, `later` or `idle`. After the last two it stands, and a grant may still follow.
struct Orders {
  enum class Course {
    go_on,
    end,        // Nothing is left to run.
    cut_off,    // The coordinator is gone: cases that have acted finish, and no other does.
    interrupt,  // As for Ctrl-C.
  };

  std::vector<Grant> grants;
  std::vector<int> later;        // Lanes whose next case waits for another to end.
  std::vector<int> idle;         // Lanes for which there is nothing.
  std::vector<int64_t> allowed;  // Claims, now durable.
  std::vector<int64_t> refused;
  Course course = Course::go_on;
  common::Seconds at = 0;  // The lab's time.
};

}  // namespace execution
