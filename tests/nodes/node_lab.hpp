#pragma once

#include <catch2/catch.hpp>
#include <numeric>

#include "tests/end_to_end/lab.hpp"
#include "tests/nodes/counting_board.hpp"
#include "tests/nodes/node_process.hpp"

/// A lab with keys, and a suite of payments for counting boards.
class NodeLab : public Lab {
 public:
  static constexpr int payments = 10;

  NodeLab() {
    REQUIRE(support::run_program(*this, {"certs", "keys", "--node", "a", "--node", "b"}).status == 0);
    std::string rows;
    for (int n = 1; n <= payments; ++n) rows += "{n: " + std::to_string(n) + "}, ";
    write("pay.yaml", "cases:\n- name: Pay ${n}\n  examples: [" + rows +
                          "]\n  steps: [{send: 'pay ${n}'}, {expect: {text: 'paid ${n}', timeout: 4m}}]\n");
  }

  /// The options of a node that offers only this board.
  std::vector<std::string> offering(const CountingBoard& board) const {
    return {"--rig", write("rig" + std::filesystem::path(board.port).filename().string() + ".yaml",
                           "devices: {board: {port: " + board.port + "}}")};
  }

  static std::vector<std::string> on(const std::vector<NodeProcess*>& nodes, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--certs", "keys"});
    for (auto* node : nodes) arguments.insert(arguments.end(), {"--node", node->address()});
    return arguments;
  }

  RunResult result_of(support::Program& run) const {
    RunResult result{run.wait(), path() / "out"};
    UNSCOPED_INFO(result.output << result.errors);
    result.summary = nlohmann::json::parse(support::file_text(result.out / "summary.json"));
    return result;
  }
};

/// Each payment reached one board once, and has one result: a pass, unless it is the `unknown` one.
inline void check_each_ran_once(const RunResult& run, const std::vector<CountingBoard*>& boards, int unknown = 0) {
  INFO(run.output << run.errors);
  std::vector<int> paid;
  for (auto* board : boards) std::ranges::copy(board->payments(), std::back_inserter(paid));
  std::ranges::sort(paid);
  std::vector<int> all(NodeLab::payments);
  std::iota(all.begin(), all.end(), 1);
  CHECK(paid == all);
  std::vector<std::string> verdicts(NodeLab::payments, "passed");
  if (unknown > 0) verdicts[unknown - 1] = "error";
  CHECK(run.verdicts() == verdicts);
  CHECK(run.summary["unfinished"].empty());
  CHECK(run.status == (unknown > 0 ? 3 : 0));
}
