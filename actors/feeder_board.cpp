#include <list>

#include "actors/device_link.hpp"
#include "actors/spawn.hpp"
#include "protocols/feeder_driver.hpp"

namespace actors {
namespace {

using protocols::FeederDriver;

constexpr Seconds longest_wait_for_the_board = 20;
constexpr size_t most_open_commands = 400;

class FeederBoard : public FeederBoardActor::base {
 public:
  FeederBoard(caf::actor_config& config, const Context* context, SchedulerActor scheduler)
      : FeederBoardActor::base(config),
        context_(*context),
        link_(this, context_, *context_.setup.transports.feeders, driver_, DeviceState::Device::feeders,
              std::move(scheduler)) {}

  behavior_type make_behavior() override {
    link_.open();
    return {
        [this](const LinkEvent& event) {
          link_.handle(event);
          pump();
        },
        [this](Reconnect) { link_.open(); },
        [this](Tick) {
          driver_.tick(context_.now());
          pump();
        },
        [this](const BoardCommand& command) {
          auto promise = make_response_promise<Done>();
          if (commands_.size() == most_open_commands)
            return promise.deliver(failure("the feeder board has too much to do"));
          commands_.push_back({command, promise, ++tickets_, context_.now() + longest_wait_for_the_board});
          if (!link_.ready()) delayed_send(this, timespan(longest_wait_for_the_board), Tick{});
          pump();
          return promise;
        },
    };
  }

  void on_exit() override {
    link_.close();
    fail_if([](const Open& /*open*/) { return true; });
  }

 private:
  struct Open {
    BoardCommand command;
    caf::typed_response_promise<Done> promise;
    int ticket = 0;
    Seconds give_up = 0;
    bool sent = false;
  };

  void pump() {
    link_.pump([this](const auto& event) { handle(event); });
    if (!link_.ready())
      return fail_if([&](const Open& open) { return link_.dead() || open.give_up <= context_.now(); });
    for (auto open = commands_.begin(); open != commands_.end(); ++open) {
      const auto& [power, channel, value] = open->command;
      const auto same_output = [&](const Open& other) {
        return other.command.power == open->command.power && other.command.channel == open->command.channel;
      };
      if (open->sent || std::any_of(commands_.begin(), open, same_output)) continue;
      open->sent = true;
      power ? driver_.switch_power(open->ticket, channel, value != 0, context_.now())
            : driver_.sweep(open->ticket, channel, value, context_.now());
    }
    link_.pump([this](const auto& event) { handle(event); });
  }

  void handle(const FeederDriver::Ready& /*ready*/) { link_.became_ready(); }

  void handle(const FeederDriver::Done& done) {
    const auto open =
        std::find_if(commands_.begin(), commands_.end(), [&](auto& other) { return other.ticket == done.ticket; });
    open->promise.deliver(Done{});
    commands_.erase(open);
  }

  // A command that was not yet sent can safely wait for the board to return.
  void handle(const FeederDriver::Fault& fault) {
    link_.failed(fault.cause, fault.permanent);
    fail_if([](const Open& open) { return open.sent; });
  }

  template <class Predicate>
  void fail_if(Predicate&& doomed) {
    commands_.remove_if([&](Open& open) {
      if (!doomed(open)) return false;
      open.promise.deliver(failure("the feeder board failed: " + link_.cause()));
      return true;
    });
  }

  const Context& context_;
  FeederDriver driver_;
  DeviceLink<FeederBoard, FeederDriver> link_;
  std::list<Open> commands_;
  int tickets_ = 0;
};

}  // namespace

FeederBoardActor spawn_feeder_board(caf::actor_system& system, const Context& context, SchedulerActor scheduler) {
  return system.spawn<FeederBoard>(&context, std::move(scheduler));
}

}  // namespace actors
