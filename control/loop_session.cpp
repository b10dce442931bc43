#include "control/loop_session.hpp"

#include <fmt/core.h>

#include <charconv>

#include "common/text.hpp"

namespace control {
namespace {

constexpr Seconds reset_interval = 0.5;
constexpr Seconds boot_time = 3;  // Opening its port restarts an Arduino, whose boot loader hears nothing.

/// Empty unless the text is just finite numbers.
std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  while (!(text = common::trim(text)).empty()) {
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), numbers.emplace_back());
    text.remove_prefix(end - text.begin());
    if (error != std::errc() || !std::isfinite(numbers.back()) || (!text.empty() && text[0] != ' ')) return {};
  }
  return numbers;
}

}  // namespace

LoopSession::LoopSession(std::shared_ptr<const LoopRun> run, uint64_t number, Seconds now)
    : run_(std::move(run)),
      number_(number),
      plant_(run_->loop.plant),
      last_moment_(now + boot_time + run_->loop.timeout) {
  send_reset(now);
}

void LoopSession::send_reset(Seconds now) {
  lines_.push_back(fmt::format("RESET {} {:.9g} {:.9g}", number_, run_->timing.dt, run_->loop.safe));
  deadline_ = now + reset_interval;
}

bool LoopSession::received(std::string_view line, Seconds now) {
  line = common::trim(line);
  const auto word = line.substr(0, line.find(' '));
  if (word != "READY" && word != "U" && word != "Y" && word != "SAFE") return false;
  const auto numbers = numbers_in(line.substr(word.size()));
  if (state_ == State::resetting && word == "READY" && numbers == std::vector{static_cast<double>(number_)}) {
    state_ = State::resting;
    last_moment_ = common::never;
    deadline_ = now + run_->loop.rest;
    tick(now);
  } else if (state_ == State::stopping && word == "SAFE") {
    state_ = State::done;
  } else if (state_ != State::running || word == "READY") {
    return true;  // Left over from before.
  } else if (plant_ && word == "U" && numbers.size() == 2) {
    take_output(numbers[0], numbers[1], now);
  } else if (!plant_ && word == "Y" && numbers.size() == 3) {
    take_sample(numbers[0], numbers[1], numbers[2], now);
  } else if (word == "SAFE") {
    fail("the controller stopped by itself, as it does when it hears nothing for too long", true);
  } else {
    fail(fmt::format("it sent '{}' where '{}' was due", line, plant_ ? "U SAMPLE OUTPUT" : "Y SAMPLE TIME ACTUAL"));
  }
  return true;
}

void LoopSession::tick(Seconds now) {
  if (now < next_deadline()) return;
  const auto timeout = common::format_duration(run_->loop.timeout);
  if (state_ == State::resetting)
    return now < last_moment_ ? send_reset(now) : fail("it did not answer RESET with READY");
  if (state_ == State::resting) return begin(now);
  if (state_ == State::stopping) return fail(fmt::format("it did not confirm its safe value within {}", timeout));
  if (now >= last_moment_) return fail("its clock runs at less than half the speed of the host's");
  fail(fmt::format("it said nothing for {} at sample {}", timeout, trace_.size()));
}

void LoopSession::begin(Seconds now) {
  state_ = State::running;
  if (plant_) return send_step(now);
  deadline_ = now + run_->loop.timeout;
  last_moment_ = deadline_ + 2 * run_->timing.time_of(run_->timing.last());
  send_desired(0);
}

void LoopSession::send_step(Seconds now) {
  const size_t sample = trace_.size();
  const double actual = trace_.emplace_back(plant_->output());
  const bool breach = run_->loop.stops_on_breach && !run_->physical.contains(actual);
  if (breach || sample == run_->timing.last()) return stop(now);
  lines_.push_back(fmt::format("STEP {} {:.9g} {:.9g}", sample, run_->stimulus.desired[sample], actual));
  deadline_ = now + run_->loop.timeout;
}

void LoopSession::take_output(double sample, double output, Seconds now) {
  const size_t due = trace_.size() - 1;
  if (sample != static_cast<double>(due))
    return fail(fmt::format("it answered sample {} where {} was due", sample, due));
  plant_->advance(output, run_->stimulus.disturbance[due]);
  send_step(now);
}

void LoopSession::send_desired(size_t sample) {
  if (std::exchange(sent_, sample) == sample) return;
  const auto& stimulus = run_->stimulus;
  lines_.push_back(fmt::format("SET {} {:.9g} {:.9g}", sample, stimulus.desired[sample], stimulus.disturbance[sample]));
}

// The device's clock paces the run, so the two clocks cannot drift apart.
void LoopSession::take_sample(double echoed, Seconds time, double actual, Seconds now) {
  const auto& timing = run_->timing;
  if (!run_->physical.contains(actual)) {
    trace_.push_back(actual);
    return stop(now);
  }
  if (previous_ ? time <= previous_->x : time < 0) return fail(fmt::format("its time went back to {} s", time));
  const auto before = previous_.value_or(common::Vec2{0, actual});
  const Seconds gap = run_->loop.gap * (1 + 1e-6);
  if (time - before.x > gap) {
    return fail(fmt::format("no sample came between {} s and {} s, which is more than its 'gap'", before.x, time),
                true);
  }
  if (time - echoed * timing.dt > gap) {
    return fail(fmt::format("at {} s the desired value was late by more than its 'gap'", time), true);
  }
  const Seconds reached = time + timing.dt / 100;  // Its times are rounded.
  while (trace_.size() < timing.samples() && timing.time_of(trace_.size()) <= reached) {
    const double part = time > before.x ? (timing.time_of(trace_.size()) - before.x) / (time - before.x) : 1;
    trace_.push_back(std::lerp(before.y, actual, std::clamp(part, 0.0, 1.0)));
  }
  if (trace_.size() == timing.samples()) return stop(now);
  previous_ = {time, actual};
  deadline_ = now + run_->loop.timeout;
  send_desired(trace_.size());
}

void LoopSession::stop(Seconds now) {
  abandon();
  state_ = State::stopping;
  deadline_ = last_moment_ = now + run_->loop.timeout;
}

void LoopSession::abandon() {
  if (std::exchange(state_, State::done) != State::done) lines_.push_back(fmt::format("SAFE {:.9g}", run_->loop.safe));
}

void LoopSession::fail(std::string cause, bool of_the_rig) {
  failure_ = {std::move(cause), of_the_rig};
  abandon();
}

}  // namespace control
