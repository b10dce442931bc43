#include "actors/spawn.hpp"
#include "devices/device.hpp"

namespace actors {
namespace {

/// What the links' thread has read and the actor has not yet seen. A mailbox would grow without bound in a flood.
class Inbox {
 public:
  struct Item {
    size_t port = 0;
    LinkEvent event;
  };

  explicit Inbox(DutActor owner) : postbox_(std::move(owner)) {}

  void add(Item item) {
    constexpr size_t most_bytes = 16 << 20;
    const std::lock_guard lock(mutex_);
    if (bytes_ > most_bytes) return;
    bytes_ += sizeof(Item) + item.event.text.size();
    if (bytes_ > most_bytes) {
      item.event = {item.event.connection, LinkEvent::Kind::closed,
                    "it sent faster than it could be checked, and bytes were lost"};
    }
    items_.push_back(std::move(item));
    if (items_.size() == 1) postbox_.post(Tick{});
  }

  std::vector<Item> take() {
    const std::lock_guard lock(mutex_);
    bytes_ = 0;
    return std::exchange(items_, {});
  }

  void close() { postbox_.close(); }

 private:
  std::mutex mutex_;
  Postbox<DutActor> postbox_;
  std::vector<Item> items_;
  size_t bytes_ = 0;
};

class Dut : public DutActor::base {
 public:
  Dut(caf::actor_config& config, const Context* context, const language::Device* setup, JournalActor journal)
      : DutActor::base(config),
        context_(*context),
        links_(context->setup.transports.devices.at(setup->name)),
        device_(*setup, context->rig()),
        journal_(std::move(journal)) {}

  behavior_type make_behavior() override {
    inbox_ = std::make_shared<Inbox>(caf::actor_cast<DutActor>(this));
    return {
        [this](devices::Request& request) {
          // What has been read already is older than this request, and must not count for what it arms.
          read_inbox();
          pump();
          if (promise_.pending()) promise_.deliver(failure("the step was given up"));
          auto promise = promise_ = make_response_promise<devices::Reply>();
          device_.request(std::move(request), context_.now());
          pump();
          return promise;
        },
        [this](Tick) {
          read_inbox();
          device_.tick(context_.now());
          pump();
        },
    };
  }

  void on_exit() override {
    device_.give_up();
    obey_orders();
    close_links();
    if (inbox_) inbox_->close();
    if (promise_.pending()) promise_.deliver(failure("the device's actor ended"));
    journal_ = nullptr;
  }

 private:
  void read_inbox() {
    for (const auto& [port, event] : inbox_->take()) {
      if (event.connection != connection_) continue;
      if (event.kind == LinkEvent::Kind::opened) device_.opened(port, context_.now());
      if (event.kind == LinkEvent::Kind::received) device_.received(port, event.text, context_.now());
      if (event.kind == LinkEvent::Kind::closed) device_.lost(event.text, context_.now());
      obey_orders();
    }
  }

  void obey_orders() {
    for (auto& order : device_.take_orders()) {
      if (order.kind == devices::LinkOrder::Kind::open) open_links();
      if (order.kind == devices::LinkOrder::Kind::close) close_links();
      if (order.kind == devices::LinkOrder::Kind::write) links_[order.port]->write(std::move(order.bytes));
    }
  }

  void pump() {
    obey_orders();
    for (auto& event : device_.take_events()) send(journal_, std::move(event));
    if (auto reply = device_.take_reply()) promise_.deliver(std::move(*reply));
    alarm_.set(this, device_.next_deadline(), context_.now());
  }

  void open_links() {
    ++connection_;
    for (size_t port = 0; port < links_.size(); ++port) {
      links_[port]->open(link_listener(connection_, [inbox = inbox_, port](LinkEvent event) {
        inbox->add({port, std::move(event)});
      }));
    }
  }

  void close_links() {
    ++connection_;
    for (const auto& link : links_) link->close();
  }

  const Context& context_;
  const std::vector<std::shared_ptr<protocols::Link>>& links_;
  devices::Device device_;
  JournalActor journal_;
  std::shared_ptr<Inbox> inbox_;
  caf::typed_response_promise<devices::Reply> promise_;
  Alarm alarm_;
  int connection_ = 0;
};

}  // namespace

// Apart, so that a flood on one device cannot keep the gantry waiting.
DutActor spawn_dut(caf::actor_system& system, const Context& context, const language::Device& device,
                   JournalActor journal) {
  return spawn_apart<Dut>(system, context, &device, std::move(journal));
}

}  // namespace actors
