#include <csignal>

#include "tests/nodes/node_lab.hpp"
#include "tests/nodes/slow_network.hpp"

using Catch::Contains;

namespace {

/// Node a is in the middle of its second payment, and node b of its first.
struct HeldUp {
  explicit HeldUp(const std::string& patience) {
    arguments = NodeLab::on({&a, &b}, {"pay.yaml", "--out", "out", "--resume", "--node-wait", patience});
    run.emplace(lab, arguments);
    held = board_a.wait_until_holding();
    board_b.wait_until_holding();
  }

  RunResult check(int unknown = 0) {
    auto result = lab.result_of(*run);
    check_each_ran_once(result, {&board_a, &board_b}, unknown);
    CHECK(result.summary["cases"][held - 1]["node"] == "a");
    return result;
  }

  NodeLab lab;
  CountingBoard board_a{2};
  CountingBoard board_b{1};
  NodeProcess a{lab / "keys/a", lab.offering(board_a)};
  NodeProcess b{lab / "keys/b", lab.offering(board_b)};
  std::vector<std::string> arguments;
  std::optional<support::Program> run;
  int held = 0;
};

}  // namespace

TEST_CASE("a killed node's running case is an error of unknown outcome, and the rest move") {
  HeldUp lab("1s");
  lab.a.program().signal(SIGKILL);
  lab.board_b.release();
  const auto result = lab.check(lab.held);
  CHECK_THAT(result.message(lab.held - 1), Contains("outcome is unknown"));
  CHECK_THAT(result.output, !Contains("b fault"));
}

TEST_CASE("a node that is killed and started again says at once that it has no result, and works on") {
  HeldUp lab("4m");
  lab.a.restart();
  REQUIRE(lab.run->wait_for_output("9/10"));
  lab.board_b.release();
  lab.check(lab.held);
  CHECK(lab.board_a.payments().size() == 9);
}

TEST_CASE("a frozen node is noticed, finishes when it thaws, and hands its result over") {
  HeldUp lab("4m");
  lab.a.program().signal(SIGSTOP);
  REQUIRE(lab.run->wait_for_output("a fault: contact was lost"));
  lab.board_b.release();
  REQUIRE(lab.run->wait_for_output("9/10"));
  lab.a.program().signal(SIGCONT);
  REQUIRE(lab.a.program().wait_for_output("cut off"));
  lab.board_a.release();
  lab.check();
}

TEST_CASE("a result that comes after its node was given up replaces the error") {
  HeldUp lab("0s");
  lab.a.program().signal(SIGSTOP);
  REQUIRE(lab.run->wait_for_output("outcome is unknown"));
  lab.a.program().signal(SIGCONT);
  lab.board_a.release();
  REQUIRE(lab.run->wait_for_output("is now known: passed"));
  lab.board_b.release();
  lab.check();
}

TEST_CASE("a killed coordinator resumes with the results that the nodes kept, even through their restart") {
  HeldUp lab("4m");
  lab.run.reset();
  for (auto* board : {&lab.board_a, &lab.board_b}) board->release();
  for (auto* node : {&lab.a, &lab.b}) REQUIRE(node->program().wait_for_output("free again"));
  lab.a.restart();
  lab.a.address();
  lab.run.emplace(lab.lab, lab.arguments);
  lab.check();
}

TEST_CASE("callers that come and go, strangers among them, do not disturb a node's holder") {
  HeldUp lab("4m");
  REQUIRE(support::run_program(lab.lab, {"certs", "other"}).status == 0);
  CHECK(support::run_program(lab.lab, NodeLab::on({&lab.a}, {"status"})).status == 0);
  CHECK(support::run_program(lab.lab, {"status", "--node", lab.b.address(), "--certs", "other"}).status == 3);
  for (auto* board : {&lab.board_a, &lab.board_b}) board->release();
  CHECK_THAT(lab.check().output, !Contains("fault"));
}

TEST_CASE("Ctrl-C stops every node, and the run resumes") {
  HeldUp lab("4m");
  lab.run->signal(SIGINT);
  CHECK(lab.run->wait().status == 130);
  lab.run.emplace(lab.lab, lab.arguments);
  const auto verdicts = lab.lab.result_of(*lab.run).verdicts();
  CHECK(std::ranges::count(verdicts, "passed") == 8);
  CHECK(std::ranges::count(verdicts, "error") == 2);
  CHECK(lab.board_a.payments().size() + lab.board_b.payments().size() == 10);
}

TEST_CASE("a node added to the lab file joins the run") {
  NodeLab lab;
  CountingBoard board_a(1);
  CountingBoard board_b;
  NodeProcess a(lab / "keys/a", lab.offering(board_a));
  NodeProcess b(lab / "keys/b", lab.offering(board_b));
  lab.write("lab.yaml", "certs: keys\nnodes:\n  - " + a.address() + "\n");
  support::Program run(lab, {"pay.yaml", "--lab", "lab.yaml", "--out", "out"});
  board_a.wait_until_holding();
  lab.edit("lab.yaml", "nodes:\n", "nodes:\n  - " + b.address() + "\n");
  REQUIRE(run.wait_for_output("9/10"));
  board_a.release();
  check_each_ran_once(lab.result_of(run), {&board_a, &board_b});
  CHECK(board_b.payments().size() == 9);
}

TEST_CASE("a twin that is cut off in mid-run parks, and every charge has its pass") {
  NodeLab lab;
  NodeProcess a(lab / "keys/a", {"--rig", "twin"});
  support::Program run(lab, NodeLab::on({&a}, {"scenarios/soak.yaml", "--out", "out", "--resume"}));
  REQUIRE(run.wait_for_output("2/9"));
  run.signal(SIGKILL);
  REQUIRE(a.program().wait_for_output("free again"));
  const auto resumed = lab.run(NodeLab::on({&a}, {"scenarios/soak.yaml", "--out", "out", "--resume"}));
  CHECK(resumed.verdicts() == std::vector<std::string>(9, "passed"));
  CHECK(resumed.twin("charges") == 9);
  CHECK(resumed.twin("collisions") == 0);
}

TEST_CASE("across a delay of 100 ms and a partition, each case runs once") {
  std::optional<SlowNetwork> network;
  try {
    network.emplace(std::chrono::milliseconds(100));
  } catch (const std::system_error& error) {
    WARN("SKIPPED: " << error.what());
    return;
  }
  NodeLab lab;
  CountingBoard board(3);
  auto options = lab.offering(board);
  options.insert(options.end(), {"--listen", "10.77.0.2:7400"});
  std::optional<NodeProcess> node;
  std::optional<support::Program> run;
  network->on(SlowNetwork::far, [&] { node.emplace(lab / "keys/a", options); });
  const auto arguments = NodeLab::on({&*node}, {"pay.yaml", "--out", "out", "--node-wait", "4m"});
  network->on(SlowNetwork::near, [&] { run.emplace(lab, arguments); });
  board.wait_until_holding();

  network->cut(true);
  REQUIRE(run->wait_for_output("contact was lost"));
  REQUIRE(node->program().wait_for_output("cut off"));
  board.release();
  REQUIRE(node->program().wait_for_output("free again"));
  CHECK(board.payments().size() == 3);
  network->cut(false);
  check_each_ran_once(lab.result_of(*run), {&board});
}
