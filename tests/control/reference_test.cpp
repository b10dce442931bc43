#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/control/ordered.hpp"
#include "tests/control/planted_peak.hpp"

namespace {

std::string reference_controller(const std::string& name, nlohmann::json pid) {
  const nlohmann::json plant = {{"num", pid["num"]}, {"den", pid["den"]}};
  pid["period"] = pid["period_steps"].get<double>() / 100;
  pid["delay"] = pid["delay_steps"].get<double>() / 100;
  for (const auto* key : {"num", "den", "period_steps", "delay_steps"}) pid.erase(key);
  for (const auto* key : {"u_min", "u_max"}) {
    if (pid[key].is_null()) pid.erase(key);
  }
  return usual_controller(name, fmt::format("plant: {}, pid: {}, physical: [-0.05, 1.1]", plant.dump(), pid.dump()));
}

}  // namespace

TEST_CASE("all reference cases agree to 1e-6") {
  const auto file = support::test_data("controller_reference.json");
  if (!file) return;
  const auto reference = nlohmann::json::parse(support::file_text(*file));
  std::string controllers;
  for (const auto& [name, system] : reference["systems"].items())
    controllers += reference_controller(name, system) + ", ";
  REQUIRE(reference["cases"].size() == 55);
  double furthest = 0;
  for (const auto& each : reference["cases"]) {
    const auto step = fmt::format("drive: {{controller: {}, model: {}, at: {}}}", each["system"].dump(),
                                  each["model"].dump(), each["input"].dump());
    const auto order = order_of(step, controllers);
    const control::Findings findings(order, runs_of(order));
    auto values = findings.measurements();
    values["passed"] = findings.failed() ? 0 : 1;
    for (const auto& [name, expected] : each["expected"].items()) {
      const double value = values.at(name);
      CAPTURE(step, name, value, expected.dump());
      if (expected.is_number()) furthest = std::max(furthest, std::abs(value - expected.get<double>()));
      CHECK((expected.is_number()    ? std::abs(value - expected.get<double>()) <= 1e-6
             : expected.is_boolean() ? (value != 0) == expected.get<bool>()
                                     : std::isinf(value)));
    }
    const auto samples = each.value("y_at", nlohmann::json::object());
    for (const auto& [sample, y] : samples.items()) {
      CHECK(trace_of(order).at(std::stoul(sample)) == Approx(y.get<double>()).margin(1e-6).epsilon(0));
    }
  }
  WARN("the largest difference is " << furthest);

  const auto& planted = reference["planted"];
  for (const auto& each : planted["samples"]) {
    CHECK(planted_smoothness({each["initial"], each["final"]}, {planted["ca"], planted["cb"]}) ==
          Approx(each["smoothness"].get<double>()).epsilon(1e-9));
  }
}
