#include <future>

#include "actors/lab/network.hpp"

namespace actors {
namespace {

using lab::Member;
using lab::Trouble;

constexpr Seconds tick_interval = 0.1;
constexpr Seconds hand_over_poll = 0.5;
constexpr Seconds longest_planning = 600;

/// Joins lab::Coordinator to the network: calls nodes, watches them, and carries what it decides.
class Leader : public CoordinatorActor::base {
 public:
  Leader(caf::actor_config& config, const CoordinatorSetup* setup, std::exception_ptr* failure)
      : CoordinatorActor::base(config), setup_(*setup), coordinator_(setup->coordinator), failure_(*failure) {}

  behavior_type make_behavior() override {
    set_down_handler([this](const caf::down_msg& down) {
      for (auto& [member, line] : lines_) {
        if (line.node && line.node.address() == down.source)
          act([&, lost = member] { drop(*lost, {.cause = "contact was lost"}); });
      }
    });
    local_ = spawn_node(system(), setup_.local_node);
    coordinator_.add("");
    tick();
    return {
        [this](lab::Errand& errand) { return pass_on(std::move(errand)); },
        [this](lab::News& news) { act([&] { coordinator_.heard(std::move(news)); }); },
        [this](const lab::FileQuery& query) { return setup_.files.answer(query); },
        [this](Reached& reached) { act([&] { greet(std::move(reached)); }); },
        [this](Tick) { tick(); },
    };
  }

  void on_exit() override {
    caf::anon_send(std::exchange(local_, nullptr), Interrupt{});
    lines_.clear();
  }

 private:
  struct Line {
    NodeActor node;
    int call = 0;  // Answers to an earlier call are dropped.
    bool calling = false;
    std::future<void> caller;
    std::optional<Seconds> collect_again;
    Seconds leased_at = 0;
  };

  Seconds wall() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

  void act(const std::function<void()>& change) {
    if (failure_ || coordinator_.done()) return;
    try {
      change();
      coordinator_.advance(wall());
      for (auto& [member, line] : lines_) {
        if (auto instructions = std::exchange(member->unsent, std::nullopt); instructions && line.node)
          send(line.node, std::move(*instructions));
      }
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
    if (failure_ || coordinator_.done()) quit();
  }

  void tick() {
    delayed_send(this, timespan(tick_interval), Tick{});
    act([&] {
      if (setup_.interrupted()) coordinator_.interrupt();
      coordinator_.set_paused(setup_.paused());
      for (const auto& address : setup_.addresses()) coordinator_.add(address);
      for (auto& member : coordinator_.roster().members) {
        auto& line = lines_[&member];
        if (!line.calling && coordinator_.should_call(member)) call(member);
        if (line.collect_again && wall() >= *line.collect_again) collect(member, 0);
        if (member.state == Member::State::planning && wall() > line.leased_at + longest_planning)
          coordinator_.lost(member, {Trouble::Kind::broken, "it did not finish checking the suites"});
      }
    });
  }

  void call(Member& member) {
    hang_up(member);
    lines_[&member].calling = true;
    if (member.local()) return send(this, Reached{"", local_, setup_.local_node.info});
    lines_[&member].caller = std::async(std::launch::async, [this, address = member.address] {
      caf::anon_send(caf::actor_cast<CoordinatorActor>(this), reach(system(), address));
    });
  }

  void hang_up(Member& member) {
    auto& line = lines_[&member];
    if (line.node) demonitor(line.node.address());
    line = {.call = line.call + 1};
  }

  void drop(Member& member, Trouble trouble) {
    hang_up(member);
    coordinator_.lost(member, std::move(trouble));
  }

  void greet(Reached reached) {
    auto& members = coordinator_.roster().members;
    auto& member =
        *std::find_if(members.begin(), members.end(), [&](auto& each) { return each.address == reached.address; });
    if (reached.trouble) return drop(member, *reached.trouble);
    lines_[&member].calling = false;
    coordinator_.described(member, std::move(reached.info));
    if (member.state == Member::State::away) return;
    monitor(lines_[&member].node = reached.node);
    if (member.state == Member::State::handing_over) collect(member, 0);
  }

  template <class Answer, class Request>
  void ask(Member& member, Request question, std::function<void(Answer&)> then) {
    const auto& line = lines_[&member];
    const auto current = [&line, call = line.call] { return line.call == call; };
    request(line.node, timespan(node_answer), std::move(question))
        .then(
            [=, this](Answer& answer) {
              if (current()) act([&] { then(answer); });
            },
            [=, this, &member](const caf::error& error) {
              const auto kind = error == caf::sec::runtime_error ? Trouble::Kind::broken : Trouble::Kind::unreachable;
              if (current()) act([&] { drop(member, {kind, cause_of(error, "it")}); });
            });
  }

  void collect(Member& member, int64_t stored) {
    lines_[&member].collect_again.reset();
    ask<lab::Handover>(member, lab::Collect{coordinator_.run_id(), stored}, [this, &member](lab::Handover& handover) {
      if (handover.kept) {
        coordinator_.handed_over(member, *handover.kept);
        collect(member, handover.kept->serial);
      } else if (handover.finishing) {
        lines_[&member].collect_again = wall() + hand_over_poll;
      } else if (auto lease = coordinator_.lease(member)) {
        lines_[&member].leased_at = wall();
        ask<lab::NodeInfo>(member, std::move(*lease), [this, &member](const lab::NodeInfo& before) {
          if (before.holder.empty()) return;
          // One whose holder is gone will be free in a moment.
          drop(member,
               {before.finishing ? Trouble::Kind::unreachable : Trouble::Kind::held, "it is held by " + before.holder});
        });
      }
    });
  }

  caf::typed_response_promise<lab::ErrandResult> pass_on(lab::Errand errand) {
    auto promise = make_response_promise<lab::ErrandResult>();
    auto* helper = coordinator_.roster().least_busy_helper(errand.kind);
    if (helper == nullptr) return promise.deliver(lab::ErrandResult{});
    ++helper->errands;
    // Credit returns only with the answer or the loss of the node, so frames never pile up on their way to a slow one.
    const auto answer = [promise, helper](lab::ErrandResult result) mutable {
      --helper->errands;
      helper->errands_done += result.answer ? 1 : 0;
      promise.deliver(std::move(result));
    };
    request(lines_[helper].node, timespan(lab::deadline_of(lab::Errand::Kind::simulate)), std::move(errand))
        .then([reply = answer](lab::ErrandResult& result) mutable { reply(std::move(result)); },
              [reply = answer](const caf::error&) mutable { reply({}); });
    return promise;
  }

  const CoordinatorSetup& setup_;
  lab::Coordinator& coordinator_;
  std::exception_ptr& failure_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  NodeActor local_;
  std::map<Member*, Line> lines_;
};

}  // namespace

void lead_run(const CoordinatorSetup& setup, const lab::Credentials& credentials) {
  std::exception_ptr failure;
  {
    NetworkConfig config(credentials);
    caf::actor_system system(config);
    system.spawn<Leader>(&setup, &failure);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace actors
