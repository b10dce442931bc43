#include <catch2/catch.hpp>

#include "tests/control/ordered.hpp"
#include "tests/control/planted_peak.hpp"

namespace {

std::string search_step(const std::string& options) {
  return "search: {controller: loop, model: step, objective: smoothness, " + options + "}";
}

using Landscape = std::function<double(control::Spot)>;

/// Answers up to `most` runs of a hunt from a landscape instead of a simulation, each round's in a shuffled order.
std::string answer_from(const Landscape& landscape, control::Hunt& hunt, size_t most = SIZE_MAX, unsigned seed = 0) {
  std::mt19937 random(seed);
  std::string progress;
  while (!hunt.over()) {
    auto points = hunt.wanted();
    std::shuffle(points.begin(), points.end(), random);
    for (const auto& point : points) {
      if (most-- == 0) return progress;
      const control::Scores scores(7, landscape({point[0], point[1]}));
      progress += control::Hunt::encode({point}, {scores});
      hunt.record({point}, {scores});
    }
  }
  return progress;
}

std::vector<control::Point> points_of(const control::Hunt& hunt) {
  std::vector<control::Point> points;
  for (const auto& run : hunt.runs()) points.push_back(run.point);
  return points;
}

double hill_on_a_slope(control::Spot spot) {
  return 0.3 * spot.x + std::exp(-std::pow((spot - control::Spot{0.23, 0.64}).length() / 0.05, 2));
}

}  // namespace

TEST_CASE("every method finds a narrow hill, in whatever order runs end and wherever it is resumed") {
  const std::string options = GENERATE("budget: 300", "method: direct, budget: 600", "method: regions",
                                       "method: regions, refine_with: annealing",
                                       "method: regions, exploration: random, refine_with: local, refine: 3",
                                       "method: regions, refine_with: direct, rank_by: mean");
  CAPTURE(options);
  const auto order = order_of(search_step(options));
  control::Hunt whole(order);
  const auto all = answer_from(hill_on_a_slope, whole);
  CHECK(whole.worst().scores[0] > 0.99 * 1.069);
  CHECK(whole.runs().size() <= order.budget);
  CHECK(all.size() == whole.runs().size() * 9 * sizeof(double));  // No run was made twice, or in vain.

  for (const size_t made : {size_t{17}, whole.runs().size() - 5}) {
    control::Hunt killed(order);
    const auto before = answer_from(hill_on_a_slope, killed, made, 1);
    control::Hunt resumed(order, before);
    const auto after = answer_from(hill_on_a_slope, resumed, SIZE_MAX, 2);
    CHECK(before.size() + after.size() == all.size());
    CHECK((points_of(resumed) == points_of(whole)));
  }
}

TEST_CASE("the default search finds a planted peak that a corner hides") {
  for (const int seed : {1, 2, 3}) {
    const auto order = order_of(
        search_step(fmt::format("budget: 600, seed: {}, stop_early: true, limits: {{smoothness: 0.2128}}", seed)));
    control::Hunt hunt(order);
    answer_from([](control::Spot step) { return planted_smoothness(step, {0.23, 0.71}); }, hunt);
    CHECK(hunt.worst().scores[0] > 0.2128);
    CHECK(hunt.runs().back().point == hunt.worst().point);
  }
}

TEST_CASE("exploring gives each region its points, spreads them if adaptive, and refines only where it is told") {
  const auto closest_pairs = [](const std::string& exploration) {
    const auto order = order_of(search_step("method: regions, refine: 0, exploration: " + exploration));
    const control::Hunt hunt(order);
    const auto points = hunt.wanted();
    REQUIRE(points.size() == 1004);
    std::vector<control::Sample> samples;
    double sum = 0;
    for (size_t i = 4; i < points.size(); ++i) {
      samples.push_back({order.spot_of(points[i])});
      if ((i - 4) % 10 == 1) sum += (samples.back().spot - samples[i - 5].spot).length();
    }
    const control::HeatMap map(10, samples);
    CHECK(std::all_of(map.regions().begin(), map.regions().end(), [](auto& region) { return region.runs == 10; }));
    return sum;
  };
  CHECK(closest_pairs("adaptive") > 1.3 * closest_pairs("random"));

  const auto order =
      order_of(search_step("method: regions, regions: 4, points: 2, refine: [{initial: 0.9, final: 0.1}]"));
  control::Hunt hunt(order);
  answer_from([](control::Spot spot) { return 1 + spot.x - spot.y * spot.y; }, hunt);
  const auto points = points_of(hunt);
  CHECK(
      std::all_of(points.begin() + 36, points.end(), [](auto& point) { return point[0] >= 0.75 && point[1] <= 0.25; }));
  CHECK((points.size() > 36 + 400 &&
         points.size() <= 36 + 533));  // A formula fitted, or it would have annealed for long.
}

TEST_CASE("searches end on flat, infinite and one-dimensional ground") {
  const std::string method =
      GENERATE("budget: 100", "method: direct, budget: 100", "method: regions, regions: 2, budget: 700");
  const std::string axes = GENERATE("seed: 4", "at: {initial: 0.5}", "over: {final: [0.2, 0.3]}");
  const double value = GENERATE(0.0, common::never);
  const auto order = order_of(search_step(method + ", " + axes));
  control::Hunt hunt(order);
  answer_from([&](control::Spot spot) { return spot.y > 0.25 ? value : 0; }, hunt);
  CHECK(hunt.worst().scores[0] == value);
  CHECK(hunt.runs().size() <= order.budget);
  const auto points = points_of(hunt);
  CHECK(std::all_of(points.begin(), points.end(), [&](auto& point) {
    return order.ranges[0].contains(point[0]) && order.ranges[1].contains(point[1]);
  }));
}

TEST_CASE("the step that is printed replays the worst case exactly") {
  const auto loops = "\"it's: mine\"" + linear_loop.substr(4);
  const std::string options = GENERATE(
      "model: step, limits: {smoothness: 0.01}", "model: sine, at: {amplitude: 0.2, offset: 0.3}, limits: {gain: 0.5}",
      "model: disturbance, at: {amplitude: -1, duration: 500 ms}, limits: {precision: 0, range_exceeded: no}",
      "model: allowed_oscillation, at: {stride: 0.3, sines: true}");
  const auto order = order_of("search: {controller: \"it's: mine\", budget: 40, " + options + "}", loops);
  const control::Findings found(order, runs_of(order));
  const auto message = found.message();
  CAPTURE(message);
  const auto replay = order_of(message.substr(message.find("drive: ")), loops);
  const control::Findings replayed(replay, runs_of(replay));
  CHECK((found.failed() && replayed.failed()));
  CHECK(replayed.shown.scores == found.shown.scores);
}

TEST_CASE("a limit on another objective holds for every run of a search") {
  const auto order = order_of(search_step("budget: 20, limits: {smoothness: 1, responsiveness: 500ms}"));
  const control::Findings findings(order, runs_of(order));
  CHECK_THAT(findings.message(), Catch::StartsWith("responsiveness is 1.01 at "));
  CHECK(findings.measurements().at("smoothness") < 0.06);
}
