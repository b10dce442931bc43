#include "execution/case_profile.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "control/order.hpp"
#include "devices/command.hpp"
#include "execution/gantry_hold.hpp"
#include "execution/screen_wait.hpp"
#include "execution/touch_phases.hpp"
#include "planning/motion_time.hpp"
#include "screens/inspector.hpp"
#include "screens/picture.hpp"

namespace execution {
namespace {

constexpr Seconds typical_exposure = 0.06;
constexpr Seconds typical_reading = 0.1;
constexpr int most_mistakes_in_a_case = 200;  // A loop meets the same one again and again.

class Profiler {
 public:
  Profiler(const language::Rig* rig, const language::Terminal* terminal, planning::PathPlanner* planner,
           language::Diagnostics& diagnostics)
      : rig_(rig), terminal_(terminal), planner_(planner), diagnostics_(diagnostics), rules_(terminal) {
    if (planner != nullptr) position_ = viewpoint_or_top();
  }

  CaseProfile run(language::Interpreter& interpreter) {
    std::deque<Upcoming> actions;
    bool in_together = false;
    int mistakes = 0;
    for (bool more = true; more && mistakes < most_mistakes_in_a_case;) {
      const bool sound = diagnostics_.attempt([&] {
        auto event = interpreter.next();
        more = event.has_value();
        const bool together = interpreter.together_depth() > 0;
        in_together = in_together && together;
        together_ = together;
        if (!event || event->kind != language::Interpreter::Event::Kind::act) return;
        if (std::holds_alternative<language::Note>(event->action) ||
            std::holds_alternative<language::Fail>(event->action))
          return;
        times_.push_back(
            std::visit([&](const auto& action) { return time_of(action, event->step->where); }, event->action));
        actions.push_back({std::move(event->action), together, std::exchange(in_together, together)});
      });
      mistakes += sound ? 0 : 1;
    }
    if (planner_ != nullptr) add_up_holds(Lookahead(std::move(actions)));
    return profile_;
  }

 private:
  struct Times {
    Seconds moving = 0;
    Seconds waiting = 0;
    Seconds longest_waiting = 0;
    std::optional<Seconds> approach;  // The part of `moving` that brings the gantry here.
  };

  common::Vec3 viewpoint_or_top() const {
    common::Vec3 point{rig_->gantry.travel.x.low, rig_->gantry.travel.y.low, rig_->gantry.safe_height};
    if (terminal_ == nullptr) return point;
    try {
      const auto view = planner_->first_point({.terminal = terminal_});
      point = {view.x, view.y, terminal_->camera ? point.z : std::max(view.z, 0.0)};
    } catch (const planning::UnsafePath&) {
      // Reported with the rig.
    }
    return point;
  }

  Times spend(Times times) {
    profile_.total_time += times.moving + times.waiting;
    times.approach = std::exchange(approach_, std::nullopt);
    return times;
  }

  Seconds travel(const planning::GantryJob& job, const language::Location& where) {
    if (planner_ == nullptr) throw language::Mistake(where, "this step needs a gantry, and the rig has none");
    try {
      const auto planned = planner_->plan(position_, job);
      position_ = planned.end;
      approach_ = !job.presses() ? planned.duration() : planned.pressing_begins;
      return planned.duration();
    } catch (const planning::UnsafePath& unsafe) {
      throw language::Mistake(unsafe.travel_move ? job.travel->sources[*unsafe.travel_move] : where,
                              std::string("this move ") + unsafe.what());
    }
  }

  void note_input() {
    // A pause that takes up most of a prompt's time leaves no room to wait for the gantry as well.
    const Seconds prompt = terminal_->model->prompt_timeout;
    profile_.runs_alone = profile_.runs_alone || (pause_ > prompt / 2 && pause_ < prompt);
    pause_ = 0;
    last_input_ = profile_.total_time;
  }

  Times time_of(const language::Press& press, const language::Location& where) {
    if (press.pin == language::Press::Pin::wrong && !seen_right_pin_) ++profile_.wrong_pins;
    if (press.pin != language::Press::Pin::none) profile_.right_pin = press.pin == language::Press::Pin::right;
    seen_right_pin_ = seen_right_pin_ || profile_.right_pin;
    if (uses_touch_screen(press)) return time_of_touching(press, where);
    auto keys = press.keys;
    if (press.secret)
      std::fill(keys.begin(), keys.end(), terminal_->model->keys.data());  // Or the estimate would tell.
    const auto times = spend({travel({terminal_, keys}, where)});
    note_input();
    return times;
  }

  Times time_of(const language::Touch& touch, const language::Location& where) {
    return time_of_touching(touch, where);
  }

  Times time_of_touching(const language::Action& action, const language::Location& where) {
    Times sum;
    const auto add = [&](const Times& times) {
      if (!sum.approach) sum.approach = times.approach;
      sum.moving += times.moving;
      sum.waiting += times.waiting;
      sum.longest_waiting += times.longest_waiting;
    };
    for (const auto& phase : touch_phases(*terminal_, action)) {
      if (phase.look) {
        auto times = time_of(*phase.look, where);
        // The search for a target lets go of the gantry when another prompt is about to expire.
        if (!terminal_->camera && !together_)
          times.longest_waiting = std::min(times.longest_waiting, watch_before_yielding);
        add(times);
      }
      add(spend({travel(foreseen_job(*terminal_, phase), where)}));
      note_input();
    }
    return sum;
  }

