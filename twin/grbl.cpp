#include "twin/grbl.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <utility>

namespace twin {
namespace {

constexpr size_t longest_line = 79;
constexpr Seconds alarm_pause = 0.5;

bool is_more_than_text(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code < ' ' || code >= '~' || code == '?' || code == '!';
}

Seconds parsing_time(std::string_view line) {
  if (line.empty()) return 0;
  return line.starts_with('$') ? 0.0003 : 0.0007;
}

}  // namespace

Grbl::Grbl(const GrblSetup& setup, Steppers::Observer observer)
    : dialect_{setup.version},
      settings_(dialect_),
      steppers_(setup.mechanics, std::move(observer)),
      bootloader_(setup.bootloader),
      blank_eeprom_(setup.blank_eeprom) {
  if (setup.settings.contains(22)) settings_.set(22, setup.settings.at(22));  // Soft limits ($20) need homing.
  for (const auto& [number, value] : setup.settings) settings_.set(number, value);
  steppers_.tune(settings_.tuning());
  Grbl::hardware_reset();
}

Seconds Grbl::next_switch_event() const {
  return state_ == State::home || settings_.hard_limits() ? steppers_.next_switch_closing() : common::never;
}

Seconds Grbl::next_inner_event() const {
  return std::min({busy_until_ > now_ ? busy_until_ : common::never, steppers_.next_event(), next_switch_event()});
}

Seconds Grbl::next_event() const {
  return std::min({next_inner_event(), from_host_.next_byte(is_more_than_text), to_host_.next_line()});
}

void Grbl::advance_to(Seconds now) {
  while (true) {
    const Seconds next = std::min(next_inner_event(), from_host_.next_byte());
    if (next > now) break;
    const bool switch_closes = next_switch_event() <= next;
    now_ = next;
    steppers_.advance_to(now_);
    if (switch_closes && state_ == State::home) {
      steppers_.halt();
    } else if (switch_closes) {
      trip_hard_limit();
    }
    if (from_host_.next_byte() <= now_) on_byte(from_host_.take_byte());
    work();
  }
  now_ = now;
  steppers_.advance_to(now_);
}

void Grbl::on_byte(char byte) {
  if (now_ < deaf_until_) return;
  const auto code = static_cast<unsigned char>(byte);
  Requests& requests = session_.requests;
  if (code == 0x18) {
    soft_reset();
  } else if (code == '?') {
    if (now_ >= session_.reporting_until) requests.status = true;
  } else if (code == '!') {
    requests.hold = true;
  } else if (code == '~') {
    requests.resume = true;
  } else if (code >= 0x80 && dialect_.modern()) {
    if (code == 0x84) requests.door = true;
    if (code == 0x85) requests.cancel_jog = true;
  } else if (session_.received.size() < dialect_.receive_buffer_bytes()) {
    session_.received.push_back(byte);
  }
}

void Grbl::work() {
  while (busy_until_ <= now_) {
    if (!session_.ignores_requests) serve_requests();
    if (state_ == State::hold || state_ == State::door || session_.cancelling_jog) return;
    if (!script_.empty()) {
      if (!wait_is_over(script_.front().wait)) return;
      const Step step = std::move(script_.front());
      script_.pop_front();
      step.action();
    } else if (session_.reply) {
      say(dialect_.reply(*session_.reply));
      session_.reply.reset();
    } else if (!read_line()) {
      return start_cycle();
    }
  }
}

void Grbl::serve_requests() {
  if (session_.cancelling_jog && !steppers_.moving()) {
    session_.cancelling_jog = false;
    script_.clear();
    steppers_.halt();
    gcode_.position = steppers_.machine_position();
  }
  const bool in_motion = state_ == State::run || state_ == State::jog;
  if (in_motion && !steppers_.moving() && steppers_.queued() == 0) state_ = State::idle;

  const Requests requests = std::exchange(session_.requests, {});
  if (requests.status) {
    say(dialect_.modern() ? modern_status() : old_status());
    session_.reporting_until = now_ + 0.0005;
  }
  if (state_ == State::alarm) return;
  if (requests.door) say(dialect_.message("Check Door"));
  if (state_ == State::jog && (requests.hold || requests.cancel_jog || requests.door)) {
    session_.cancelling_jog = true;
    steppers_.hold();
  } else if (requests.hold || requests.door) {
    if (state_ != State::door) state_ = requests.door ? State::door : State::hold;
    steppers_.hold();
  } else if (requests.resume && (state_ == State::hold || state_ == State::door) && !steppers_.moving()) {
    state_ = State::idle;
    steppers_.release();
    start_cycle();
  }
}

bool Grbl::wait_is_over(Wait wait) {
  const bool full = steppers_.queued() >= dialect_.planner_slots();
  if (wait == Wait::empty_planner || (wait == Wait::planner_slot && full)) start_cycle();
  switch (wait) {
    case Wait::planner_slot:
      return steppers_.queued() < dialect_.planner_slots();
    case Wait::empty_planner:
      return steppers_.queued() == 0 && !steppers_.moving();
    case Wait::standstill:
      return !steppers_.moving();
    default:
      return wait == Wait::nothing;
  }
}

/// Moves received bytes into the line. True once a line has ended and been put in the script.
bool Grbl::read_line() {
  Session& session = session_;
  while (!session.received.empty()) {
    const auto code = static_cast<unsigned char>(session.received.front());
    session.received.pop_front();
    bool ended = code == '\n' || code == '\r';
    if (session.comment_end != 0) {
      if (code == session.comment_end) session.comment_end = 0;
    } else if (code == '(' || code == ';') {
      session.comment_end = code == '(' ? ')' : '\n';
    } else if (code > ' ' && code != '/') {
      session.line_too_long = session.line.size() >= longest_line;
      if (!session.line_too_long) session.line += static_cast<char>(std::toupper(code));
      ended = session.line_too_long && !dialect_.modern();  // 0.9j takes the rest for a new line.
    }
    if (!ended) continue;

    const std::string line = std::exchange(session.line, {});
    session.comment_end = 0;
    session.reply = std::exchange(session.line_too_long, false) ? GrblError::too_long : GrblError::none;
    if (session.reply == GrblError::none) {
      stay_busy(parsing_time(line));
      do_next({{[this, line] { session_.reply = execute(line); }}});
    }
    return true;
  }
  return false;
}

void Grbl::start_cycle() {
  if (steppers_.queued() == 0) return;
  if (state_ == State::idle) state_ = State::run;
  steppers_.start();
}

void Grbl::stop_everything() {
  steppers_.halt();
  script_.clear();
  session_.cancelling_jog = false;
  session_.ignores_requests = session_.ignores_reset = true;
  if (state_ != State::alarm) state_ = State::idle;
}

void Grbl::soft_reset() {
  if (session_.ignores_reset) return;
  if (state_ == State::home) return raise_alarm(GrblAlarm::reset_in_homing, 0);
  if (steppers_.moving()) return raise_alarm(GrblAlarm::reset_in_motion, settings_.idle_delay());
  stop_everything();
  do_next({pause(session_.restart_delay), {[this] { restart(); }}});
}

void Grbl::trip_hard_limit() {
  if (state_ == State::alarm || session_.ignores_reset) return steppers_.halt();
  raise_alarm(GrblAlarm::hard_limit, steppers_.moving() ? settings_.idle_delay() : 0);
  busy_until_ = std::max(busy_until_, now_ + 1e-4);  // Wakes the main loop.
}

void Grbl::raise_alarm(GrblAlarm alarm, Seconds delay) {
  stop_everything();
  state_ = State::alarm;
  script_ = {pause(delay), {[this, alarm] { say(dialect_.alarm(alarm)); }}, pause(alarm_pause)};
  if (alarm != GrblAlarm::hard_limit && alarm != GrblAlarm::soft_limit) {
    script_.push_back({[this] { restart(); }});
    return;
  }
  script_.push_back({[this] {
    say(dialect_.message("Reset to continue"));
    session_.ignores_reset = false;
  }});
  script_.push_back({.wait = Wait::reset});
}

void Grbl::hardware_reset() {
  stop_everything();
  steppers_.rename_position({});
  session_.reply.reset();
  to_host_.clear();
  stay_busy(bootloader_ + (blank_eeprom_ ? 0.35 : 0.001));
  deaf_until_ = busy_until_;
  do_next({{[this] { boot(); }}});
}

void Grbl::boot() {
  const bool blank = std::exchange(blank_eeprom_, false);
  if (blank) {
    say(dialect_.reply(GrblError::blank_eeprom));
    say_all(settings_.listing());
  }
  state_ = settings_.homing() ? State::alarm : State::idle;
  restart();
  if (blank && dialect_.modern()) say_all({">:error:7", ">:error:7"});  // The two startup lines are blank too.
}

void Grbl::restart() {
  if (session_.reply) say("ok");  // For the line that was cut short.
  session_ = {};
  gcode_.modes = {};
  gcode_.position = steppers_.machine_position();
  say_all({"", dialect_.banner()});
  const bool on_switch = std::ranges::any_of(axes, [this](auto axis) { return steppers_.switch_closed(axis); });
  if (dialect_.modern() && settings_.hard_limits() && on_switch) {
    state_ = State::alarm;
    say(dialect_.message("Check Limits"));
  }
  if (state_ == State::alarm) say(dialect_.message("'$H'|'$X' to unlock"));
}

void Grbl::do_next(std::vector<Step> steps) {
  script_.insert(script_.begin(), std::make_move_iterator(steps.begin()), std::make_move_iterator(steps.end()));
}

Grbl::Step Grbl::pause(Seconds duration) {
  return {[this, duration] { stay_busy(duration); }};
}

void Grbl::say_all(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) say(line);
}

}  // namespace twin
