#pragma once

#include "execution/case_source.hpp"
#include "execution/orders.hpp"

namespace execution {

/// A node's cases, which its free lanes ask the lab's coordinator for one at a time.
class GrantedCases : public CaseSource {
 public:
  explicit GrantedCases(const RunPlan& plan) : plan_(plan), lanes_(plan.lane_count()) {}

  void follow(const Orders& orders);
  /// What to tell the coordinator. The wants lack their `pin_attempts`.
  Wishes take_wishes() { return std::exchange(wishes_, {}); }
  /// No more will be granted.
  bool closed() const { return closed_; }

  std::optional<int64_t> take(int lane, const Chooser& choose) override;
  void finish(int64_t id) override { wishes_.ended.push_back(id); }
  /// The coordinator queues again any case that ends without a result.
  void put_back(int64_t /*id*/) override {}
  bool may_have_work(int lane, const Chooser& /*choose*/) const override { return !closed_ && !lanes_[lane].idle; }
  void note_setback(int lane, const language::Suite* suite, const std::string& cause) override;
  std::vector<int64_t> remove_if(const std::function<bool(int64_t)>& /*doomed*/, bool /*all_rounds*/) override {
    return {};
  }
  bool endless() const override { return true; }
  int64_t laid_out() const override { return 0; }

 private:
  struct LaneWish {
    bool asked = false;
    bool idle = false;
    bool withdrawn = false;
    std::optional<int64_t> granted;
  };

  void return_grant_if_withdrawn(LaneWish& lane);

  const RunPlan& plan_;
  std::vector<LaneWish> lanes_;
  Wishes wishes_;
  bool closed_ = false;
};

}  // namespace execution
