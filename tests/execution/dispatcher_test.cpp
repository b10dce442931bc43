#include "execution/dispatcher.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "tests/execution/planned.hpp"

namespace {

std::string random_cases(std::mt19937& random) {
  const std::vector<std::string> choices = {"terminals: each",       "terminals: any",
                                            "terminals: [left]",     "terminals: {any: [left, right]}",
                                            "stop_on_failure: true", "retries: 1"};
  const std::vector<std::string> steps = {"{press: 1}", "{log: x}", "{see: {text: x, timeout: 60s}}",
                                          "{enter_pin: wrong}", "enter_pin"};
  std::string suite = "suite_teardown: [{log: x}]\ncases:\n";
  for (auto i = 1 + random() % 8; i > 0; --i) {
    suite += "  - {name: c" + std::to_string(i) + ", " + choices[random() % choices.size()] + ", steps: [" +
             steps[random() % steps.size()] + "]}\n";
  }
  return suite;
}

}  // namespace

TEST_CASE("whatever goes wrong, every case gets a result, none runs twice, and one that runs alone does") {
  using execution::Job;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    std::mt19937 random(seed);
    const auto suite = random_cases(random);
    CAPTURE(seed, suite);
    const auto plan = plan_of(suite);
    const execution::RunLimits limits{.rounds = 1 + random() % 7,
                                      .most_failures = 1 + random() % 40,
                                      .shuffle_seed = seed % 2 == 0 ? std::optional<uint64_t>(seed) : std::nullopt};
    execution::Dispatcher dispatcher(*plan, limits, {});
    std::set<std::pair<int64_t, int>> results;
    std::vector<Job> running;
    const auto is_case = [](const Job& job) { return job.kind == Job::Kind::run_case; };
    while (true) {
      for (const auto& job : dispatcher.next_jobs(0)) running.push_back(job);
      for (const auto& record : dispatcher.take_records()) REQUIRE(results.insert({record.id, 1}).second);
      if (running.empty()) break;
      const bool alone = std::any_of(running.begin(), running.end(), [&](auto& job) {
        return is_case(job) && plan->case_of(job.id).profile.runs_alone;
      });
      REQUIRE((!alone || std::count_if(running.begin(), running.end(), is_case) == 1));
      std::swap(running[random() % running.size()], running.back());
      const auto job = running.back();
      running.pop_back();
      if (is_case(job)) REQUIRE(results.insert({job.id, job.attempt}).second);
      const auto verdict =
          random() % 4 > 0 ? reports::Verdict::passed : static_cast<reports::Verdict>(1 + random() % 2);
      const bool setup_failed = job.begins_suite && verdict != reports::Verdict::passed && random() % 2 == 0;
      dispatcher.finished(job, {verdict, "", true, setup_failed, static_cast<int>(random() % 3)}, 0);
    }
    const auto first_attempts =
        std::count_if(results.begin(), results.end(), [](auto& result) { return result.second == 1; });
    REQUIRE(first_attempts == *limits.rounds * std::ssize(plan->cases));
  }
}

TEST_CASE("a terminal does its own cases in order, then the longest of the shared ones") {
  const auto plan = plan_of(R"(cases:
  - {name: short, steps: [{press: 1}]}
  - {name: long, steps: [{type: 123456789}]}
  - {name: own, terminals: left, steps: [{press: 1}]})");
  std::vector<std::string> started;
  for (const auto& job : execution::Dispatcher(*plan, {}, {}).next_jobs(0))
    started.push_back(plan->case_of(job.id).name);
  CHECK(started == std::vector<std::string>{"own", "long", "short"});
}

TEST_CASE("after an interrupt only cards are taken out") {
  const auto plan = plan_of("cases: [{name: a, terminals: left, steps: [insert_card]}]");
  execution::Dispatcher dispatcher(*plan, {.rounds = 5}, {});
  const auto job = dispatcher.next_jobs(0).at(0);
  dispatcher.interrupt();
  dispatcher.finished(job, {.verdict = reports::Verdict::error, .card_may_be_in = true}, 1);
  const auto last = dispatcher.next_jobs(1).at(0);
  CHECK(last.kind == execution::Job::Kind::take_card_out);
  dispatcher.finished(last, {}, 2);
  CHECK(dispatcher.next_jobs(2).empty());
  CHECK(dispatcher.take_records().empty());
}

TEST_CASE("cards are first taken out of the terminals that the run uses, and of no others") {
  const auto plan = plan_of("cases: [{name: a, terminals: middle, steps: [{press: 1}]}]");
  const auto jobs = execution::Dispatcher(*plan, {}, {.cards_may_be_in = true}).next_jobs(0);
  REQUIRE(jobs.size() == 1);
  CHECK(jobs[0].kind == execution::Job::Kind::take_card_out);
  CHECK(jobs[0].terminal->name == "middle");
}
