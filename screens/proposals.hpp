#pragma once

#include <vector>

#include "screens/pyramid.hpp"

namespace screens {

struct Proposal {
  Pose pose;
  double likeness = 0;  // Up to 1.
};

/// How alike two patches are, from their variances (the template's first) and covariance for one channel and the
/// squared distance between their mean colours. Unlike correlation it holds for flat patches, and minds contrast and
/// colour a little.
inline float likeness(float variance, float other_variance, float covariance, float colour_distance_squared) {
  const float flatness = 1 / (1 + variance / 4);  // With no shape, colour must decide.
  const float noise_variance = 8 + 300 * flatness;
  const float far_colour_squared = 3 * 200 * 200 / (1 + 3 * flatness);
  const float structure = (2 * covariance + noise_variance) / (variance + other_variance + noise_variance);
  return structure - colour_distance_squared / far_colour_squared;
}

/// How many of a template's pixels can be taken for one, with enough left of its shape to propose places.
double coarsest_step(const View& wanted);

/// The likeliest places at one scale, from a sweep of the whole picture with pixels of `step` of the template's.
std::vector<Proposal> propose(const View& wanted, double step, Pyramid& picture, double scale, size_t most);

}  // namespace screens
