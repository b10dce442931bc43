#include "reports/statistics.hpp"

#include <catch2/catch.hpp>
#include <random>

namespace {

/// Responses of about 2 s with a long tail, which rise evenly by `drift` seconds.
std::vector<reports::Response> noisy_responses(unsigned seed, int count, double drift) {
  std::mt19937 random(seed);
  std::lognormal_distribution noise(0.7, 0.25);
  reports::ResponseSample sample;
  for (int i = 0; i < count; ++i)
    sample.add({static_cast<float>(i), static_cast<float>(noise(random) + drift * i / count)});
  return sample.in_time_order();
}

}  // namespace

TEST_CASE("numbers are taken out of a message whole") {
  CHECK(reports::without_numbers("read '1.234,50 EUR' after 20 s, try 3.") == "read '# EUR' after # s, try #.");
  CHECK(reports::without_numbers("a.5, b") == "a.#, b");
}

TEST_CASE("percentiles go by nearest rank") {
  CHECK(reports::percentile({5, 1, 4, 2, 3}, 0.5) == 3);
  CHECK(reports::percentile({5, 1, 4, 2, 3}, 0.99) == 5);
  CHECK(reports::percentile({7}, 0) == 7);
}

TEST_CASE("the sample of responses stays bounded and covers the whole run evenly") {
  const auto responses = noisy_responses(1, 100'000, 0);
  REQUIRE(responses.size() == reports::ResponseSample::capacity);
  CHECK(responses[responses.size() / 2].time == Approx(50'000).margin(4000));
  CHECK(responses.back().time > 99'000);
}

TEST_CASE("noise is not called drift, and a slow drift in the same noise is") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    INFO(seed);
    for (const int count : {3, 24, 100, 1600}) CHECK_FALSE(reports::find_drift(noisy_responses(seed, count, 0)));
    const auto drift = reports::find_drift(noisy_responses(seed, 1600, 0.6)).value_or(reports::Drift{});
    CHECK(drift.late - drift.early == Approx(0.45).margin(0.16));
  }
}

TEST_CASE("a steady change too small to matter is not called drift") {
  std::vector<reports::Response> responses(1000);
  for (int i = 0; i < 1000; ++i) responses[i] = {static_cast<float>(i), 2 + i * 1e-4F};
  CHECK_FALSE(reports::find_drift(responses));
}
