#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/geometry.hpp"

// Search methods work in the unit square, and look for the largest value.
namespace control {

using Spot = common::Vec2;
/// Gives the value at each spot, which is finite. It throws when the search is to end.
using Evaluate = std::function<std::vector<double>(const std::vector<Spot>&)>;
using Method = std::function<void(const Evaluate&)>;

/// What a method is told for an infinite value.
inline constexpr double worst_possible = 1e30;

/// Turns a method that asks for values into one that can be asked for spots, as an actor needs. NLopt knows only the
/// first way, so the method has a thread for its stack. It never runs at the same time as its owner.
class Proposer {
 public:
  explicit Proposer(Method method);
  ~Proposer();

  /// Empty once the method has ended.
  const std::vector<Spot>& wanted() const { return wanted_; }
  void answer(std::vector<double> values);

 private:
  struct Abandoned {};

  std::vector<double> ask(const std::vector<Spot>& spots);
  void give_turn(bool to_method);
  void await_turn(bool as_method);

  std::mutex mutex_;
  std::condition_variable turn_changed_;
  bool method_has_turn_ = true;
  bool abandoned_ = false;
  std::vector<Spot> wanted_;
  std::vector<double> values_;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace control
