#include "commissioning/key_grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace commissioning {
namespace {

constexpr int grid_columns = 3;
constexpr std::array<std::string_view, 15> grid_names = {"1", "2",    "3", "4",    "5",   "6",      "7",    "8",
                                                         "9", "star", "0", "hash", "red", "yellow", "green"};

/// Column and row.
common::Vec2 cell_of(const std::string& name) {
  const int row = grid_index(name) / grid_columns;
  return {static_cast<double>(grid_index(name) % grid_columns), static_cast<double>(row)};
}

double spanned(common::Vec2 a, common::Vec2 b) {
  return a.x * b.y - a.y * b.x;
}

struct EvenGrid {
  GridKey first;
  common::Vec3 per_column;
  common::Vec3 per_row;

  common::Vec3 at(const std::string& name) const {
    const auto cells = cell_of(name) - cell_of(first.name);
    return first.at + per_column * cells.x + per_row * cells.y;
  }
};

// Through the first two marks, and the next one that is not in line with them.
std::optional<EvenGrid> fit_grid(const std::vector<GridKey>& marked) {
  constexpr double least_cell_mm2 = 9;
  for (size_t third = 2; third < marked.size(); ++third) {
    const auto cells_a = cell_of(marked[1].name) - cell_of(marked[0].name);
    const auto cells_b = cell_of(marked[third].name) - cell_of(marked[0].name);
    const double cells = spanned(cells_a, cells_b);
    if (cells == 0) continue;
    const auto a = marked[1].at - marked[0].at;
    const auto b = marked[third].at - marked[0].at;
    const EvenGrid grid{marked[0], (a * cells_b.y - b * cells_a.y) * (1 / cells),
                        (b * cells_a.x - a * cells_b.x) * (1 / cells)};
    // Seen from above, rows follow columns clockwise. Anything else is a key marked under the wrong name.
    if (spanned(grid.per_row.xy(), grid.per_column.xy()) < least_cell_mm2) return std::nullopt;
    return grid;
  }
  return std::nullopt;
}

}  // namespace

int grid_index(const std::string& name) {
  return static_cast<int>(std::ranges::find(grid_names, name) - grid_names.begin());
}

bool in_same_row(const std::string& name, const std::string& other) {
  return cell_of(name).y == cell_of(other).y;
}

std::optional<std::vector<GridKey>> guess_grid(std::vector<GridKey> marked) {
  std::erase_if(marked, [](const GridKey& key) { return grid_index(key.name) == std::ssize(grid_names); });
  const auto grid = fit_grid(marked);
  if (!grid) return std::nullopt;
  const auto mean_error = [&](const std::string& name, double common::Vec2::*line) {
    common::Vec3 sum;
    int count = 0;
    for (const auto& key : marked) {
      if (cell_of(key.name).*line != cell_of(name).*line) continue;
      sum = sum + key.at - grid->at(key.name);
      ++count;
    }
    return sum * (1.0 / std::max(count, 1));
  };
  std::vector<GridKey> guesses;
  for (const auto text : grid_names) {
    const std::string name(text);
    if (std::ranges::count(marked, name, &GridKey::name) > 0) continue;
    const auto in_row = mean_error(name, &common::Vec2::y);
    guesses.push_back({name, grid->at(name) + common::Vec3{mean_error(name, &common::Vec2::x).x, in_row.y, in_row.z}});
  }
  return guesses;
}

}  // namespace commissioning
