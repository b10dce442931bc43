#pragma once

#include <atomic>

#include "execution/order_desk.hpp"
#include "execution/run_plan.hpp"
#include "lab/errands.hpp"
#include "lab/outbox.hpp"

namespace lab {

/// One lease's way to its coordinator, for any thread of the node.
class Uplink {
 public:
  struct Channel {
    std::function<void(News)> send;
    std::function<FileAnswer(const FileQuery&)> ask;  // These two block, and give an empty-handed answer if cut off.
    ErrandSender::Send run;
  };

  Uplink(Lease lease, Channel channel, Outbox& outbox, bool virtual_clock);

  const Lease& lease() const { return lease_; }
  const Channel& channel() const { return channel_; }
  execution::OrderDesk& desk() { return desk_; }
  bool interrupted() const { return interrupted_; }
  ErrandSender& errands() { return errands_; }

  /// From the network.
  void follow(Instructions instructions);
  /// Sends what has waited for something more urgent.
  void flush();

  /// Waits for the coordinator's word, and gives the rig time at which to begin. None if the run is off.
  std::optional<Seconds> offer(Offer offer);
  void began(const reports::CaseRecord& record, Seconds now);
  void step_began(const std::string& terminal, const std::string& text, Seconds now);
  void note(const reports::GantrySpan& span);
  void note(const reports::RigEvent& event);
  /// Durable on return. `twin` counts from the lease's beginning.
  void finished(const std::optional<reports::CaseRecord>& record, const Counters& twin, Seconds now);

 private:
  void tell(const execution::Wishes& wishes, Seconds now);
  void send(const std::function<void(News&)>& add, Seconds now);

  Lease lease_;
  Channel channel_;
  Outbox& outbox_;
  execution::OrderDesk desk_;
  ErrandSender errands_;
  std::mutex mutex_;
  std::condition_variable instructed_;
  std::optional<execution::Orders> first_orders_;
  std::atomic<bool> interrupted_ = false;
  News unsent_;
  std::mutex keeping_;  // Serials must be sent in their order, since one that is stored vouches for those before it.
  Counters counted_;
};

/// What a node's plan offers to the lab.
Offer offer_of(const execution::RunPlan& plan);

}  // namespace lab
