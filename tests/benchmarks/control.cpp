// usage: control_benchmark [controller_reference.json]
// How many simulations each method needs to come within 1% of a planted worst case, and how long an exploration takes.
#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "tests/control/ordered.hpp"
#include "tests/control/planted_peak.hpp"
#include "tests/support/program.hpp"

namespace {

using control::Spot;

constexpr size_t cap = 5000;

struct Problem {
  std::function<double(Spot)> value;
  double worst = 0;
};

Problem planted(Spot bad_step, double worst) {
  return {[=](Spot step) { return planted_smoothness(step, bad_step); }, worst};
}

/// Finds the true worst value on ever finer grids about the place where it was planted.
Problem with_worst_near(const std::function<double(Spot)>& value, Spot place) {
  control::Sample worst{place, value(place)};
  for (const double pitch : {0.008, 0.002, 0.0004}) {
    const auto centre = worst.spot;
    for (int column = -5; column <= 5; ++column) {
      for (int row = -5; row <= 5; ++row) {
        const auto spot = control::clamped(centre + Spot{column * pitch, row * pitch});
        worst = std::min(worst, {spot, value(spot)}, control::worse);
      }
    }
  }
  return {value, worst.value};
}

/// Every run of the round in which the worst case is reached counts, since workers make them side by side.
size_t runs_needed(const Problem& problem, const std::string& options) {
  const auto order = order_of(
      fmt::format("search: {{controller: loop, model: step, objective: smoothness, budget: {}, {}}}", cap, options));
  for (control::Hunt hunt(order); !hunt.over();) {
    const auto points = hunt.wanted();
    std::vector<control::Scores> scores;
    scores.reserve(points.size());
    for (const auto& point : points) scores.emplace_back(order.results().size(), problem.value({point[0], point[1]}));
    hunt.record(points, scores);
    if (hunt.worst().scores[0] >= 0.99 * problem.worst) return hunt.runs().size();
  }
  return SIZE_MAX;
}

void print_row(const std::string& title, const std::vector<Problem>& problems, const std::string& options) {
  std::vector<size_t> runs;
  runs.reserve(problems.size());
  for (const auto& problem : problems) runs.push_back(runs_needed(problem, options));
  std::sort(runs.begin(), runs.end());
  const auto shown = [](size_t count) { return count == SIZE_MAX ? "-" : std::to_string(count); };
  const auto within = [&](size_t most) { return std::upper_bound(runs.begin(), runs.end(), most) - runs.begin(); };
  fmt::print("{:<16} {:<32} median {:>5}, most {:>5}; of {}, {} found and {} within 300\n", title, options,
             shown(runs[runs.size() / 2]), shown(runs.back()), runs.size(), within(cap), within(300));
}

void measure_reference(const std::filesystem::path& file) {
  const auto reference = nlohmann::json::parse(support::file_text(file))["planted"];
  std::vector<Problem> moved;
  for (const auto& each : reference["moved_peak_instances"])
    moved.push_back(planted({each["ca"], each["cb"]}, each["true_worst"]));
  for (int seed = 1; seed <= 10; ++seed) print_row("moved peaks", moved, fmt::format("seed: {}", seed));
  for (const auto* method : {"method: direct", "method: regions", "method: regions, rank_by: mean"}) {
    print_row("moved peaks", moved, method);
  }
}

void measure_other_ground() {
  control::Random random(2);
  std::map<std::string, std::vector<Problem>> families;
  for (int i = 0; i < 31; ++i) {
    const auto place = control::within({{0.05, 0.95}, {0.05, 0.95}}, random.spot());
    const auto width = control::within({{0.02, 0.08}, {0.02, 0.08}}, random.spot());
    const auto shape = random.spot();
    const auto hill = [=](Spot at) {
      return 0.7 * std::exp(-std::pow((at.x - place.x) / width.x, 2) - std::pow((at.y - place.y) / width.y, 2));
    };
    const auto add = [&](const char* name, const auto& value) {
      families[name].push_back(with_worst_near(value, place));
    };
    add("hill in waves", [=](Spot at) {
      return 0.5 + 0.25 * std::sin(7 * at.x + 6 * shape.x) * std::cos(6 * (at.y + shape.y)) + hill(at);
    });
    add("hill on stairs", [=](Spot at) { return std::floor(4 * (shape.x * at.x + shape.y * at.y)) / 13 + hill(at); });
    add("many summits", [=](Spot at) {
      const auto off = at - place;
      return 0.8 - std::pow(off.length(), 2) / 2 +
             (std::cos((15 + 20 * shape.x) * off.x) + std::cos((15 + 20 * shape.y) * off.y)) / 10;
    });
  }
  for (const auto& [name, problems] : families) {
    for (const auto* method : {"method: scout", "method: direct"}) print_row(name, problems, method);
  }
}

double cpu_seconds(int whose) {
  rusage usage{};
  getrusage(whose, &usage);
  const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec / 1e6; };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

void print_time(const char* title, int whose, const std::function<void(int)>& work) {
  std::vector<double> cpu;
  std::vector<double> wall;
  for (int round = 0; round < 9; ++round) {
    const double cpu_before = cpu_seconds(whose);
    const auto began = std::chrono::steady_clock::now();
    work(round);
    wall.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    cpu.push_back(cpu_seconds(whose) - cpu_before);
  }
  for (auto* times : {&cpu, &wall}) std::sort(times->begin(), times->end());
  fmt::print("1,004 runs, {}: median {:.3f} s of CPU, {:.3f} s on the clock (best {:.3f})\n", title, cpu[4], wall[4],
             wall[0]);
}

void measure_exploration() {
  const std::string step = "search: {controller: loop, model: step, objective: smoothness, method: regions, refine: 0}";
  const auto order = order_of(step);
  print_time("on one thread", RUSAGE_SELF, [&](int /*round*/) { runs_of(order); });
  const support::ScratchFolder folder;
  folder.write("suite.yaml",
               fmt::format("controllers: {{{}}}\ncases: [{{name: explore, steps: [{}]}}]", linear_loop, step));
  print_time("as a whole command with its reports", RUSAGE_CHILDREN, [&](int round) {
    const auto ended = support::run_program(folder, {"suite.yaml", "--out", std::to_string(round)});
    if (ended.status != 0) throw std::runtime_error(ended.output + ended.errors);
  });
}

}  // namespace

int main(int argc, char** argv) {
  measure_exploration();
  if (argc > 1) measure_reference(argv[1]);
  measure_other_ground();
}
