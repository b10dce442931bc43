#include "execution/run_job.hpp"

#include <fmt/core.h>

#include "execution/recovery.hpp"
#include "execution/step_runner.hpp"

namespace execution {
namespace {

using reports::StepRecord;
using reports::Verdict;
using Sections = std::vector<language::Interpreter::Section>;

void assign_all(const language::Bindings& bindings, language::Interpreter& interpreter) {
  for (const auto& [name, binding] : bindings) interpreter.variables().assign(name, binding);
}

Task<> store_result(Lane& lane, StepRunner& steps, reports::CaseRecord record, const JobResult& result) {
  lane.gantry.release();
  record.verdict = result.verdict;
  record.message = result.message;
  record.seconds = lane.station.now() - record.started;
  record.steps = steps.take_records();
  record.measurements = steps.measurements();
  return lane.station.finish_case(std::move(record));
}

Task<StepRunner::Outcome> set_up_suite(Lane& lane, StepRunner& steps, const language::Suite& suite) {
  // The suite's steps see the suite's variables, not those of the case that happens to come first.
  auto of_case = std::exchange(lane.interpreter, lane.plan.interpreter(&suite, nullptr, lane.terminal));
  const Sections sections = {{"Suite setup", suite_steps_for(suite.suite_setup, lane.terminal)}};
  auto outcome = co_await steps.run(sections);
  lane.memory.suite_variables = lane.interpreter.variables().assigned();
  of_case.variables().secrets().add_all(lane.secrets());
  lane.interpreter = std::move(of_case);
  if (outcome.verdict != Verdict::passed) outcome.message = "in the suite setup: " + outcome.message;
  co_return outcome;
}

Task<JobResult> run_case(Lane& lane, Job job) {
  const auto& planned = lane.plan.case_of(job.id);
  auto record = lane.plan.blank_record(job.id, job.terminal);
  record.attempt = job.attempt;
  record.started = lane.station.now();
  lane.station.begin_case(record);
  lane.memory.typed_secrets.clear();
  lane.memory.pins.new_case();
  StepRunner steps(lane, job.id);
  JobResult result;

  StepRunner::Outcome outcome;
  if (job.begins_suite) outcome = co_await set_up_suite(lane, steps, *job.suite);
  result.suite_setup_failed = outcome.verdict != Verdict::passed;
  assign_all(lane.memory.suite_variables, lane.interpreter);
  const Sections main = {{"Setup", &job.suite->setup}, {"", &planned.source->steps}};
  if (!result.suite_setup_failed) outcome = co_await steps.run(main);
  if (!result.suite_setup_failed && !outcome.interrupted) {
    const Sections last = {{"Teardown", &job.suite->teardown}};
    const auto teardown = co_await steps.run(last, StepRecord::Role::teardown);
    if (teardown.verdict != Verdict::passed && outcome.verdict == Verdict::passed) {
      outcome = {teardown.verdict, "in the teardown: " + teardown.message, teardown.interrupted};
    } else if (teardown.verdict != Verdict::passed) {
      outcome.message += "; then in the teardown: " + teardown.message;
    }
  }
  if (outcome.verdict == Verdict::passed) lane.memory.pins.case_passed();
  result.verdict = outcome.verdict;
  result.message = lane.secrets().mask(outcome.message);
  result.touched = steps.touched();
  // An interrupted case that can safely run again is left open for --resume.
  if (outcome.interrupted && (!result.touched || planned.source->repeatable)) co_return result;
  co_await store_result(lane, steps, std::move(record), result);
  co_await lane.store_pin_attempts();
  co_return result;
}

// Only a failed suite teardown becomes a result of its own; one that passes is a note with what it logged.
Task<JobResult> finish_suite(Lane& lane, Job job) {
  const auto& suite = *job.suite;
  auto record = lane.plan.blank_record(lane.plan.cases[0], job.id, job.terminal);
  record = {.id = job.id,
            .key = "suite teardown",
            .suite = lane.secrets().mask(suite.name),
            .name = "Suite teardown",
            .source = suite.where.file_and_line(),
            .terminal = record.terminal,
            .model = record.model,
            .software = record.software,
            .started = lane.station.now()};
  assign_all(lane.memory.suite_variables, lane.interpreter);
  StepRunner steps(lane, std::nullopt);
  const Sections sections = {{"Suite teardown", suite_steps_for(suite.suite_teardown, lane.terminal)}};
  const auto outcome = co_await steps.run(sections, StepRecord::Role::teardown);
  const JobResult result{outcome.verdict, lane.secrets().mask(outcome.message), steps.touched()};
  if (outcome.verdict == Verdict::passed) {
    auto note = fmt::format("the suite teardown of '{}' passed", record.suite);
    for (const auto& step : steps.take_records()) note += step.name == "log" ? "; " + step.message : "";
    lane.station.record({lane.station.now(), reports::RigEvent::Kind::note, record.terminal, note});
  } else if (!outcome.interrupted) {
    co_await store_result(lane, steps, std::move(record), result);
  }
  co_return result;
}

Task<JobResult> start(Lane& lane, const Job& job) {
  if (job.kind == Job::Kind::run_case) return run_case(lane, job);
  if (job.kind == Job::Kind::finish_suite) return finish_suite(lane, job);
  return job.kind == Job::Kind::recover ? recover(lane) : take_card_out(lane);
}

}  // namespace

Task<JobResult> run_job(Station& station, const RunPlan& plan, LaneMemory& memory, Job job, Operator operate) {
  const auto* planned = job.kind == Job::Kind::run_case ? &plan.case_of(job.id) : nullptr;
  Lane lane(station, plan, memory, job.terminal, plan.interpreter(job.suite, planned, job.terminal));
  lane.suite = job.suite;
  lane.devices = job.devices;
  for (const auto& secret : memory.typed_secrets) lane.secrets().add_typed(secret);
  JobResult result;
  try {
    const auto work = operate && planned != nullptr ? operate(lane) : start(lane, job);
    result = co_await work;
  } catch (const std::exception& error) {
    result = {Verdict::error, error.what(), true};
  }
  lane.gantry.release();
  result.pin_attempts = memory.pins.attempts();
  result.card_may_be_in = memory.card_may_be_in;
  co_return result;
}

}  // namespace execution
