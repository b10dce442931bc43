// Times the commands that end by themselves, at their usual size and at ten times that. Prints a Markdown table.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <random>

#include "common/time.hpp"
#include "tests/support/program.hpp"

namespace {

using Arguments = std::vector<std::string>;

double children_cpu() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// The median of three, or one run of a slow command. `--out` gets a new folder each time.
std::string cpu_time(const support::ScratchFolder& lab, const Arguments& arguments) {
  std::vector<double> times;
  while (times.empty() || (times.size() < 3 && times[0] < 1)) {
    if (const auto out = std::ranges::find(arguments, "--out"); out != arguments.end()) remove_all(lab / out[1]);
    const double before = children_cpu();
    const auto ended = support::run_program(lab, arguments);
    if (ended.status > 1) throw std::runtime_error(ended.output + ended.errors);
    times.push_back(children_cpu() - before);
  }
  std::ranges::sort(times);
  return common::format_duration(times[times.size() / 2]);
}

// Each has its own amount, and its twelve steps written out.
std::string purchases(int count) {
  std::mt19937 random(1);
  std::string text = "rig: twin\ncases:\n";
  for (int number = 0; number < count; ++number) {
    const auto cents = 100 + random() % 99'900;
    text += fmt::format(R"(  - name: Purchase {}
    steps:
      - press: red
      - see: {{text: Terminal ready, stays: true}}
      - type: {}
      - see: {{text: "{},{:02}", stays: true}}
      - press: green
      - see: {{text: Insert card, stays: true}}
      - insert_card
      - see: {{text: Enter PIN, stays: true}}
      - enter_pin
      - press: green
      - see: {{line: Approved, fail_on: [Not approved], stays: true}}
      - remove_card
)",
                        number, cents, cents / 100, cents % 100);
  }
  return text;
}

void write_inputs(const support::ScratchFolder& lab, int scale) {
  lab.write(fmt::format("purchases-{}.yaml", scale), purchases(1000 * scale));
  std::string table = "n\n";
  for (int row = 0; row < 1000 * scale; ++row) table += fmt::format("{}\n", row);
  lab.write(fmt::format("rows-{}.csv", scale), table);
  lab.write(fmt::format("rows-{}.yaml", scale),
            fmt::format("cases: [{{name: a, examples: rows-{}.csv, steps: [{{log: a}}, {{assert: n >= 0}}]}}]", scale));
  std::string layout = "0 0 8 One\n30 -180 Camera\n";
  for (int key = 1; key < 20 * scale; ++key) layout += fmt::format("{} {} 8 K{}\n", key % 15 * 9, key / 15 * -9, key);
  lab.write(fmt::format("layout-{}.txt", scale), layout);
}

}  // namespace

int main() {
  const support::ScratchFolder lab;
  const auto once = [&](const Arguments& arguments) {
    fmt::print("| `{}` | {} | |\n", fmt::join(arguments, " "), cpu_time(lab, arguments));
  };
  const auto scaled = [&](const char* what, const std::function<Arguments(int)>& arguments) {
    const auto usual = cpu_time(lab, arguments(1));
    fmt::print("| {} | {} | {} |\n", what, usual, cpu_time(lab, arguments(10)));
  };
  const auto named = [](const char* pattern, int number) { return fmt::format(fmt::runtime(pattern), number); };
  for (const int scale : {1, 10}) write_inputs(lab, scale);
  lab.write("places.txt", "0 258 24 Left\n");

  fmt::print("| Command | CPU time | At ten times the size |\n|---|---|---|\n");
  for (const char* command : {"--version", "init", "steps", "schemas", "cards", "manual"}) once({command});
  once({"check", "scenarios/nightly.yaml"});
  once({"doctor", "--rig", "config/rigs/twin.yaml"});
  scaled("`check`, 1,000 purchases of 12 steps", [&](int n) {
    return Arguments{"check", named("purchases-{}.yaml", n)};
  });
  scaled("`check`, 1,000 rows of CSV", [&](int n) { return Arguments{"check", named("rows-{}.yaml", n)}; });
  scaled("A run of those rows, which use no device", [&](int n) {
    return Arguments{named("rows-{}.yaml", n), "--out", named("rows-{}", n)};
  });
  scaled("`report` of that", [&](int n) { return Arguments{"report", named("rows-{}", n)}; });
  scaled("A run of 9 purchases on the twin", [&](int n) {
    return Arguments{"scenarios/soak.yaml", "--repeat", std::to_string(n), "--out", named("soak-{}", n)};
  });
  scaled("`report` of that", [&](int n) { return Arguments{"report", named("soak-{}", n)}; });
  const std::string frame = "frame.jpg";
  std::filesystem::copy_file(*std::filesystem::directory_iterator(lab / "soak-1/evidence"), lab / frame);
  once({"find", "examples/images/knob.png", frame});
  scaled("`read`, one frame", [&](int n) {
    Arguments arguments(n + 1, frame);
    arguments[0] = "read";
    return arguments;
  });
  scaled("`import`, 20 keys", [&](int n) {
    return Arguments{"import", "places.txt", named("layout-{}.txt", n), "--out", "imported"};
  });
}
