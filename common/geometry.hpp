#pragma once

#include <array>
#include <cmath>

// Lengths on the rig are millimetres. Z rises away from the table.
namespace common {

struct Vec2 {
  double x = 0;
  double y = 0;

  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(Vec2 a, double factor) { return {a.x * factor, a.y * factor}; }
  bool operator==(const Vec2&) const = default;
  double length() const { return std::hypot(x, y); }
};

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(Vec3 a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
  bool operator==(const Vec3&) const = default;
  double length() const { return std::sqrt(x * x + y * y + z * z); }
  Vec2 xy() const { return {x, y}; }
};

struct Range {
  double low = 0;
  double high = 0;

  bool operator==(const Range&) const = default;
  bool contains(double value) const { return low <= value && value <= high; }
};

struct Area {
  Range x;
  Range y;

  bool operator==(const Area&) const = default;
  bool contains(Vec2 point) const { return x.contains(point.x) && y.contains(point.y); }
  Area moved(Vec2 by) const { return {{x.low + by.x, x.high + by.x}, {y.low + by.y, y.high + by.y}}; }
  Area grown(double by) const { return {{x.low - by, x.high + by}, {y.low - by, y.high + by}}; }
};

/// A display's corners in a picture, as fractions of its width and height, clockwise from the display's top left.
using Corners = std::array<Vec2, 4>;

}  // namespace common
