#include "lab/coordinator.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "lab/uplink.hpp"
#include "tests/support/files.hpp"

namespace {

using Course = execution::Orders::Course;

/// Keeps to the protocol as a node does, with each move drawn at random, and tells which cases really acted.
struct PlayedNode {
  struct Lane {
    enum class State { free, asked, granted, begun, claiming, acting } state = State::free;
    reports::CaseRecord record;
  };
  using State = Lane::State;

  void send(lab::News news) {
    news.lease = lease;
    if (connected) outgoing.push_back(std::move(news));
  }

  void keep(lab::Kept kept) {
    outbox.push_back(kept);
    send({.kept = std::move(kept)});
  }

  void take_instructions(std::map<int64_t, int>& acts) {
    const auto orders = incoming.front().orders;
    incoming.pop_front();
    started = true;
    closed = closed || orders.course != Course::go_on;
    for (const auto& grant : orders.grants) {
      auto& lane = lanes.at(grant.lane) = {State::granted, plan->blank_record(grant.id, plan->terminal_of(grant.lane))};
      lane.record.attempt = grant.attempt;
    }
    REQUIRE(orders.refused.empty());
    for (auto& lane : lanes) {
      if (lane.state != State::claiming || std::ranges::count(orders.allowed, lane.record.id) == 0) continue;
      lane.state = State::acting;
      ++acts[lane.record.id];
    }
  }

  void move(int number, bool fails) {
    auto& [state, record] = lanes[number];
    if (state == State::acting) {
      record.verdict = fails ? reports::Verdict::failed : reports::Verdict::passed;
      keep({.record = record});
    } else if (closed && state == State::claiming) {
      keep({.abandoned = {record.id}});
    } else if (!closed) {
      if (state == State::free) send({.wishes = {.wants = {{number}}}});
      if (state == State::granted) send({.began = record});
      if (state == State::begun) send({.wishes = {.claims = {record.id}}});
      if (state != State::asked && state != State::claiming) state = static_cast<State>(static_cast<int>(state) + 1);
      return;
    }
    if (state > State::asked) send({.wishes = {.ended = {record.id}}});
    state = State::free;
  }

  bool at_rest() const {
    return std::ranges::all_of(lanes, [](auto& lane) { return lane.state <= State::asked; });
  }

  void cut_off() {
    connected = false;
    closed = started = true;
    incoming.clear();
    outgoing.clear();
  }

  std::unique_ptr<const execution::RunPlan> plan;
  std::vector<Lane> lanes;
  std::deque<lab::Instructions> incoming;
  std::deque<lab::News> outgoing;
  std::vector<lab::Kept> outbox;
  int64_t lease = 0;
  bool connected = false;
  bool started = false;
  bool closed = false;
};

struct PlayedLab : lab::Audience {
  explicit PlayedLab(const std::string& suite) : file(folder.write("suite.yaml", suite)) {
    catalogue = execution::make_plan({.paths = {file}, .part = execution::LabPart{execution::local_node}});
  }

  reports::Journal& begin() override {
    if (!journal)
      journal.emplace(reports::Journal::create(folder / "out", {.terminals = coordinator->roster().terminals()}));
    return *journal;
  }
  void nodes_changed() override {}
  void progressed() override {}
  void case_began(const reports::CaseRecord& /*record*/, double /*now*/) override {}
  void step_began(const std::string& /*terminal*/, const std::string& /*text*/, double /*now*/) override {}
  void case_finished(const reports::CaseRecord& /*record*/, double /*now*/) override {}
  void rig_event(const reports::RigEvent& /*event*/) override {}

  // As after a kill, what was not durable is lost.
  void start_coordinator(const execution::RunLimits& limits) {
    coordinator.reset();
    if (journal) {
      journal.reset();
      journal.emplace(reports::Journal::resume(folder / "out"));
    }
    coordinator.emplace(lab::LabRun{*catalogue, limits, {}, patience, journal ? &*journal : nullptr}, *this);
    for (size_t i = 0; i < nodes.size(); ++i) {
      coordinator->add("node-" + std::to_string(i));
      nodes[i].cut_off();
    }
    wall = 0;
  }

  void join(lab::Member& member, PlayedNode& node) {
    static const auto rig = [] {
      language::Diagnostics diagnostics;
      return language::load_rig(support::source_path("config/rigs/reference.yaml"), diagnostics);
    }();
    coordinator->described(member, {.rig = "rig", .terminals = {{"left"}, {"middle"}, {"right"}}});
    for (const auto& kept : std::exchange(node.outbox, {})) coordinator->handed_over(member, kept);
    const auto lease = coordinator->lease(member).value();
    if (!node.plan)
      node.plan =
          execution::make_plan({.paths = {file}, .part = execution::LabPart{lease.node, lease.first_terminal, rig}});
    node = {.plan = std::move(node.plan),
            .lanes = std::vector<PlayedNode::Lane>(4),
            .lease = lease.number,
            .connected = true};
    node.send({.offer = lab::offer_of(*node.plan)});
  }

