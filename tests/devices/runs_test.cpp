#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/end_to_end/lab.hpp"
#include "twin/server.hpp"

using Catch::Contains;
using Verdicts = std::vector<std::string>;

namespace {

double end_of(const nlohmann::json& row) {
  return row["started"].get<double>() + row["seconds"].get<double>();
}

/// The twin's devices in real time, and `served.yaml`: a rig file with nothing but them.
struct ServedDevices : Lab {
  explicit ServedDevices(const std::vector<std::string>& faults = {})
      : server(std::make_unique<twin::Twin>(path() / "config/twin/twin.yaml", 1, faults), {path() / "twin"}) {
    std::string rig = "simulated: true\ndevices:\n";
    for (const auto& [name, addresses] : server.addresses().devices) {
      rig += fmt::format("  {}:\n    kind: {}\n", name, addresses.contains("hmi") ? "sdl" : "lines");
      for (const auto& [key, address] : addresses) rig += fmt::format("    {}: {}\n", key, address);
    }
    write("served.yaml", rig);
  }

  twin::Server server;
};

}  // namespace

TEST_CASE("the example suites pass without the gantry, and a seed replays them") {
  const Lab lab;
  const std::vector<std::string> suites = {"scenarios/devices/boards.yaml", "scenarios/devices/smartdevicelink.yaml"};
  const auto run = lab.run(suites);
  CHECK(run.verdicts() == Verdicts(8, "passed"));
  CHECK(run.summary["gantry_busy_seconds"] == 0);
  CHECK((support::file_text(lab.run(suites).out / "journal.sqlite") == support::file_text(run.out / "journal.sqlite")));
}

TEST_CASE("a case pays and checks the log, which shows no card number, and shares its device with no other") {
  Lab lab;
  lab.edit("config/twin/twin.yaml", "  left:\n", "  left:\n    card_number: 4111 1111 1111 2345\n");
  lab.edit("scenarios/devices/terminal-log.yaml", "cents=1250", "cents=125");
  lab.edit("scenarios/devices/terminal-log.yaml", "    steps:", "    terminals: left\n    steps:");
  const auto run = lab.run({"scenarios/devices/terminal-log.yaml"});
  CHECK(run.verdicts() == Verdicts{"failed", "passed"});
  CHECK_THAT(run.message(0),
             Contains("the nearest miss was 'INFO state=approved cents=1250 card=**** **** **** 2345'"));
  CHECK(run.leaks("recent traffic"));
  CHECK_FALSE(run.leaks("4111"));
  CHECK(run.summary["cases"][1]["started"] >= end_of(run.summary["cases"][0]) - 0.002);
}

TEST_CASE("64 devices run at once, each with its cases in order") {
  const Lab lab;
  std::string bench = support::file_text(lab / "config/twin/twin.yaml");
  std::string rig = "twin: config/twin/twin.yaml\ndevices:\n";
  std::string rows;
  for (int i = 0; i < 64; ++i) {
    bench += fmt::format("  board{}: {{kind: inference-board}}\n", i);
    rig += fmt::format("  board{}: {{kind: lines}}\n", i);
    rows += fmt::format("{{device: board{}}}, ", i);
  }
  lab.write("config/twin/twin.yaml", bench);
  lab.write("rig.yaml", rig);
  const auto run = lab.run_suite(fmt::format(R"(
cases:
  - {{name: first, examples: [{0}], steps: [{{wait: 5s}}, {{send: "!TEST"}}, {{expect: "!OK TEST 48"}}]}}
  - {{name: second, examples: [{0}], steps: [{{send: "!DATA image-grayscale 0"}}, {{expect: "!FAIL"}}]}})",
                                             rows),
                                 {"--rig", "rig.yaml"});
  REQUIRE(run.verdicts() == Verdicts(128, "passed"));
  CHECK(run.summary["rig_seconds"] < 6);
  CHECK(run.summary["cases"][127]["started"] > 5);
}

TEST_CASE("an unplugged device gives an error to its own case alone") {
  const auto run = Lab().run_suite(R"(
keywords:
  listen: [{send: status}, {expect: {text: PANIC, times: never, timeout: 3s}}]
cases:
  - {name: cut, variables: {device: left-log}, steps: [listen]}
  - {name: other, variables: {device: right-log}, steps: [listen]}
  - {name: later, variables: {device: left-log}, steps: [listen]})",
                                   {"--fault", "device-unplug:left-log@1s"});
  CHECK(run.verdicts() == Verdicts{"error", "passed", "passed"});
  CHECK(run.status == 3);
}

