#include "devices/expectations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace devices {
namespace {

using Armed = Expectations::Armed;

constexpr size_t most_armed = 10'000;
constexpr size_t heaviest_backlog = 8 << 20;

bool is_catch_all(const Armed& armed) {
  return armed.selector.by() == Selector::By::any;
}

// It sees every message, so that no other expectation can hide what must not come.
bool is_guard(const Armed& armed) {
  return armed.times.never() && !is_catch_all(armed);
}

// The lowest gets the message.
auto rank(const Armed& armed) {
  return std::tuple(is_catch_all(armed), armed.count >= armed.times.least, !armed.pin.empty(),
                    armed.count >= armed.times.most);
}

std::string times_in_words(int64_t count) {
  return count == 1 ? "once" : fmt::format("{} times", count);
}

}  // namespace

std::string Times::to_string() const {
  if (least == most) return times_in_words(least);
  if (most == unbounded) return "at least " + times_in_words(least);
  return least == 0 ? "at most " + times_in_words(most) : fmt::format("{} to {} times", least, most);
}

void Expectations::begin_case(const void* suite, uint64_t text_position) {
  if (in_case_) end_case();
  suite_ = suite;
  in_case_ = true;
  signs_at_case_start_ = signs_of_life_;
  note_action(text_position);
}

void Expectations::note_action(uint64_t text_position) {
  for (auto& kept : kept_) judge_surplus(kept);
  // A correlation id ties a response to its request, so it can never be taken for the answer to a later one.
  std::erase_if(kept_, [&](const Kept& kept) {
    return kept.message->kind != Message::Kind::response && (kept_weight_ -= kept.weight, true);
  });
  overflowed_ = false;
  last_action_ = {next_serial_, text_position};
  signs_at_last_action_ = signs_of_life_;
}

void Expectations::settle() {
  for (auto& kept : kept_) judge_surplus(kept);
  for (const auto& armed : armed_) {
    const bool about_device = armed->pin.empty() && armed->selector.by() != Selector::By::event;
    const auto signs_before = armed->times.never() ? armed->signs_of_life : signs_at_case_start_;
    if (armed->in_this_case && about_device && signs_of_life_ == signs_before) blame_silence(*armed);
  }
}

void Expectations::blame_silence(const Armed& armed) {
  blame(armed,
        fmt::format("{} did not come, but the device was silent, which proves nothing", armed.selector.to_string()));
}

void Expectations::end_case() {
  std::erase_if(armed_, [](auto& armed) { return armed->pin.empty(); });
  for (const auto& armed : armed_) {
    armed->decided = true;
    armed->in_this_case = false;
  }
  if (in_case_)
    std::erase_if(failures_, [&](auto& failure) { return failure.first == suite_ && !failure.second.untold_of_a_pin; });
  kept_.clear();
  kept_weight_ = 0;
  in_case_ = false;
}

std::shared_ptr<const Armed> Expectations::arm(Expectation expectation, From from, uint64_t text_position,
                                               Seconds now) {
  const bool back = from == From::last_action;
  const bool by_id = expectation.selector.by() == Selector::By::id;
  const Seconds deadline = now + expectation.timeout;
  const Mark since = back ? last_action_ : Mark{next_serial_, text_position};
  const auto armed = std::make_shared<Armed>(Armed{std::move(expectation), suite_, by_id ? Mark{} : since, from,
                                                   deadline, back ? signs_at_last_action_ : signs_of_life_});
  armed->decided = armed->times.least == 0 && (!armed->times.never() || !armed->pin.empty());
  std::erase_if(armed_, [&](auto& old) { return !old->pin.empty() && old->pin == armed->pin && old->suite == suite_; });
  if (armed_.size() == most_armed) {
    blame(*armed, fmt::format("more than {} expectations are live; split the case", most_armed));
    return armed;
  }
  armed_.push_back(armed);
  if (back || by_id) look_back(armed);
  return armed;
}

