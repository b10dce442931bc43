#pragma once

#include "actors/context.hpp"
#include "execution/granted_cases.hpp"

namespace actors {

/// A scheduler's dealings with the coordinator, when its rig is a node in a lab.
class NodeOrders {
 public:
  explicit NodeOrders(const Context& context)
      : context_(context), cases_(std::make_shared<execution::GrantedCases>(context.setup.plan)) {}

  std::shared_ptr<execution::CaseSource> cases() const { return cases_; }
  bool closed() const { return cases_->closed(); }

  void claim(int64_t id, caf::typed_response_promise<bool> promise) {
    claims_[id] = std::move(promise);
    if (closed()) return abandon_claims();
    tell({.claims = {id}}, false);
  }

  void follow(const execution::Orders& orders, execution::Dispatcher& dispatcher) {
    cases_->follow(orders);
    for (const auto& grant : orders.grants) dispatcher.begin_at_attempt(grant.id, grant.attempt);
    for (const auto id : orders.allowed) answer(id, true);
    for (const auto id : orders.refused) answer(id, false);
    if (orders.course == execution::Orders::Course::cut_off) dispatcher.stop("the coordinator is gone", context_.now());
    if (closed()) abandon_claims();
  }

  /// After every dispatch.
  void report(const execution::Dispatcher& dispatcher) {
    auto wishes = cases_->take_wishes();
    for (auto& want : wishes.wants) want.pin_attempts = dispatcher.pin_attempts(want.lane);
    tell(wishes, dispatcher.done());
  }

 private:
  void tell(const execution::Wishes& wishes, bool at_rest) {
    context_.setup.desk->tell(wishes, at_rest, context_.now());
  }

  void answer(int64_t id, bool allowed) {
    if (auto waiting = claims_.extract(id)) waiting.mapped().deliver(allowed);
  }

  void abandon_claims() {
    while (!claims_.empty()) {
      const auto id = claims_.begin()->first;
      tell({.abandoned = {id}}, false);
      answer(id, false);
    }
  }

  const Context& context_;
  std::shared_ptr<execution::GrantedCases> cases_;
  std::map<int64_t, caf::typed_response_promise<bool>> claims_;
};

}  // namespace actors
