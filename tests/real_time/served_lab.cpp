#include "tests/real_time/served_lab.hpp"

#include "commissioning/served_rig.hpp"

void ServedLab::serve(const std::vector<std::string>& faults, common::Seconds camera_lag) {
  language::Diagnostics diagnostics;
  const auto rig = language::load_rig(path() / "config/rigs/reference.yaml", diagnostics);
  diagnostics.throw_if_any();
  auto twin = std::make_unique<twin::Twin>(rig.twin_bench.value(), 1, faults);
  twin_ = twin.get();
  server_ = std::make_unique<twin::Server>(std::move(twin), twin::ServerOptions{path() / "twin", 0, camera_lag});
  const auto& at = server_->addresses();
  write("served.yaml", commissioning::served_rig_text(
                           rig, {at.gantry, at.feeders, at.carriage_camera, {}, camera_lag + 0.5, at.devices}));
}

const twin::Twin& ServedLab::truth() {
  server_->stop();
  return *twin_;
}

std::vector<std::string> ServedLab::suite(const std::string& cases) {
  const auto name = "suite-" + std::to_string(++suites_);
  write(name + ".yaml", "rig: served.yaml\nimport: scenarios/keywords/payment.yaml\ncases:\n" + cases);
  return {name + ".yaml", "--out", name};
}