void Expectations::look_back(const std::shared_ptr<Armed>& armed) {
  if (overflowed_ && armed->times.most != Times::unbounded) {
    fail(suite_, {fmt::format("too much came since the last action to count {}; 'arm' it before the action",
                              armed->selector.to_string()),
                  true});
  }
  std::erase_if(kept_, [&](Kept& kept) {
    if (!armed->selector.selects(*kept.message, armed->since)) return false;
    if (armed->count >= armed->times.most) {
      kept.surplus_to = armed;
      if (armed->times.never()) judge_surplus(kept);
      return false;
    }
    kept.surplus_to = nullptr;
    return count(armed, kept.message) && (kept_weight_ -= kept.weight, true);
  });
}

bool Expectations::unpin(const std::string& name) {
  const auto found = std::find_if(armed_.begin(), armed_.end(),
                                  [&](auto& armed) { return armed->pin == name && armed->suite == suite_; });
  if (found != armed_.end()) (*found)->pin.clear();
  return found != armed_.end();
}

void Expectations::offer(Message offered, Seconds now) {
  offered.serial = next_serial_++;
  const auto message = std::make_shared<const Message>(std::move(offered));
  traffic_.received(message, now);
  if (message->kind != Message::Kind::event) note_sign_of_life();
  std::shared_ptr<Armed> taker;
  std::shared_ptr<Armed> pin;
  for (const auto& armed : armed_) {
    if (armed->suite != suite_) continue;
    try {
      if (!armed->selector.selects(*message, armed->since)) continue;
    } catch (const common::RegexError& error) {
      blame(*armed, error.what());
      continue;
    }
    if (is_guard(*armed)) {
      Kept forbidden{message, armed};
      judge_surplus(forbidden);
    } else if (auto& best = armed->pin.empty() || is_catch_all(*armed) ? taker : pin;
               !best || rank(*armed) < rank(*best)) {
      best = armed;
    }
  }
  if (pin && taker && is_catch_all(*taker)) taker = nullptr;
  // A case may watch a message that a pin goes on answering or counting.
  if (pin && (!taker || !taker->answers)) {
    Kept surplus{message, pin->count >= pin->times.most ? pin : nullptr};
    if (!surplus.surplus_to) count(pin, message);
    judge_surplus(surplus);
  }
  if (taker && taker->count >= taker->times.most) return keep({message, taker});
  if (!taker || !count(taker, message)) keep({message});
}

bool Expectations::count(const std::shared_ptr<Armed>& armed, const std::shared_ptr<const Message>& message) {
  const auto number = ++armed->count;
  armed->decided = armed->decided || number >= armed->times.least;
  if (!armed->with.empty()) {
    const auto& expected = armed->with[std::min<size_t>(number, armed->with.size()) - 1];
    if (const auto wrong = difference(expected, message->params)) {
      blame(*armed,
            fmt::format("in occurrence {} of {}, {}", number, armed->selector.to_string(), traffic_.shown(*wrong)));
    }
  }
  if (armed->reactions) {
    auto& occurrence = occurrences_.emplace_back(Occurrence{armed, message, {}, number});
    armed->selector.selects(*message, armed->since, &occurrence.groups);
  }
  return number <= armed->times.least;
}

void Expectations::keep(Kept kept) {
  if (!in_case_) return judge_surplus(kept);
  kept_weight_ += kept.weight = kept.message->weight();
  kept_.push_back(std::move(kept));
  while (kept_weight_ > heaviest_backlog) {
    judge_surplus(kept_.front());
    overflowed_ = overflowed_ || kept_.front().message->serial >= last_action_.serial;
    kept_weight_ -= kept_.front().weight;
    kept_.pop_front();
  }
}