TEST_CASE("the teardown reaches the terminal although the case's device is gone") {
  const Lab lab;
  lab.edit("config/rigs/twin.yaml", "left-log: {kind: lines", "left-log: {connect_timeout: 1s, kind: lines");
  const auto run = lab.run_suite(R"(
teardown: [{press: 7}, {see: "0,07"}]
cases: [{name: cut, terminals: left, steps: [{expect: {text: x, timeout: 1m, device: left-log}}]}])",
                                 {"--rig", "config/rigs/twin.yaml", "--fault", "device-unplug@20s"});
  CHECK(run.verdicts() == Verdicts{"error"});
  CHECK(run.message(0) == "left-log: the device was unplugged");
  CHECK(run.leaks("0,07 €"));
}

TEST_CASE("a wrong answer fails, and is counted under the label that it was taken for") {
  Lab lab;
  lab.edit("scenarios/devices/samples/stripes.json", "vertical.pgm", "horizontal.pgm");
  const auto run = lab.run({"scenarios/devices/boards.yaml", "--case", "Stripes*"});
  CHECK_THAT(run.message(0), Contains("total 4 completed 4 passed 3 failed 1; #2 horizontal.pgm <vertical> failed"));
  const auto& measurements = run.summary["cases"][0]["measurements"];
  CHECK(measurements["label accuracy"] == 0.75);
  CHECK(measurements["label <vertical> taken for <horizontal>"] == 1);
  CHECK_THAT(support::file_text(run.out / "report.html"), Contains(R"("answers":["horizontal","vertical"])"));
}

TEST_CASE("raw frames, refusals and timeouts reach SDL Core and come back") {
  const auto run = Lab().run_suite(R"(
variables: {device: core}
cases:
  - name: raw
    steps:
      - app_start: {params: {protocolVersion: 9.0.0}, refused: true}
      - app_start
      - app_send: {service: rpc, method: Show, id: -5, payload: {}}
      - expect: {id: -5, with: {resultCode: INVALID_ID}}
      - app_send: {service: bulk, method: Show, id: 90, payload: "{not json"}
      - expect: {id: 90, with: {resultCode: INVALID_DATA}}
      - app_stop: {params: {hashId: 1}, refused: true}
      - expect: {method: OnHMIStatus, times: never}
  - {name: refused, steps: [{app_start: video}]}
  - {name: no session, steps: [{app_request: {method: Show, session: other}}]})");
  CHECK(run.verdicts() == Verdicts{"passed", "failed", "failed"});
  CHECK_THAT(run.message(1), Contains("StartServiceNAK"));
  CHECK_THAT(run.message(2), Contains("the session 'other' is not open"));
}

TEST_CASE("check finds mistakes in device steps") {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"send: hi", "names none"},
      {"send: {text: hi, device: left-lg}", "did you mean 'left-log'"},
      {"send: {bytes: 1x, device: left-log}", "pairs of hex digits"},
      {"expect: {text: a, regex: b, device: left-log}", "exactly one of"},
      {"expect: {text: a, device: core}", "not selected like this"},
      {"expect: {method: OnHmiStatus, times: never, device: core}", "did you mean 'OnHMIStatus'"},
      {"expect: {text: a, times: {between: [3, 1]}, device: left-log}", "a whole number from 3"},
      {"arm: {text: a, valid_if: mesage == 1, device: left-log}", "did you mean 'message'"},
      {"arm: {text: a, do: [{expect: b}], device: left-log}", "a reaction runs at once"},
      {"arm: {text: a, do: [{press: green}], device: left-log}", "cannot use a terminal"},
      {"arm: {text: a, do: [{send: {text: b, device: core}}], device: left-log}", "another device"},
      {"arm: {any: true, do: [{hmi_respond: {to: '${message}', code: ABORT}}], device: core}",
       "did you mean 'ABORTED'"},
      {"app_request: {method: Show, device: left-log}", "kind: sdl"},
      {"serial_test: {config: missing.json, device: image-board}", "cannot read"}};
  std::string suite = "rig: twin\ncases:\n  - name: a\n    steps:\n";
  for (const auto& mistake : mistakes) suite += "      - " + mistake.first + "\n";
  const support::ScratchFolder folder;
  const auto ended = support::run_program(folder, {"check", folder.write("suite.yaml", suite)});
  CHECK(ended.status == 2);
  for (size_t i = 0; i < mistakes.size(); ++i) {
    const auto at = ended.errors.find(fmt::format("suite.yaml:{}:", i + 5));
    REQUIRE(at != std::string::npos);
    CHECK_THAT(ended.errors.substr(at, ended.errors.find("suite.yaml:", at + 1) - at), Contains(mistakes[i].second));
  }
}

