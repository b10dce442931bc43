#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "common/time.hpp"

namespace reports {

/// Text with each number, such as 12,50, replaced by #.
std::string without_numbers(std::string_view text);

/// The value below which `fraction` of `values` lie, by nearest rank. There must be at least one.
double percentile(std::vector<double> values, double fraction);

struct Response {
  float time = 0;  // Rig seconds.
  float seconds = 0;
};

/// A step's response times: all of them at first, and later an even random sample of fixed size.
class ResponseSample {
 public:
  static constexpr size_t capacity = 2048;

  void add(Response response);
  int64_t count() const { return count_; }
  double longest() const { return longest_; }
  std::vector<Response> in_time_order() const;

 private:
  std::vector<Response> kept_;
  int64_t count_ = 0;
  double longest_ = 0;
  std::minstd_rand random_;
};

std::vector<double> seconds_of(const std::vector<Response>& responses, size_t first, size_t end);

/// The medians of the first and the last quarter of a run's responses.
struct Drift {
  common::Seconds early = 0;
  common::Seconds late = 0;
};

/// A change that is both too consistent for noise and large enough to matter. `responses` are in time order.
std::optional<Drift> find_drift(const std::vector<Response>& responses);

}  // namespace reports
