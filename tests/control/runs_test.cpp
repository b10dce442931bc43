#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/control/ordered.hpp"
#include "tests/end_to_end/lab.hpp"

using Catch::Contains;
using Verdicts = std::vector<std::string>;

TEST_CASE("the wind-up example fails with a step that replays it, and its mended twin passes") {
  const Lab lab;
  const auto run = lab.run({"examples/controllers/wind-up.yaml"});
  CHECK(run.status == 1);
  REQUIRE(run.verdicts() == Verdicts{"passed", "failed"});
  const auto& found = run.summary["cases"][1]["measurements"];
  CHECK(found["simulations"] == 300);

  const auto message = run.message(1);
  lab.write("replay.yaml", "import: examples/controllers/servo.yaml\ncases:\n  - name: replay\n    steps:\n      - " +
                               message.substr(message.find("drive: ")));
  const auto replay = lab.run({"replay.yaml", "--var", "anti_windup=false"});
  CHECK(replay.status == 1);
  CHECK(replay.summary["cases"][0]["measurements"]["smoothness"] == found["smoothness"]);
  CHECK(lab.run({"replay.yaml", "--var", "anti_windup=true"}).status == 0);
  CHECK(lab.run({"examples/controllers/wind-up-mended.yaml"}).verdicts() == Verdicts(3, "passed"));

  // The page and the tables come from the journal alone.
  const auto points = support::file_text(run.out / "evidence/step-1-1-0-points.csv");
  const auto page = support::file_text(run.out / "report.html");
  CHECK(std::count(points.begin(), points.end(), '\n') == 301);
  CHECK_THAT(points, Catch::StartsWith("initial,final,stability,precision,smoothness,"));
  CHECK((page.find("\"points.csv\":\"evidence/step-1-1-0-points.csv\"") != std::string::npos));
  remove_all(run.out / "evidence");
  CHECK(support::run_program(lab, {"report", run.out}).status == 0);
  CHECK((support::file_text(run.out / "evidence/step-1-1-0-points.csv") == points));
  CHECK((support::file_text(run.out / "report.html") == page));
}

TEST_CASE("a seed gives the same runs whatever the number of workers") {
  const Lab lab;
  lab.write("suite.yaml", "controllers: {" + linear_loop + R"(}
cases:
  - name: both methods
    steps:
      - search: {controller: loop, model: step, objective: precision, seed: "${seed}", into: first}
      - search: {controller: loop, model: step, objective: smoothness, seed: "${seed}", method: regions, refine_with: local}
      - drive: {controller: loop, model: step, at: {initial: "${first.initial}", final: "${first.final}"}, into: again}
      - set: {found: "${first.precision}", replayed: "${again.precision}"}
      - assert: found > 0 and replayed == found)");
  const auto points = [&](const std::string& seed, const std::string& option, const std::string& value) {
    const auto run = lab.run({"suite.yaml", "--var", "seed=" + seed, option, value});
    CHECK(run.status == 0);
    return support::file_text(run.out / "evidence/step-0-1-0-points.csv") +
           support::file_text(run.out / "evidence/step-0-1-1-points.csv");
  };
  const auto alone = points("5", "--workers", "1");
  CHECK((points("5", "--workers", "7") == alone));
  CHECK((points("5", "--rig", "twin") == alone));
  CHECK((points("6", "--workers", "1") != alone));
}

TEST_CASE("the twin's board passes in lockstep and in a real loop, and a breach stops a search") {
  const Lab lab;
  CHECK(lab.run({"examples/controllers/board.yaml"}).verdicts() == Verdicts(2, "passed"));
  const auto run = lab.run_suite(
      "controllers: {" + usual_controller("loop", "device: pid-board, safe: 0, physical: [0, 1]") + ", " +
      usual_controller("ringing", "device: pid-board, plant: {num: 1, den: [1, 0, 0]}, physical: [0, 1]") + ", " +
      usual_controller("deaf", "device: image-board, plant: {num: 1, den: [1, 1]}") + R"(}
cases:
  - {name: breach, steps: [search: {controller: ringing, model: step, objective: smoothness}]}
  - {name: time, steps: [search: {controller: loop, model: step, objective: precision, time: 2m, repeats: 2}]}
  - {name: silence, steps: [drive: {controller: deaf, model: step, at: {initial: 0, final: 1}}]})");
  CHECK(run.verdicts() == Verdicts{"failed", "passed", "failed"});
  CHECK_THAT(run.message(0), Contains("ringing left its physical range") && Contains("initial 0, final 1"));
  CHECK(run.summary["cases"][1]["measurements"]["simulations"] == 5);
  CHECK(run.leaks("the time ran out; run again it gave"));
  CHECK_THAT(run.message(2), Contains("did not answer RESET"));
}

TEST_CASE("Ctrl-C sends a controller on a serial port its safe value") {
  const Lab lab;
  const int board = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  REQUIRE((board >= 0 && unlockpt(board) == 0));
  const int kept_open = open(ptsname(board), O_RDWR | O_NOCTTY | O_CLOEXEC);
  lab.write("rig.yaml", fmt::format("devices: {{board: {{port: {}}}}}", ptsname(board)));
  lab.write("suite.yaml",
            "rig: rig.yaml\ncontrollers: {" +
                usual_controller("loop", "device: board, safe: -0.5, physical: [0, 1], rest: 0, timeout: 10m") +
                "}\ncases: [{name: a, steps: [search: {controller: loop, model: step, objective: precision}]}]");
  std::string heard;
  const auto hears = [&](const std::string& text) {
    char byte = 0;
    for (pollfd port{board, POLLIN, 0}; !heard.ends_with(text); heard += byte) {
      if (poll(&port, 1, 120'000) <= 0 || read(board, &byte, 1) != 1) return false;
    }
    return true;
  };
  support::Program program(lab, {"suite.yaml", "--out", "out"});
  REQUIRE(hears("RESET 1 0.01 -0.5\n"));
  REQUIRE(write(board, "READY 1\n", 8) == 8);
  REQUIRE(hears("SET 0 0 0\n"));
  program.signal(SIGINT);
  CHECK(hears("SAFE -0.5\n"));
  CHECK(program.wait().status == 130);
  close(kept_open);
  close(board);
}
