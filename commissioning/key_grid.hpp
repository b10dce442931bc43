#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/geometry.hpp"

// The usual payment keypad: 1 2 3, 4 5 6, 7 8 9, star 0 hash, red yellow green.
namespace commissioning {

struct GridKey {
  std::string name;
  common::Vec3 at;
};

/// Its place in reading order. Other keys come last.
int grid_index(const std::string& name);
bool in_same_row(const std::string& name, const std::string& other);

/// The keys that are not marked. Three that are not in line give an even grid, which may be turned and sloped.
/// Keypads are seldom even, so each further mark corrects its column in X, and its row in Y and Z.
std::optional<std::vector<GridKey>> guess_grid(std::vector<GridKey> marked);

}  // namespace commissioning
