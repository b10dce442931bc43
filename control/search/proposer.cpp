#include "control/search/proposer.hpp"

#include <utility>

namespace control {

Proposer::Proposer(Method method) {
  thread_ = std::thread([this, method = std::move(method)] {
    try {
      method([this](const std::vector<Spot>& spots) { return ask(spots); });
    } catch (...) {
      failure_ = std::current_exception();
    }
    wanted_.clear();
    give_turn(false);
  });
  await_turn(false);
  if (!failure_) return;
  thread_.join();
  std::rethrow_exception(failure_);
}

Proposer::~Proposer() {
  abandoned_ = true;
  give_turn(true);
  thread_.join();
}

void Proposer::answer(std::vector<double> values) {
  values_ = std::move(values);
  give_turn(true);
  await_turn(false);
  if (failure_) std::rethrow_exception(failure_);
}

std::vector<double> Proposer::ask(const std::vector<Spot>& spots) {
  if (spots.empty()) return {};
  wanted_ = spots;
  give_turn(false);
  await_turn(true);
  if (abandoned_) throw Abandoned();
  return std::exchange(values_, {});
}

void Proposer::give_turn(bool to_method) {
  {
    const std::lock_guard lock(mutex_);
    method_has_turn_ = to_method;
  }
  turn_changed_.notify_one();
}

void Proposer::await_turn(bool as_method) {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [&] { return method_has_turn_ == as_method; });
}

}  // namespace control