void Expectations::judge_surplus(Kept& kept) {
  const auto armed = std::exchange(kept.surplus_to, nullptr);
  const auto has_failed = [&](auto& failure) { return failure.first == armed->suite; };
  if (!armed || std::any_of(failures_.begin(), failures_.end(), has_failed)) return;
  const auto what = armed->selector.to_string();
  const auto text = traffic_.shown(kept.message->to_string());
  blame(*armed, armed->times.never()
                    ? fmt::format("{} must not come, but did: '{}'", what, text)
                    : fmt::format("{} was expected {}, but came again: '{}'", what, armed->times.to_string(), text));
}

bool Expectations::awaits_prompt(const Line& unfinished) const {
  return std::any_of(armed_.begin(), armed_.end(), [&](auto& armed) {
    return armed->suite == suite_ && armed->selector.is_prompted_by(unfinished, armed->since);
  });
}

bool Expectations::awaits_event(const std::string& name) const {
  return std::any_of(armed_.begin(), armed_.end(), [&](auto& armed) {
    return armed->suite == suite_ && armed->selector.is_event(name) && armed->count < armed->times.most;
  });
}

void Expectations::tick(Seconds now) {
  for (const auto& armed : armed_) {
    if (!armed->decided && armed->deadline <= now) decide_at_deadline(*armed);
  }
  // An `expect` forbids only while it waits, so that a later step may bring about the very same message.
  std::erase_if(armed_, [](auto& armed) {
    return armed->decided && armed->times.never() && armed->from == From::last_action && armed->pin.empty();
  });
}

void Expectations::decide_at_deadline(Armed& armed) {
  armed.decided = true;
  const bool silent = signs_of_life_ == armed.signs_of_life;
  const auto what = armed.selector.to_string();
  if (armed.times.never()) {
    // One that was armed watches until the case ends, and is judged then.
    if (silent && armed.from == From::last_action) blame_silence(armed);
    return;
  }
  const auto came = armed.count == 0 ? "did not come"
                                     : fmt::format("was expected {}, but came {}", armed.times.to_string(),
                                                   times_in_words(armed.count));
  blame(armed,
        fmt::format("{} {} within {}{}{}", what, came, common::format_duration(armed.timeout),
                    silent ? "; the device was silent" : "", traffic_.nearest_miss(armed.selector, armed.since)));
}

Seconds Expectations::next_deadline() const {
  Seconds next = common::never;
  for (const auto& armed : armed_) next = armed->decided ? next : std::min(next, armed->deadline);
  return next;
}

std::optional<Expectations::Occurrence> Expectations::take_occurrence() {
  if (occurrences_.empty()) return std::nullopt;
  auto occurrence = std::move(occurrences_.front());
  occurrences_.pop_front();
  return occurrence;
}

void Expectations::blame(const Armed& armed, const std::string& cause) {
  const auto pinned = armed.pin.empty() ? "" : fmt::format("pinned as '{}' at ", armed.pin);
  fail(armed.suite, {fmt::format("{} ({}{}{})", cause, in_case_ ? "" : "before this case; ", pinned, armed.source),
                     false, !armed.pin.empty()});
}

void Expectations::fail(const void* suite, Failure failure) {
  if (std::none_of(failures_.begin(), failures_.end(), [&](auto& known) { return known.first == suite; })) {
    failures_.emplace_back(suite, std::move(failure));
  }
}

const Expectations::Failure* Expectations::failure() const {
  const auto found =
      std::find_if(failures_.begin(), failures_.end(), [&](auto& known) { return known.first == suite_; });
  return found != failures_.end() ? &found->second : nullptr;
}

void Expectations::note_failure_told() {
  for (auto& [suite, failure] : failures_) failure.untold_of_a_pin = failure.untold_of_a_pin && suite != suite_;
}

bool Expectations::all_decided() const {
  return std::all_of(armed_.begin(), armed_.end(), [](auto& armed) { return armed->decided; });
}

bool Expectations::minds_surplus() const {
  return std::any_of(armed_.begin(), armed_.end(), [&](auto& armed) { return armed->suite == suite_; });
}

}  // namespace devices
