#include <sys/utsname.h>
#include <zip.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <thread>

#include "reports/journal_format.hpp"
#include "tests/control/ordered.hpp"
#include "tests/end_to_end/lab.hpp"

using Catch::Contains;

namespace {

using ZipEntries = std::map<std::string, std::string>;

ZipEntries lag_loop_fmu(int version) {
  utsname machine{};
  uname(&machine);
  const auto library = support::file_text(TEST_FMU_LIBRARY);
  if (version == 2) {
    return {{"binaries/linux64/lag.so", library}, {"modelDescription.xml", R"(
<fmiModelDescription fmiVersion="2.0" guid="{lag}"><CoSimulation modelIdentifier="lag"/><ModelVariables>
  <ScalarVariable name="in[1]" valueReference="0" causality="input"><Real start="0"/></ScalarVariable>
  <ScalarVariable name="in[2]" valueReference="1" causality="input"><Real start="0"/></ScalarVariable>
  <ScalarVariable name="y" valueReference="2" causality="output"><Real/></ScalarVariable>
  <ScalarVariable name="kp" valueReference="3" causality="parameter"><Real start="2"/></ScalarVariable>
  <ScalarVariable name="trouble" valueReference="4" causality="parameter"><Integer start="0"/></ScalarVariable>
</ModelVariables></fmiModelDescription>)"}};
  }
  return {{fmt::format("binaries/{}-linux/lag.so", machine.machine), library},
          {"resources/note.txt", "found"},
          {"modelDescription.xml", R"(
<fmiModelDescription fmiVersion="3.0" instantiationToken="{lag}"><CoSimulation modelIdentifier="lag"/><ModelVariables>
  <Float64 name="in" valueReference="0" causality="input" start="0 0"><Dimension start="2"/></Float64>
  <Float64 name="y" valueReference="2" causality="output"/>
  <Float64 name="kp" valueReference="3" causality="parameter" start="2"/>
  <Int32 name="trouble" valueReference="4" causality="parameter" start="0"/>
</ModelVariables></fmiModelDescription>)"}};
}

void write_zip(const std::filesystem::path& file, const ZipEntries& entries) {
  auto* archive = zip_open(file.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, bytes] : entries) {
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
  }
  REQUIRE(zip_close(archive) == 0);
}

const std::string both_inputs = "signals: {desired: 'in[1]', disturbance: 'in[2]'}";

std::string fmu_controller(const std::string& name, const std::filesystem::path& file, const std::string& more) {
  return usual_controller(name, fmt::format("fmu: '{}', {}", file.string(), more));
}

int64_t stored_runs(const std::filesystem::path& out) {
  if (!exists(out / "journal.sqlite-wal")) return 0;
  const reports::Database journal(out / "journal.sqlite", reports::journal_format, reports::Database::Open::existing);
  return journal.number("SELECT sum(length(bytes)) FROM progress") /
         std::ssize(control::Hunt::encode({{0, 0}}, {control::Scores(7)}));
}

bool an_fmu_hangs(const std::filesystem::path& temporary) {
  const std::filesystem::directory_iterator folders(temporary);
  return std::any_of(begin(folders), end(folders), [](auto& folder) { return exists(folder.path() / "hanging"); });
}

template <class Condition>
bool comes_true(Condition&& holds) {
  for (int tries = 0; tries < 30'000 && !holds(); ++tries) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return holds();
}

}  // namespace

TEST_CASE("an FMU of either version does what the same loop does in YAML") {
  const support::ScratchFolder folder;
  write_zip(folder / "lag.fmu", lag_loop_fmu(GENERATE(2, 3)));
  const auto loops = fmu_controller("fmu", folder / "lag.fmu", both_inputs + ", parameters: {kp: 5}") + ", " +
                     usual_controller("yaml", "plant: {num: 1, den: [1, 1]}, pid: {kp: 5, ki: 3}");
  CHECK(measured("search: {controller: [fmu, yaml], model: comparison, objective: max_abs_deviation, budget: 8}",
                 loops)["max_abs_deviation"] < 1e-12);
  const std::string knock = ", model: disturbance, at: {desired: 0.5, start: 4, amplitude: 1}}";
  CHECK_THAT(trace_of(order_of("drive: {controller: fmu" + knock, loops)),
             Catch::Approx(trace_of(order_of("drive: {controller: yaml" + knock, loops))));
  CHECK_THROWS_WITH(control::Simulator({}).run({order_of("drive: {controller: fmu" + knock, loops).description}),
                    Contains("only loops written in YAML"));
}

TEST_CASE("an FMU that goes wrong costs one run, and says how") {
  const support::ScratchFolder folder;
  write_zip(folder / "lag.fmu", lag_loop_fmu(GENERATE(2, 3)));
  const auto [trouble, cause] = GENERATE(table<std::string, std::string>({
      {"1}", "lag.fmu crashed: Segmentation fault"},
      {"3}", "DoStep: the solver gave up (at 10.0"},
      {"4}", "ended its process with status 7"},
  }));
  const auto order =
      order_of("search: {controller: loop, model: step, objective: precision}",
               fmu_controller("loop", folder / "lag.fmu", both_inputs + ", parameters: {trouble: " + trouble));
  control::Simulator simulator({.trusts_sender = true});
  CHECK_THROWS_WITH(simulator.run({order.description, {{0, 1}}}), Contains(cause));
  CHECK(simulator.run({order.description, {{0, 0.5}}}).scores.at(0)[1] < 0.001);
}

TEST_CASE("an FMU that cannot be used is refused before it runs") {
  const support::ScratchFolder folder;
  const auto refusal = [&](const ZipEntries& entries, const std::string& more) {
    entries.empty() ? (void)folder.write("a.fmu", "text") : write_zip(folder / "a.fmu", entries);
    order_of("search: {controller: loop, model: disturbance, at: {amplitude: 1}, objective: precision}",
             fmu_controller("loop", folder / "a.fmu", more));
  };
  const auto changed = [](const std::string& before, const std::string& after) {
    auto entries = lag_loop_fmu(2);
    auto& text = entries["modelDescription.xml"];
    text.replace(text.find(before), before.size(), after);
    return entries;
  };
  CHECK_THROWS_WITH(refusal({}, both_inputs), Contains("not a zip file"));
  CHECK_THROWS_WITH(refusal({{"a", "b"}}, both_inputs), Contains("has no modelDescription.xml"));
  CHECK_THROWS_WITH(refusal({{"resources/../../a", "b"}}, both_inputs), Contains("leads out of its folder"));
  CHECK_THROWS_WITH(refusal(changed("2.0", "1.0"), both_inputs), Contains("FMI version '1.0'"));
  CHECK_THROWS_WITH(refusal(changed("CoSimulation", "ModelExchange"), both_inputs), Contains("not for co-simulation"));
  CHECK_THROWS_WITH(refusal(changed("\"lag\"", "\"other\""), both_inputs), Contains("binaries/linux64/other.so"));
  CHECK_THROWS_WITH(refusal(changed("</ModelV", "<"), both_inputs), Contains("broken modelDescription.xml"));
  CHECK_THROWS_WITH(refusal(lag_loop_fmu(2), "timeout: 1"), Contains("2 inputs"));
  CHECK_THROWS_WITH(refusal(lag_loop_fmu(3), "timeout: 1"), Contains("an array of 2"));
  CHECK_THROWS_WITH(refusal(lag_loop_fmu(3), "signals: {desired: 'in[3]'}"), Contains("no numeric input 'in[3]'"));
  CHECK_THROWS_WITH(refusal(lag_loop_fmu(3), "signals: {desired: 'in[1]'}"), Contains("no input for a disturbance"));
  CHECK_THROWS_WITH(refusal(lag_loop_fmu(3), both_inputs + ", parameters: {ki: 1}"),
                    Contains("no numeric parameter 'ki'"));
}

TEST_CASE("in a run, an FMU's crash or hang is an error of its case alone, and what is not a number fails") {
  const Lab lab;
  write_zip(lab / "lag.fmu", lag_loop_fmu(2));
  create_directory(lab / "temporary");
  lab.write("suite.yaml",
            "controllers: {" +
                fmu_controller("loop", "lag.fmu",
                               both_inputs + ", timeout: '${timeout}', parameters: {trouble: '${trouble}'}") +
                R"(}
cases:
  - name: search
    examples: [{trouble: 1, timeout: 60}, {trouble: 2, timeout: 0.3}, {trouble: 5, timeout: 60}, {trouble: 0, timeout: 60}]
    steps: [search: {controller: loop, model: step, budget: 40, limits: {precision: 0.1}}])");
  const auto run = lab.run({"suite.yaml", "--workers", "3"}, {"TMPDIR=" + (lab / "temporary").string()});
  CHECK(run.verdicts() == std::vector<std::string>{"error", "error", "failed", "passed"});
  CHECK(run.message(0) == "at initial 0, final 1: lag.fmu crashed: Segmentation fault");
  CHECK_THAT(run.message(1), Contains("did not finish a run within 300 ms"));
  CHECK(is_empty(lab / "temporary"));
}

TEST_CASE("a search that is stopped or killed goes on where it was, and leaves no FMU behind") {
  const Lab lab;
  const int signal = GENERATE(SIGINT, SIGKILL);
  write_zip(lab / "lag.fmu", lag_loop_fmu(3));
  create_directory(lab / "temporary");
  const std::vector<std::string> environment = {"TMPDIR=" + (lab / "temporary").string()};
  lab.write(
      "suite.yaml",
      "controllers: {" + fmu_controller("loop", "lag.fmu", both_inputs) + ", " +
          fmu_controller("stuck", "lag.fmu", both_inputs + ", timeout: {env: TIMEOUT}, parameters: {trouble: 2}") + R"(}
cases:
  - name: search
    steps:
      - search: {controller: loop, model: step, budget: 50, objective: smoothness}
      - drive: {controller: stuck, model: step, at: {initial: 1, final: 1}})");
  {
    support::Program first(lab, {"suite.yaml", "--out", "out", "--workers", "1"}, {environment[0], "TIMEOUT=600"});
    REQUIRE(comes_true([&] { return stored_runs(lab / "out") == 50 && an_fmu_hangs(lab / "temporary"); }));
    first.signal(signal);
    CHECK(first.wait().status == 128 + signal);
  }
  CHECK(comes_true([&] { return is_empty(lab / "temporary"); }));
  const auto resumed = lab.run({"suite.yaml", "--out", "out", "--resume"}, {environment[0], "TIMEOUT=0.1"});
  CHECK(resumed.leaks("50 were made before the resume"));
}
