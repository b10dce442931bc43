#include <fmt/core.h>

#include <caf/openssl/publish.hpp>
#include <future>
#include <thread>

#include "actors/lab/network.hpp"

namespace actors {
namespace {

using Course = execution::Orders::Course;

constexpr Seconds flush_interval = 0.2;
constexpr Seconds file_answer = 60;
constexpr int most_errands_per_worker = 4;  // Each run keeps to its credit, but several may share the workers.

/// Offers a rig to one run at a time, and its workers to any.
class Node : public NodeActor::base {
 public:
  Node(caf::actor_config& config, const NodeSetup* setup)
      : NodeActor::base(config), setup_(*setup), info_(setup->info) {}

  behavior_type make_behavior() override {
    set_down_handler([this](const caf::down_msg& down) {
      if (holder_ && holder_.address() == down.source) end_lease(Course::cut_off);
    });
    return {
        [this](lab::Errand& errand) { return pass_on(std::move(errand)); },
        [this](const std::string& version) {
          if (version != lab::version()) setup_.log(fmt::format("refused a caller of version {}", version));
          return lab::version();
        },
        [this](caf::get_atom) { return info_; },
        [this](const lab::Collect& collect) { return hand_over(collect); },
        [this](lab::Lease& lease) {
          auto before = info_;
          if (!uplink_) grant(std::move(lease));
          return before;
        },
        [this](lab::Instructions& instructions) {
          if (!uplink_ || uplink_->lease().number != instructions.lease) return;
          info_.finishing = info_.finishing || instructions.orders.course != Course::go_on;
          uplink_->follow(std::move(instructions));
        },
        [this](const Served& served) { release(served.farewell); },
        [this](const Interrupt&) {
          retiring_ = true;
          uplink_ ? end_lease(Course::interrupt) : quit();
        },
        [this](Tick) {
          ticking_ = false;
          flush();
        },
    };
  }

  void on_exit() override {
    end_lease(Course::interrupt);
    if (serving_.joinable()) serving_.join();
    uplink_.reset();
    holder_ = nullptr;
    workers_.clear();
  }

 private:
  struct Worker {
    WorkerActor actor;
    int errands = 0;
  };

  caf::result<lab::Handover> hand_over(const lab::Collect& collect) {
    // The run calls anew, so it has given up the connection that this lease came by.
    const bool finishing = uplink_ && uplink_->lease().run == collect.run;
    if (finishing) end_lease(Course::cut_off);
    try {
      setup_.outbox().note_stored(collect.run, collect.stored);
      return lab::Handover{setup_.outbox().oldest(collect.run), finishing};
    } catch (const std::exception& error) {
      return failure(error.what());
    }
  }

  void grant(lab::Lease lease) {
    holder_ = caf::actor_cast<CoordinatorActor>(current_sender());
    monitor(holder_);
    info_.holder = lease.holder;
    setup_.log("leased to " + info_.holder);
    auto& actors = system();
    lab::Uplink::Channel channel{
        [holder = holder_](lab::News news) { caf::anon_send(holder, std::move(news)); },
        [&actors, holder = holder_](const lab::FileQuery& query) {
          auto answer = ask_and_wait<lab::FileAnswer>(actors, holder, file_answer, query);
          return answer ? std::move(*answer)
                        : lab::FileAnswer{.error = query.name + " did not come from the coordinator"};
        },
        [&actors, holder = holder_](const lab::Errand& errand) {
          auto result = ask_and_wait<lab::ErrandResult>(actors, holder, lab::deadline_of(errand.kind), errand);
          return result ? std::move(*result) : lab::ErrandResult{};
        }};
    uplink_ = std::make_unique<lab::Uplink>(std::move(lease), std::move(channel), setup_.outbox(), info_.virtual_clock);
    serving_ = std::thread(
        [this, self = caf::actor_cast<NodeActor>(this)] { caf::anon_send(self, Served{setup_.serve(*uplink_)}); });
    flush();
  }

  void flush() {
    if (!uplink_) return;
    uplink_->flush();
    if (!std::exchange(ticking_, true)) delayed_send(this, timespan(flush_interval), Tick{});
  }

  void end_lease(Course course) {
    if (!uplink_) return;
    if (!std::exchange(info_.finishing, true) && course == Course::cut_off)
      setup_.log("cut off from its holder; cases under way finish, and their results are kept");
    uplink_->follow({.orders = {.course = course}});
  }

  void release(const lab::Farewell& farewell) {
    serving_.join();
    uplink_->flush();
    caf::anon_send(holder_, lab::News{.lease = uplink_->lease().number, .farewell = farewell});
    demonitor(holder_.address());
    holder_ = nullptr;
    uplink_.reset();
    info_ = setup_.info;
    setup_.log(farewell.trouble.empty() ? "free again" : "free again, after: " + farewell.trouble);
    if (retiring_) quit();
  }

  caf::typed_response_promise<lab::ErrandResult> pass_on(lab::Errand errand) {
    auto promise = make_response_promise<lab::ErrandResult>();
    workers_.resize(info_.workers);
    const auto worker =
        std::min_element(workers_.begin(), workers_.end(), [](auto& a, auto& b) { return a.errands < b.errands; });
    if (worker == workers_.end() || worker->errands == most_errands_per_worker)
      return promise.deliver(lab::ErrandResult{});
    if (!worker->actor) worker->actor = spawn_errand_worker(system());
    ++worker->errands;
    const auto answer = [promise, worker](lab::ErrandResult result) mutable {
      --worker->errands;
      promise.deliver(std::move(result));
    };
    const auto deadline = timespan(lab::deadline_of(lab::Errand::Kind::simulate));
    request(worker->actor, deadline, std::move(errand))
        .then([reply = answer](lab::ErrandResult& result) mutable { reply(std::move(result)); },
              [reply = answer](const caf::error&) mutable { reply({}); });
    return promise;
  }

  const NodeSetup& setup_;
  lab::NodeInfo info_;
  CoordinatorActor holder_;
  std::unique_ptr<lab::Uplink> uplink_;
  std::thread serving_;
  std::vector<Worker> workers_;
  bool ticking_ = false;
  bool retiring_ = false;
};

}  // namespace

NodeActor spawn_node(caf::actor_system& system, const NodeSetup& setup) {
  return system.spawn<Node>(&setup);
}

void offer_node(const NodeSetup& node, const lab::Credentials& credentials, const lab::Address& address,
                const std::function<void(uint16_t)>& listening, const std::function<bool()>& interrupted) {
  NetworkConfig config(credentials, node.info.workers);
  caf::actor_system system(config);
  const auto offered = spawn_node(system, node);
  const auto retire = caf::detail::make_scope_guard([&] { caf::anon_send(offered, Interrupt{}); });
  const auto port = caf::openssl::publish(offered, address.port, address.host.c_str(), true);
  if (!port) {
    throw std::runtime_error(fmt::format(
        "cannot listen on {}: the port is in use, or the address is not this computer's", address.to_string()));
  }
  config.reaper.watch_listener(*port);
  listening(*port);
  while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

}  // namespace actors