  void play(size_t which, std::mt19937& random, int failures_in_100) {
    auto& node = nodes[which];
    auto& member = coordinator->roster().members[which];
    const auto choice = random() % 3;
    if (choice == 0 && !node.outgoing.empty()) {
      coordinator->heard(lab::decode<lab::News>(lab::encode(node.outgoing.front())));
      node.outgoing.pop_front();
    } else if (choice == 1 && !node.incoming.empty()) {
      node.take_instructions(acts);
    } else if (coordinator->should_call(member) && node.at_rest()) {
      join(member, node);
    } else if (node.closed && node.at_rest() && node.connected) {
      node.send({.farewell = lab::Farewell{}});
      node.connected = false;
    } else if (node.started && !node.lanes.empty()) {
      node.move(static_cast<int>(random() % node.lanes.size()), static_cast<int>(random() % 100) < failures_in_100);
    }
    coordinator->advance(wall += 0.01);
    for (size_t i = 0; i < nodes.size(); ++i) {
      auto unsent = std::exchange(coordinator->roster().members[i].unsent, std::nullopt);
      if (unsent && nodes[i].connected && unsent->lease == nodes[i].lease) nodes[i].incoming.push_back(*unsent);
    }
  }

  support::ScratchFolder folder;
  std::filesystem::path file;
  std::unique_ptr<const execution::RunPlan> catalogue;
  std::optional<reports::Journal> journal;
  std::optional<lab::Coordinator> coordinator;
  std::array<PlayedNode, 3> nodes;
  std::map<int64_t, int> acts;
  double patience = 1000;
  double wall = 0;
};

}  // namespace

TEST_CASE(
    "whichever node or coordinator is cut off or killed, and whenever, no case is lost, or run or counted twice") {
  const char* asked = std::getenv("ORCHESTRATOR_TRIALS");
  for (unsigned seed = 1; seed <= (asked != nullptr ? std::stoul(asked) : 30); ++seed) {
    std::mt19937 random(seed);
    const std::vector<std::pair<std::string, int>> kinds = {{"terminals: each", 9},
                                                            {"terminals: any", 1},
                                                            {"terminals: [left]", 3},
                                                            {"repeatable: true", 1},
                                                            {"stop_on_failure: true", 1},
                                                            {"terminals: [node-1/right]", 1},
                                                            {"stop_on_failure: true, terminals: each", 9}};
    const execution::RunLimits limits{.rounds = 1 + random() % 3,
                                      .shuffle_seed = seed % 2 == 0 ? std::optional<uint64_t>(seed) : std::nullopt};
    std::string suite = "cases:\n";
    int64_t expected = 0;
    for (auto i = 1 + random() % 6; i > 0; --i) {
      const auto& [setting, runs] = kinds[random() % kinds.size()];
      suite += "  - {name: c" + std::to_string(i) + ", " + setting + ", steps: [{press: 1}]}\n";
      expected += runs * *limits.rounds;
    }
    CAPTURE(seed, suite);
    PlayedLab lab(suite);
    const bool kills = seed % 3 != 0;
    if (seed % 3 == 1) lab.patience = 0.6;
    lab.start_coordinator(limits);
    for (int turn = 0; !lab.coordinator->done(); ++turn) {
      if (turn == 1'000'000) FAIL("the run does not end");
      const auto which = random() % lab.nodes.size();
      auto& member = lab.coordinator->roster().members[which];
      const auto fate = lab.coordinator->begun() && turn < 5000 ? random() % 400 : 400;
      if (fate == 0) lab.start_coordinator(limits);
      if (fate >= 1 && fate <= 4 && member.leased()) {
        lab.nodes[which].cut_off();
        if (kills && fate <= 2) lab.nodes[which].lanes.clear();
        lab.coordinator->lost(member, {});
      }
      lab.play(which, random, 5);
    }

    int64_t results = 0;
    lab.journal->for_each_result([&](const reports::CaseRecord& record) {
      if (record.id >= execution::first_suite_teardown_id) return;
      CAPTURE(record.id, record.message);
      ++results;
      const int acts = lab.acts[record.id];
      if (!lab.coordinator->queue().case_of(record.id).source->repeatable) {
        REQUIRE(acts <= 1);
        if (record.verdict == reports::Verdict::skipped) REQUIRE(acts == 0);
      }
      if (record.verdict == reports::Verdict::passed) REQUIRE(acts >= 1);
      if (!kills) REQUIRE(record.verdict != reports::Verdict::error);
    });
    // A node that stays away after a resume leaves one error in place of its terminals' cases.
    if (seed % 3 != 1) REQUIRE(results == expected);
    REQUIRE(lab.journal->open_cases().empty());
  }
}
