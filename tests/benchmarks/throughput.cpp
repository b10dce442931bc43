// Purchases an hour on one gantry: the published method and the product, on the same twin, in rig time.
// usage: throughput_benchmark [SUITE]    A suite, if given, is compared as well, ten rounds of it.

#include <fmt/core.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "tests/benchmarks/baseline.hpp"
#include "tests/support/program.hpp"

namespace {

const std::string reference_rig = support::source_path("config/rigs/reference.yaml");
const std::string fixed_camera_rig = support::source_path("config/rigs/fixed-cameras.yaml");

struct Measured {
  nlohmann::json summary;
  double wall_seconds = 0;

  double rig_seconds() const { return summary["rig_seconds"]; }
};

Measured run_product(const std::filesystem::path& suite, const std::string& rig, int rounds, int seed) {
  const support::ScratchFolder folder;
  const auto began = std::chrono::steady_clock::now();
  const auto ended =
      support::run_program(folder, {suite, "--rig", rig, "--exclude", "devices", "--repeat", std::to_string(rounds),
                                    "--seed", std::to_string(seed), "--out", "out"});
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
  if (ended.status != 0) throw std::runtime_error(ended.output + ended.errors);
  Measured measured{nlohmann::json::parse(support::file_text(folder / "out/summary.json")), wall.count()};
  if (measured.summary["twin"]["collisions"] != 0) throw std::runtime_error("the product collided");
  return measured;
}

void compare(const std::string& title, const std::filesystem::path& suite, int rounds, int seed) {
  const auto plan = execution::make_plan({{suite}, reference_rig, {}, {"devices"}});
  Baseline baseline(*plan, seed);
  for (int round = 0; round < rounds; ++round) {
    for (const auto& planned : plan->cases) baseline.run_case(planned, *planned.placements[0].terminal);
  }
  const auto product = run_product(suite, reference_rig, rounds, seed);
  const auto fixed = run_product(suite, fixed_camera_rig, rounds, seed);
  if (product.summary["twin"]["charges"] != baseline.counters().charges) throw std::runtime_error("the charges differ");
  const double cases = rounds * plan->cases.size();
  fmt::print("{:<26} {:>8.1f} {:>8.1f} {:>6.2f} {:>6.1f}% {:>8.1f} {:>6.2f} {:>9.0f}\n", title, baseline.now() / cases,
             product.rig_seconds() / cases, baseline.now() / product.rig_seconds(),
             100 * product.summary["gantry_busy_seconds"].get<double>() / product.rig_seconds(),
             fixed.rig_seconds() / cases, baseline.now() / fixed.rig_seconds(),
             product.rig_seconds() / product.wall_seconds);
}

// Eleven presses and six screen checks for an amount of four digits.
std::string purchase_suite(const std::string& digits, const std::string& shown) {
  return fmt::format(R"(
cases:
  - name: purchase
    terminals: each
    steps:
      - press: red
      - see: {{text: Terminal ready, stays: true}}
      - type: {}
      - see: {{text: "{}", stays: true}}
      - press: green
      - see: {{text: Insert card, stays: true}}
      - insert_card
      - see: {{text: Enter PIN, stays: true}}
      - enter_pin
      - press: green
      - see: {{line: Approved, fail_on: [Not approved, failed], stays: true}}
      - remove_card
      - see: {{text: Terminal ready, stays: true}})",
                     digits, shown);
}

void compare_presses(const support::ScratchFolder& folder, const std::string& keys, double measured_on_grbl) {
  const auto suite = folder.write("keys.yaml", fmt::format(R"(
cases:
  - {{name: to the camera, terminals: left, steps: [{{see: ready}}]}}
  - {{name: keys, terminals: left, steps: [{{press: [{}]}}]}})",
                                                           keys));
  const auto plan = execution::make_plan({{suite}, reference_rig});
  Baseline baseline(*plan, 1);
  baseline.run_case(plan->cases[0], plan->rig->terminals[0]);
  const auto slow = baseline.run_case(plan->cases[1], plan->rig->terminals[0]);
  const double quick = run_product(suite, reference_rig, 1, 1).summary["cases"][1]["seconds"];
  fmt::print("{:<26} {:>8.2f} {:>8.2f} {:>6.2f}   the baseline is {:+.1f}% from the {:.2f} s measured on real GRBL\n",
             keys, slow, quick, slow / quick, 100 * (slow / measured_on_grbl - 1), measured_on_grbl);
}

}  // namespace

int main(int argc, char** argv) {
  const support::ScratchFolder folder;
  fmt::print(
      "Simulated. Seconds a case, start and homing included.\n{:<26} {:>8} {:>8} {:>6} {:>7} {:>8} {:>6} {:>9}\n", "",
      "baseline", "product", "ratio", "busy", "3 cameras", "ratio", "rig/wall");
  compare("30 x 20,00, seed 1", folder.write("a.yaml", purchase_suite("2000", "20,00")), 10, 1);
  compare("30 x 73,19, seed 2", folder.write("b.yaml", purchase_suite("7319", "73,19")), 10, 2);
  compare("30 x 0,05, seed 3", folder.write("c.yaml", purchase_suite("5", "0,05")), 10, 3);
  compare("30 x 9160,38, seed 4", folder.write("d.yaml", purchase_suite("916038", "9160,38")), 10, 4);
  compare("nightly, seed 1", support::source_path("scenarios/nightly.yaml"), 1, 1);
  if (argc > 1) compare(std::filesystem::path(argv[1]).filename(), std::filesystem::absolute(argv[1]), 10, 1);
  compare_presses(folder, "1, 2, 3, 4, green", 17.00);
  compare_presses(folder, "2, 0, 0, green", 14.87);
}
