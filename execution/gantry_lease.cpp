#include "execution/gantry_lease.hpp"

namespace execution {

void GantryLease::book_wait(Seconds until) {
  constexpr Seconds shortest_span = 0.001;
  if (!held_ || until - booked_until_ < shortest_span) return;
  station_.record({terminal_ != nullptr ? terminal_->name : "", reports::GantrySpan::Activity::wait, booked_until_,
                   until - booked_until_});
  booked_until_ = until;
}

Task<bool> GantryLease::acquire(planning::Turn turn) {
  const Seconds asked = station_.now();
  book_wait(asked);
  held_ = at_viewpoint_ = false;
  const bool granted = co_await station_.acquire(turn);
  held_ = granted;
  booked_until_ = station_.now();
  prompt_.kept_waiting(std::max(0.0, station_.now() - std::max(asked, turn.earliest)));
  co_return granted;
}

void GantryLease::release() {
  book_wait(station_.now());
  if (std::exchange(held_, false)) station_.release();
}

Task<Arrival> GantryLease::move(planning::GantryJob job) {
  book_wait(station_.now());
  at_viewpoint_ = false;
  booked_until_ = common::never;  // The gantry books its own moves, also those that fail.
  const auto arrival = co_await station_.move(job);
  arrived_ = booked_until_ = station_.now();
  at_viewpoint_ = job.then_look;
  co_return arrival;
}

Task<> GantryLease::go_to_viewpoint() {
  const planning::GantryJob job{.terminal = terminal_, .then_look = true};
  if (!at_viewpoint() || terminal_->camera) co_await move(job);
  co_return {};
}

void GantryLease::note_look(Seconds began) {
  book_wait(began);
  booked_until_ = station_.now();
  station_.record({terminal_->name, reports::GantrySpan::Activity::look, began, booked_until_ - began});
}

}  // namespace execution
