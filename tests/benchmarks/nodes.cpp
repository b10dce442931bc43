// A lab of twin rigs, each a process: cases an hour, the coordinator's cost, a slow network, and noticing a loss.
// usage: nodes_benchmark

#include <fmt/core.h>
#include <sys/resource.h>

#include <csignal>
#include <deque>
#include <nlohmann/json.hpp>

#include "tests/nodes/node_process.hpp"
#include "tests/nodes/slow_network.hpp"

namespace {

constexpr int purchases_per_rig = 30;

double children_cpu_seconds() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds(used.ru_utime) + seconds(used.ru_stime);
}

struct TwinLab {
  struct Measured {
    double rig_seconds;
    double gantry_share;
    double coordinator_cpu_seconds;
  };

  TwinLab() {
    support::run_program(folder, {"certs", "keys"});
    const auto head =
        fmt::format("import: {}\ncases:\n", support::source_path("scenarios/keywords/payment.yaml").string());
    folder.write("purchase.yaml", head + R"(
- name: purchase
  steps:
    - see: {text: "${ready}", stays: true}
    - start purchase: {digits: 2000, shown: "20,00"}
    - present card
    - pay with the right PIN
    - expect approval
    - take card back
)");
    folder.write("press.yaml", head + "- {name: press, steps: [{press: [1, red]}]}\n");
  }

  void grow_to(size_t rigs, const std::vector<std::string>& options = {}) {
    auto all = options;
    all.insert(all.end(), {"--rig", support::source_path("config/rigs/reference.yaml")});
    while (nodes.size() < rigs) nodes.emplace_back(folder / "keys", all).address();
  }

  std::vector<std::string> arguments(const std::string& suite, size_t rigs, size_t cases) {
    std::vector<std::string> all = {
        suite, "--certs", "keys", "--repeat", std::to_string(cases), "--out", fmt::format("out-{}", ++runs)};
    for (size_t i = 0; i < rigs; ++i) all.insert(all.end(), {"--node", nodes[i].address()});
    return all;
  }

  Measured run(const std::string& suite, size_t rigs, size_t cases) {
    const double before = children_cpu_seconds();
    const auto ended = support::run_program(folder, arguments(suite, rigs, cases));
    if (ended.status != 0) throw std::runtime_error(ended.output + ended.errors);
    const auto summary = nlohmann::json::parse(support::file_text(folder / fmt::format("out-{}/summary.json", runs)));
    if (summary["totals"]["passed"] != cases || summary["twin"]["collisions"] != 0)
      throw std::runtime_error(ended.output);
    const double seconds = summary["rig_seconds"];
    return {seconds, summary["gantry_busy_seconds"].get<double>() / seconds / static_cast<double>(rigs),
            children_cpu_seconds() - before};
  }

  support::ScratchFolder folder;
  std::deque<NodeProcess> nodes;
  int runs = 0;
};

double show_purchases(const std::string& title, TwinLab& lab, size_t rigs, double of_one) {
  const auto cases = rigs * purchases_per_rig;
  const auto measured = lab.run("purchase.yaml", rigs, cases);
  const double hourly = static_cast<double>(cases) * 3600 / measured.rig_seconds;
  fmt::print(
      "{:<28} {:>7.1f} purchases an hour, {:.2f} times one rig's; gantries {:.1f}% busy; coordinator {:.1f} ms of CPU "
      "each\n",
      title, hourly, of_one > 0 ? hourly / of_one : 1, 100 * measured.gantry_share,
      1000 * measured.coordinator_cpu_seconds / static_cast<double>(cases));
  return hourly;
}

void show_slow_network(double of_one) {
  const SlowNetwork network(std::chrono::milliseconds(100));
  TwinLab lab;
  network.on(SlowNetwork::far, [&] { lab.grow_to(1, {"--listen", "10.77.0.2:7400"}); });
  network.on(SlowNetwork::near, [&] { show_purchases("1 rig, 100 ms each way", lab, 1, of_one); });
}

void show_noticing(TwinLab& lab) {
  double longest = 0;
  for (size_t trial = 0; trial < 5; ++trial) {
    support::Program run(lab.folder, lab.arguments("press.yaml", 1, 1'000'000));
    run.wait_for_output("PASS");
    std::this_thread::sleep_for(std::chrono::milliseconds(200 * trial));
    const auto frozen = std::chrono::steady_clock::now();
    lab.nodes[0].program().signal(SIGSTOP);
    run.wait_for_output("contact was lost");
    longest = std::max(longest, std::chrono::duration<double>(std::chrono::steady_clock::now() - frozen).count());
    lab.nodes[0].program().signal(SIGCONT);
  }
  fmt::print("A frozen node was noticed within {:.1f} s, in 5 trials\n", longest);
}

}  // namespace

int main() {
  TwinLab lab;
  lab.grow_to(8);
  const double of_one = show_purchases("1 rig", lab, 1, 0);
  show_purchases("8 rigs", lab, 8, of_one);
  try {
    show_slow_network(of_one);
  } catch (const std::system_error& error) {
    fmt::print("No slow network: {}\n", error.what());
  }
  for (const size_t rigs : {1, 8, 64}) {
    const auto cases = std::max<size_t>(1600, 100 * rigs);
    lab.grow_to(rigs);
    const double cpu_seconds = lab.run("press.yaml", rigs, cases).coordinator_cpu_seconds;
    fmt::print("{:>2} rigs, {} short cases: the coordinator takes {:.2f} ms of CPU each, with connecting and reports\n",
               rigs, cases, 1000 * cpu_seconds / static_cast<double>(cases));
  }
  show_noticing(lab);
}