TEST_CASE("a rig of devices alone works over ptys, TCP and a WebSocket") {
  const ServedDevices lab;
  const auto run = lab.run({"scenarios/devices/boards.yaml", "scenarios/devices/smartdevicelink.yaml", "--rig",
                            "served.yaml", "--case", "A low*", "--case", "An alert*", "--case", "A file*"});
  CHECK(run.verdicts() == Verdicts(5, "passed"));
}

TEST_CASE("the twin command serves the devices, and a rig of devices alone can be checked") {
  const Lab lab;
  support::Program twin(lab, {"twin", "--out", "served"});
  REQUIRE(twin.wait_for_output("is serving"));
  const auto run = lab.run({"scenarios/nightly.yaml", "--rig", "served/rig.yaml", "--case", "A low*", "--case",
                            "A file*", "--case", "The shell*"});
  CHECK(run.verdicts() == Verdicts(5, "passed"));
  const auto rig = lab.write("rig.yaml", "devices: {board: {port: nothing-here}}");
  CHECK(support::run_program(lab, {"check", rig}).status == 0);
  CHECK(support::run_program(lab, {"doctor", "--rig", rig}).status == 2);
}

TEST_CASE("a port that is not there is an error, and Ctrl-C ends a wait") {
  const ServedDevices lab;
  lab.write("absent.yaml", "devices: {board: {port: nothing-here, connect_timeout: 100ms}}");
  const auto run = lab.run_suite("cases: [{name: a, steps: [{send: hi}]}]", {"--rig", "absent.yaml"});
  CHECK(run.status == 3);
  CHECK_THAT(run.message(0), Contains("nothing-here"));

  lab.write("long.yaml",
            "cases: [{name: first, steps: [{await: core}]}, {name: b, steps: [{expect: {event: x, timeout: 1h, device: "
            "core}}]}]");
  support::Program program(lab, {"long.yaml", "--rig", "served.yaml"});
  REQUIRE(program.wait_for_output("first"));
  program.signal(SIGINT);
  CHECK(program.wait().status == 130);
}

TEST_CASE("serial-test has the script's flags, summary and exit status") {
  ServedDevices lab;
  const auto port = lab.server.addresses().devices.at("sound-board").at("port");
  const auto entry = [](const char* file, const char* label) {
    return nlohmann::json{{"file name", fmt::format("scenarios/devices/samples/{}.wav", file)},
                          {"label", label},
                          {"regex", R"(Heard (.+) \(\d+\) @\d+ms)"},
                          {"expr", "groups[1] == label"}};
  };
  nlohmann::json config = {
      {"data type", "audio-pcm-16khz-mono-s16"}, {"delay after", 0.0}, {"test data", {entry("low", "low")}}};
  lab.write("examples/tones/data/serial_test_config.json", config.dump());
  auto ended = support::run_program(lab, {"serial-test", "--example", "tones", "--port", port});
  CHECK(ended.status == 0);
  CHECK(ended.output ==
        "Test start:\nTest #1 for label <low> file <low.wav>\nTest #1 PASSED\nLabel accuracy: 100.0%\n"
        "    1 x <low> taken for <low>\nTest end: total 1 completed 1 passed 1 failed 0\n");

  config["test data"].push_back(entry("low", "high"));
  ended = support::run_program(
      lab, {"serial-test", "--config", lab.write("two.json", config.dump()), "--port", port, "--verbose", "all"});
  CHECK(ended.status == 1);
  CHECK_THAT(ended.output, Contains("<<< !OK TEST 48") && Contains("Test #2 FAILED") &&
                               Contains("1 x <high> taken for <low>") &&
                               Contains("total 2 completed 2 passed 1 failed 1"));
  CHECK(support::run_program(lab, {"serial-test", "--example", "tones", "--port", "nothing-here"}).status == 1);
  CHECK(support::run_program(lab, {"serial-test", "--example", "missing"}).status == 1);
}
