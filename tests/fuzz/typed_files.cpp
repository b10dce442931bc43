// A libFuzzer target for the kind of file that FUZZ_PARSER names. Anything but a refusal in words is a finding.
// It runs in a folder with a copy of config/ and scenarios/.
#include <cstdlib>
#include <fstream>
#include <functional>

#include "commissioning/old_files.hpp"
#include "language/csv.hpp"
#include "language/expression.hpp"
#include "language/gcode.hpp"
#include "language/interpreter.hpp"
#include "language/suite.hpp"
#include "planning/path_planner.hpp"

namespace {

using language::Diagnostics;

struct Format {
  std::string folder;  // The input is written there, so that the samples' relative paths hold.
  std::vector<std::string> samples;
  std::function<void(const std::filesystem::path&, Diagnostics&)> read;
};

void walk_suite(const std::filesystem::path& file, Diagnostics& diagnostics) {
  constexpr int most_steps = 300;
  static const auto rig = language::load_rig("config/rigs/twin.yaml", diagnostics);
  for (const auto& suite : language::load_suites({file}, diagnostics)) {
    for (const auto& source : suite->cases) {
      const language::Variables variables({source.variables, suite->variables});
      language::Interpreter interpreter(variables, &rig, rig.terminals.data(), true);
      interpreter.start({{"", &suite->setup}, {"", &source.steps}});
      bool more = true;
      for (int step = 0; more && step < most_steps; ++step) {
        diagnostics.attempt([&] { more = interpreter.next().has_value(); });
      }
    }
  }
}

void check_rig(const std::filesystem::path& file, Diagnostics& diagnostics) {
  const auto rig = language::load_rig(file, diagnostics);
  if (diagnostics.empty() && rig.has_gantry) planning::check_reach(rig, diagnostics);
}

void evaluate(const std::filesystem::path& file, Diagnostics& /*diagnostics*/) {
  auto values = std::make_shared<language::Definitions>();
  (*values)["a"] = language::Node::scalar("12");
  (*values)["b"] = language::Node::scalar("ä,50");
  language::Variables({values}).evaluate(language::Node::scalar(language::read_source(file)->text));
}

void read_gcode(const std::filesystem::path& file, Diagnostics& /*diagnostics*/) {
  const auto source = language::read_source(file);
  language::GcodeReader reader(24);
  reader.read(source->text, {source, 1, 1}, true);
  reader.finish({source});
}

const Format& chosen_format() {
  const auto text = [](const char* file) { return language::read_source(file)->text; };
  static const std::map<std::string, Format> formats = {
      {"suite",
       {"scenarios",
        {text("scenarios/soak.yaml"), text("examples/touch.yaml"),
         "variables: &v {a: [1, {b: 2}]}\nkeywords: {k: {parameters: [p, {q: 1}], steps: [{log: '${p}${a.1.b}'}]}}\n"
         "cases:\n- name: a\n  variables: {<<: *v}\n  steps:\n  - repeat: {times: 2, as: i, steps: [{k: 1}]}\n"
         "  - set: {c: {eval: i + 1}}\n  - if: {condition: c > 1, then: [{wait: 1m2s}], else: [{type: {secret: 1}}]}\n"
         "  - read: {regex: '(a)', into: d}\n  - expect: {text: a, device: left-log}\n  - gcode: [G0 X1 Y1]\n"},
        walk_suite}},
      {"rig", {"config/rigs", {text("config/rigs/twin.yaml"), text("config/rigs/fixed-cameras.yaml")}, check_rig}},
      {"model",
       {"config/models",
        {text("config/models/touch.yaml"), text("config/models/touch-wide.yaml")},
        [](auto& file, auto& diagnostics) { language::load_model(file, diagnostics); }}},
      {"csv",
       {".",
        {"Title;\r\na;B\r\n=\"01\";\"x\"\"\ny\"\r\n;\r\n", "a,b\n1,2\n"},
        [](auto& file, auto& /*diagnostics*/) {
          language::read_csv(language::read_source(file), {"a", "b"});
        }}},
      {"expression",
       {".",
        {"1 < a ** 2 // 3 % 5 and not b[-1] in ['x', \"y\"]", "round(abs(number('1,5')), 1) + len(str(${b}))"},
        evaluate}},
      {"gcode", {".", {"G90 (a)\r\nG0 X17 Y245 Z24 ; b\nG91 G1 Z-7.5 F600\nG4 P1\n"}, read_gcode}},
      {"layout",
       {".",
        {"0.0 0.0 8.0 One (top left)\n17\t0 8 Two\r\n# a\n30.0 -180.0 Camera\n",
         R"({"device_location": {"x": 1, "y": 2, "z": 9}, "1": {"x": 0, "y": 0, "z": 1}, "Camera": {"x": 2, "y": 3}})"},
        commissioning::read_old_file}}};
  return formats.at(std::getenv("FUZZ_PARSER"));
}

}  // namespace

// The first argument is the corpus folder, which gets sound inputs to start from.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  int number = 0;
  for (const auto& sample : chosen_format().samples) {
    std::ofstream(std::string((*arguments)[1]) + "/sample-" + std::to_string(++number)) << sample;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto& format = chosen_format();
  const auto file = format.folder + "/input";
  std::ofstream(file).write(reinterpret_cast<const char*>(data), static_cast<std::streamsize>(size));
  try {
    Diagnostics diagnostics;
    diagnostics.attempt([&] { format.read(file, diagnostics); });
    diagnostics.throw_if_any();
  } catch (const language::InputError&) {
    return 0;
  }
  return 0;
}
