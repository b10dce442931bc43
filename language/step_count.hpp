#pragma once

#include <map>

#include "language/step.hpp"

namespace language {

inline constexpr int most_steps_in_a_case = 1'000'000;

Mistake too_many_steps(const Location& where);

/// Counts steps without taking them, so that an explosion of keywords and loops is refused at once.
class StepCounter {
 public:
  /// The fewest that these can come to. Their keywords must outlive this object.
  double least(const Steps& steps);

 private:
  double least_inside(const Step& step);

  std::map<const Keyword*, double> keywords_;
};

}  // namespace language
