#include "lab/uplink.hpp"

#include <algorithm>

namespace lab {

Uplink::Uplink(Lease lease, Channel channel, Outbox& outbox, bool virtual_clock)
    : lease_(std::move(lease)),
      channel_(std::move(channel)),
      outbox_(outbox),
      desk_([this](auto& wishes, Seconds now) { tell(wishes, now); }, virtual_clock),
      errands_(channel_.run) {}

void Uplink::follow(Instructions instructions) {
  outbox_.note_stored(lease_.run, instructions.stored);
  if (instructions.orders.course == execution::Orders::Course::interrupt) interrupted_ = true;
  errands_.follow(instructions.helpers);
  {
    const std::lock_guard lock(mutex_);
    if (!first_orders_) first_orders_ = instructions.orders;
  }
  instructed_.notify_all();
  desk_.deliver(std::move(instructions.orders));
}

void Uplink::send(const std::function<void(News&)>& add, Seconds now) {
  const std::lock_guard lock(mutex_);
  add(unsent_);
  unsent_.lease = lease_.number;
  unsent_.clock = std::max(unsent_.clock, now);
  channel_.send(std::exchange(unsent_, {}));
}

void Uplink::flush() {
  {
    const std::lock_guard lock(mutex_);
    if (unsent_.steps.empty() && unsent_.spans.empty()) return;
  }
  send([](News& /*news*/) {}, 0);
}

std::optional<Seconds> Uplink::offer(Offer offer) {
  send([&](News& news) { news.offer = std::move(offer); }, 0);
  std::unique_lock lock(mutex_);
  instructed_.wait(lock, [&] { return first_orders_.has_value(); });
  return first_orders_->course == execution::Orders::Course::go_on ? std::optional(first_orders_->at) : std::nullopt;
}

void Uplink::began(const reports::CaseRecord& record, Seconds now) {
  send([&](News& news) { news.began = record; }, now);
}

void Uplink::step_began(const std::string& terminal, const std::string& text, Seconds now) {
  const std::lock_guard lock(mutex_);
  unsent_.steps[terminal] = text;
  unsent_.clock = now;
}

void Uplink::note(const reports::GantrySpan& span) {
  const std::lock_guard lock(mutex_);
  unsent_.spans.push_back(span);
}

void Uplink::note(const reports::RigEvent& event) {
  send([&](News& news) { news.events.push_back(event); }, event.time);
}

void Uplink::finished(const std::optional<reports::CaseRecord>& record, const Counters& twin, Seconds now) {
  const std::lock_guard lock(keeping_);
  Kept kept{.record = record};
  for (const auto& [name, count] : twin) kept.twin[name] = count - std::exchange(counted_[name], count);
  const bool worth_keeping =
      record || std::any_of(kept.twin.begin(), kept.twin.end(), [](auto& each) { return each.second != 0; });
  if (worth_keeping) outbox_.keep(lease_.run, kept);
  send([&](News& news) { news.kept = std::move(kept); }, now);
}

void Uplink::tell(const execution::Wishes& wishes, Seconds now) {
  const std::unique_lock lock = wishes.abandoned.empty() ? std::unique_lock<std::mutex>() : std::unique_lock(keeping_);
  std::optional<Kept> kept;
  try {
    if (lock) outbox_.keep(lease_.run, kept.emplace(Kept{.abandoned = wishes.abandoned}));
  } catch (const std::runtime_error&) {
    kept->serial = 0;  // If the news is lost too, the case counts as one that may have acted, which is safe.
  }
  send(
      [&](News& news) {
        news.kept = std::move(kept);
        news.wishes = wishes;
      },
      now);
}

Offer offer_of(const execution::RunPlan& plan) {
  constexpr size_t most_explained = 200;
  Offer offer{.margin_to_finish = plan.margin_to_finish()};
  for (int lane = 0; lane < plan.lane_count(); ++lane) offer.card_tries.push_back(plan.card_tries(lane));
  for (const auto& [id, index] : std::map(plan.case_by_id.begin(), plan.case_by_id.end())) {
    const auto& profile = plan.cases[index].profile;
    auto& offered = offer.cases.emplace_back(
        OfferedCase{id, {}, profile.wrong_pins, profile.right_pin, profile.gantry_time, profile.total_time});
    for (const auto& place : plan.cases[index].placements) offered.lanes.push_back(place.lane);
  }
  std::array<size_t, 2> explained{};
  for (const auto& unfit : plan.unfit) {
    const bool explains = explained.at(unfit.required ? 1 : 0)++ < most_explained;
    offer.declined.push_back({unfit.planned.entry, explains ? unfit.mistakes : "", unfit.required});
  }
  return offer;
}

}  // namespace lab
