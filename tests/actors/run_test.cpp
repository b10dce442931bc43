#include "actors/run.hpp"

#include <catch2/catch.hpp>

#include "tests/execution/planned.hpp"
#include "twin/twin.hpp"

namespace {

struct Results : actors::RunObserver {
  void case_began(const reports::CaseRecord& /*record*/, double /*now*/) override {}
  void step_began(const std::string& /*terminal*/, const std::string& /*text*/, double /*now*/) override {}
  void case_finished(const reports::CaseRecord& record, double /*now*/) override { verdicts.push_back(record.verdict); }
  void rig_event(const reports::RigEvent& /*event*/) override {}

  long count(reports::Verdict verdict) const { return std::count(verdicts.begin(), verdicts.end(), verdict); }
  std::vector<reports::Verdict> verdicts;
};

/// Purchases on the reference twin, with its transports open to tampering.
struct Bench {
  actors::RunEnd run(int rounds, double interrupt_at = common::never) {
    const support::ScratchFolder folder;
    auto journal = reports::Journal::create(folder / "out", {});
    reports::CardLedger ledger;
    const actors::VirtualWorld world{[&] { return twin.next_event(); },
                                     [&](double time) { twin.advance_to(now = time); }};
    return actors::run({*plan,
                        &journal,
                        ledger,
                        results,
                        {.rounds = rounds},
                        {},
                        0,
                        transports,
                        world,
                        [] { return std::map<std::string, int64_t>(); },
                        [&] { return now >= interrupt_at; }});
  }

  std::unique_ptr<const execution::RunPlan> plan = plan_of(R"(
cases:
  - name: pays
    terminals: each
    steps: [{type: 5}, {press: green}, insert_card, {see: {text: PIN, stays: true}}, enter_pin, {press: green},
            {see: {line: Approved, stays: true}}, remove_card, {see: {text: ready, stays: true}}])");
  twin::Twin twin{plan->rig->twin_bench.value(), 1};
  actors::Transports transports{twin.gantry_link(), twin.feeder_link(), twin.carriage_camera()};
  Results results;
  double now = 0;
};

// Throws once, inside whichever actor uses it, on the first use after `breaks` says so.
struct Breaker {
  std::function<bool()> breaks;

  void use() {
    if (!breaks || !breaks()) return;
    breaks = nullptr;
    throw std::runtime_error("a bug");
  }
};

struct BreakingLink : protocols::Link {
  BreakingLink(std::shared_ptr<Link> link, Breaker& breaker) : link(std::move(link)), breaker(breaker) {}
  void open(protocols::LinkListener listener) override { link->open(std::move(listener)); }
  void close() override { link->close(); }
  void write(std::string bytes) override {
    breaker.use();
    link->write(std::move(bytes));
  }

  std::shared_ptr<Link> link;
  Breaker& breaker;
};

struct BreakingCamera : protocols::FrameSource {
  BreakingCamera(std::shared_ptr<FrameSource> source, Breaker& breaker) : source(std::move(source)), breaker(breaker) {}
  void capture(std::function<void(protocols::Capture)> done) override {
    breaker.use();
    source->capture(std::move(done));
  }

  std::shared_ptr<FrameSource> source;
  Breaker& breaker;
};

}  // namespace

TEST_CASE("an interrupt at any moment leaves the tool lifted and the cards out") {
  for (int trial = 0; trial < 25; ++trial) {
    const double moment = 0.5 + 1.237 * trial;
    CAPTURE(moment);
    Bench bench;
    CHECK(bench.run(5, moment).interrupted);
    CHECK(bench.now < moment + 6);
    CHECK(bench.twin.tool().z > 23.9);
    CHECK(bench.twin.counters().collisions == 0);
    for (const auto& terminal : bench.twin.terminals()) CHECK_FALSE(bench.twin.has_card(terminal));
    CHECK(bench.results.count(reports::Verdict::failed) == 0);
  }
}

TEST_CASE("a device actor that crashes is restarted, and fails only the case that was using it") {
  const std::string device = GENERATE("gantry", "feeders", "camera");
  CAPTURE(device);
  Bench bench;
  Breaker breaker{[&] { return bench.now > 10; }};
  auto& transports = bench.transports;
  if (device == "camera") {
    transports.carriage_camera = std::make_shared<BreakingCamera>(transports.carriage_camera, breaker);
  } else {
    auto& link = device == "gantry" ? transports.gantry : transports.feeders;
    link = std::make_shared<BreakingLink>(link, breaker);
  }
  const auto end = bench.run(2);
  CHECK(end.parked);
  CHECK_FALSE(end.interrupted);
  CHECK(bench.results.count(reports::Verdict::error) == 1);
  CHECK(bench.results.count(reports::Verdict::passed) == 5);
  CHECK(bench.twin.counters().collisions == 0);
}