  Times time_of(const language::Look& look, const language::Location& where) {
    const auto& model = *terminal_->model;
    try {
      screens::check_images(look.inquiry);
    } catch (const screens::PictureError& error) {
      throw language::Mistake(where, error.what());
    }
    Times times{.longest_waiting = look.timeout};
    if (!terminal_->camera) {
      times.moving = travel({.terminal = terminal_, .then_look = true}, where) + rig_->camera.settle + typical_exposure;
    }
    const auto typical = model.typical_delays.find(common::fold(look.pattern));
    const Seconds delay = typical != model.typical_delays.end() ? typical->second : model.response;
    const Seconds lag = rig_->twin_bench ? 0 : terminal_->camera ? terminal_->camera->setup.lag : rig_->camera.lag;
    times.waiting =
        std::clamp(last_input_ + delay - profile_.total_time - times.moving, 0.0, look.timeout) + typical_reading;
    (terminal_->camera ? times.waiting : times.moving) += lag;
    return spend(times);
  }

  Times time_of(const language::Travel& moves, const language::Location& where) {
    // A user's own moves may press any terminal's keys.
    profile_.runs_alone = profile_.runs_alone || !moves.moves.empty();
    return spend({travel({.terminal = terminal_, .travel = moves}, where)});
  }

  Times time_of(const language::DeviceStep& step, const language::Location& /*where*/) {
    profile_.devices.insert(step.device);
    const auto estimate = devices::check_step(step, *rig_);
    pause_ += estimate.typical;
    return spend({0, estimate.typical, estimate.longest});
  }

  Times time_of(const language::ControlStep& step, const language::Location& /*where*/) {
    profile_.simulates = true;
    for (const auto* device : step.devices) {
      if (device != nullptr) profile_.devices.insert(device);
    }
    for (const auto& controller : step.controllers) {
      profile_.runs_native_code = profile_.runs_native_code || controller.value.find("fmu") != nullptr;
    }
    const Seconds time = step.unknown ? 0 : control::read_order(step).time_on_devices();
    pause_ += time;
    return spend({0, time, time});
  }

  template <class Other>
  Times time_of(const Other& action, const language::Location& /*where*/) {
    const Seconds time = fixed_time(action);
    const auto times = spend({0, time, time});
    if constexpr (std::is_same_v<Other, language::Wait>) {
      pause_ += time;
    } else if (terminal_ != nullptr) {
      note_input();
    }
    return times;
  }

  void add_up_holds(Lookahead coming) {
    Seconds shortest_prompt = common::never;
    std::vector<Seconds> distances;
    for (const auto& other : rig_->terminals) {
      if (terminal_ != nullptr && other.name == terminal_->name) continue;
      shortest_prompt = std::min(shortest_prompt, other.model->prompt_timeout);
      if (terminal_ == nullptr) continue;
      const auto apart = other.at - terminal_->at;
      distances.push_back(planning::direct_time({}, {apart.x, apart.y}, planner_->limits()));
    }
    // With many looks to choose from, the next turn is at a neighbour; with presses alone, wherever one is ready.
    Seconds from_neighbour = 0;
    if (!distances.empty()) {
      const auto [nearest, furthest] = std::minmax_element(distances.begin(), distances.end());
      from_neighbour = terminal_->camera ? (*nearest + *furthest) / 2 : *nearest;
    }
    for (auto times = times_.begin(); times != times_.end();) {
      const auto held = rules_.hold_length(coming);
      profile_.uses_gantry = profile_.uses_gantry || held > 0;
      // Between two turns the gantry has been with another terminal.
      if (times->approach) profile_.gantry_time += std::max(0.0, from_neighbour - *times->approach);
      Seconds longest = 0;
      for (size_t i = 0; i < std::max<size_t>(held, 1); ++i, ++times) {
        profile_.gantry_time += times->moving + (held > 0 ? times->waiting : 0);
        longest += times->moving + (held > 0 ? times->longest_waiting : 0);
        coming.pop_front();
      }
      profile_.runs_alone = profile_.runs_alone || longest > shortest_prompt;
    }
  }

  const language::Rig* rig_;
  const language::Terminal* terminal_;
  planning::PathPlanner* planner_;
  language::Diagnostics& diagnostics_;
  HoldRules rules_;
  CaseProfile profile_;
  std::vector<Times> times_;
  common::Vec3 position_;
  std::optional<Seconds> approach_;
  Seconds last_input_ = -common::never;
  Seconds pause_ = -common::never;
  bool seen_right_pin_ = false;
  bool together_ = false;
};

}  // namespace

CaseProfile profile_steps(language::Interpreter& interpreter, const language::Rig* rig,
                          const language::Terminal* terminal, planning::PathPlanner* planner,
                          language::Diagnostics& diagnostics) {
  return Profiler(rig, terminal, planner, diagnostics).run(interpreter);
}

}  // namespace execution
