#include <csignal>

#include "tests/nodes/node_lab.hpp"

using Catch::Contains;

TEST_CASE("strangers, nodes' own keys and no keys are refused, and the node serves on") {
  NodeLab lab;
  NodeProcess node(lab / "keys/a", {"--rig", "twin"});
  REQUIRE(support::run_program(lab, {"certs", "other"}).status == 0);
  lab.write("log.yaml", "cases: [{name: a, steps: [{log: x}]}]");
  const auto refusal = [&](const std::vector<std::string>& keys) {
    std::vector<std::string> arguments = {"log.yaml", "--node", node.address()};
    arguments.insert(arguments.end(), keys.begin(), keys.end());
    const auto run = lab.run(arguments);
    CHECK(run.status == 2);
    CHECK(!exists(run.out));
    return run.errors;
  };
  CHECK_THAT(refusal({"--certs", "other"}), Contains("its certificate is not this lab's"));
  // This stranger trusts the lab, so it is the node that must refuse.
  lab.write("other/ca.pem", support::file_text(lab / "other/ca.pem") + support::file_text(lab / "keys/ca.pem"));
  CHECK_THAT(refusal({"--certs", "other"}), Contains("it does not accept this certificate"));
  CHECK_THAT(refusal({"--certs", "keys/b"}), Contains("may only offer a rig"));
  CHECK_THAT(refusal({}), Contains("--certs"));
  CHECK_THAT(node.program().output(), !Contains("leased"));
  CHECK(lab.run(NodeLab::on({&node}, {"log.yaml"})).summary["cases"][0]["node"] == "a");
}

TEST_CASE("a node hangs up on a caller that says nothing") {
  NodeLab lab;
  NodeProcess node(lab / "keys/a", {});
  const auto port = node.address().substr(node.address().find(':') + 1);
  const auto caller = "exec 3<>/dev/tcp/127.0.0.1/" + port + " && timeout 100 cat <&3 >/dev/null";
  CHECK(support::run_program(lab, {}, {"bash", "-c", caller}).status == 0);
  node.program().signal(SIGTERM);
  CHECK(node.program().wait().status == 0);
}

TEST_CASE("a node of another version is refused, and both sides say so") {
  NodeLab lab;
  auto program = support::file_text(std::filesystem::read_symlink("/proc/self/exe").parent_path() / "orchestrator");
  for (size_t at = 0; (at = program.find("(protocol", at)) != std::string::npos;) program.replace(at, 9, "(previous");
  const auto older = lab.write("older", program);
  permissions(older, std::filesystem::perms::owner_all);
  NodeProcess node(lab / "keys/a", {}, {"sh", "-c", "exec " + older.string() + R"( "$@")"});
  const auto run = lab.run(NodeLab::on({&node}, {"pay.yaml"}));
  CHECK(run.status == 2);
  CHECK_THAT(run.errors, Contains("(previous") && Contains("install the same on both"));
  CHECK(node.program().wait_for_output("refused a caller of version"));
}

TEST_CASE("a rig serves one run at a time, status tells whose, and the lease ends with its holder") {
  NodeLab lab;
  CountingBoard board(1);
  NodeProcess node(lab / "keys/a", lab.offering(board));
  const auto status = [&] { return support::run_program(lab, NodeLab::on({&node}, {"status"})).output; };
  CHECK_THAT(status(), Contains("a at 127.0.0.1:") && Contains("free") && Contains("board"));
  support::Program first(lab, NodeLab::on({&node}, {"pay.yaml", "--out", "out"}));
  board.wait_until_holding();
  CHECK_THAT(status(), Contains("held by") && Contains("pay.yaml"));
  const auto second = lab.run(NodeLab::on({&node}, {"pay.yaml"}));
  CHECK(second.status == 3);
  CHECK_THAT(second.errors, Contains("it is held by"));
  first.signal(SIGKILL);
  board.release();
  REQUIRE(node.program().wait_for_output("free again"));
  CHECK(lab.run(NodeLab::on({&node}, {"pay.yaml"})).status == 0);
}

TEST_CASE("a suite on a node reads its sender's files and environment, and never the node's") {
  NodeLab lab;
  NodeProcess node(lab / "keys/a", {"--rig", "twin"}, {"ONLY_THERE=hidden-on-node", "BOTH=hidden-on-node"});
  node.folder.write("only-there.txt", "hidden-on-node");
  node.folder.write("left.txt", "hidden-on-node");
  lab.write("left.txt", "sent-file");
  const auto logging = [&](const std::string& value) {
    return lab.run_suite("variables: {x: " + value + "}\ncases: [{name: a, terminals: [left], steps: [{log: '${x}'}]}]",
                         NodeLab::on({&node}, {}), {"BOTH=sent-variable"});
  };
  for (const auto& [value, sent] :
       {std::pair{"{file: '${terminal}.txt'}", "sent-file"}, std::pair{"{env: BOTH}", "sent-variable"}}) {
    const auto run = logging(value);
    CHECK(run.status == 0);
    CHECK(run.leaks(sent));
    CHECK(!run.leaks("hidden-on-node"));
  }
  for (const auto* value : {"{file: only-there.txt}", "{env: ONLY_THERE}", "{file: keys/cert.key}"}) {
    const auto run = logging(value);
    CHECK(run.status == 2);
    CHECK_THAT(run.errors, Contains("suite.yaml:3:") && !Contains("hidden-on-node"));
  }
}

TEST_CASE("mistakes on a node's rig surface before anything moves") {
  NodeLab lab;
  NodeProcess node(lab / "keys/a", {"--rig", "twin"});
  const auto mistake = [&](const std::string& text) {
    const auto run =
        lab.run_suite("cases: [{name: fine, steps: [{press: 1}]}, " + text + "]", NodeLab::on({&node}, {}));
    CHECK(run.status == 2);
    CHECK(!exists(run.out));
    return run.errors;
  };
  CHECK_THAT(mistake("{name: b, terminals: each, steps: [{press: gren}]}"), Contains("node a") && Contains("'green'"));
  CHECK_THAT(mistake("{name: b, steps: [{press: gren}]}"), Contains("suite.yaml:3:") && Contains("No node can run"));
  CHECK_THAT(mistake("{name: b, terminals: [left, a/rihgt], steps: [{press: 1}]}"), Contains("did you mean 'a/right'"));
}

TEST_CASE("a run for each terminal does not pass without a node that it names") {
  NodeLab lab;
  NodeProcess a(lab / "keys/a", {"--rig", "twin"});
  NodeProcess b(lab / "keys/b", {"--rig", "twin"});
  const auto options = NodeLab::on({&a, &b}, {"--node-wait", "0s"});
  b.program().signal(SIGTERM);
  CHECK(b.program().wait().status == 0);
  const auto run = lab.run_suite("cases: [{name: a, terminals: each, steps: [{press: 1}]}]", options);
  CHECK(run.status == 3);
  CHECK(run.verdicts() == std::vector<std::string>{"passed", "passed", "passed", "error"});
  CHECK_THAT(run.message(3), Contains("no node is listening"));
}
