#pragma once

#include "actors/context.hpp"

namespace actors {

/// Joins a protocol driver to its link for the actor that owns both, and connects again after a fault.
template <class Self, class Driver>
class DeviceLink {
 public:
  DeviceLink(Self* self, const Context& context, protocols::Link& link, Driver& driver, DeviceState::Device device,
             SchedulerActor scheduler)
      : self_(self),
        context_(context),
        link_(link),
        driver_(driver),
        device_(device),
        scheduler_(std::move(scheduler)) {}

  bool ready() const { return state_ == DeviceState::State::ready; }
  bool dead() const { return state_ == DeviceState::State::dead; }
  const std::string& cause() const { return cause_; }

  void open() {
    if (!postbox_) postbox_ = std::make_shared<Postbox<LinkOwner>>(caf::actor_cast<LinkOwner>(self_));
    link_.open(
        link_listener(++connection_, [postbox = postbox_](LinkEvent event) { postbox->post(std::move(event)); }));
  }

  void close() {
    link_.close();
    if (postbox_) postbox_->close();
    scheduler_ = nullptr;
  }

  void handle(const LinkEvent& event) {
    if (event.connection != connection_) return;
    if (event.kind == LinkEvent::Kind::received) return driver_.received(event.text, context_.now());
    if (event.kind == LinkEvent::Kind::closed) return driver_.disconnected(event.text);
    ever_opened_ = true;
    ++tries_;
    driver_.connected(context_.now());
  }

  /// Call after anything that the driver was told. Hands each of its events to `handle_event`.
  template <class Handle>
  void pump(Handle&& handle_event) {
    for (bool more = true; more;) {
      if (auto bytes = driver_.take_output(); !bytes.empty()) link_.write(std::move(bytes));
      const auto events = driver_.take_events();
      for (const auto& event : events) std::visit(handle_event, event);
      more = !events.empty();
    }
    alarm_.set(self_, driver_.next_deadline(), context_.now());
  }

  void became_ready(common::Vec3 position = {}, const common::MachineLimits& limits = {}) {
    state_ = DeviceState::State::ready;
    tries_ = 0;
    self_->send(scheduler_, DeviceState{device_, state_, "", position, limits});
  }

  void failed(const std::string& cause, bool permanent) {
    constexpr Seconds retry_interval = 1;
    constexpr Seconds longest_absence = 300;
    constexpr int most_tries = 5;  // Each may home the machine, and a broken switch should not be driven into for ever.
    link_.close();
    ++connection_;
    const bool news = ready() || cause_.empty();
    if (news) down_since_ = context_.now();
    cause_ = cause;
    const bool hopeless =
        permanent || !ever_opened_ || tries_ >= most_tries || context_.now() > down_since_ + longest_absence;
    state_ = hopeless ? DeviceState::State::dead : DeviceState::State::down;
    if (news || hopeless) self_->send(scheduler_, DeviceState{device_, state_, cause});
    if (!hopeless) self_->delayed_send(self_, timespan(retry_interval), Reconnect{});
  }

 private:
  Self* self_;
  const Context& context_;
  protocols::Link& link_;
  Driver& driver_;
  DeviceState::Device device_;
  SchedulerActor scheduler_;
  std::shared_ptr<Postbox<LinkOwner>> postbox_;
  Alarm alarm_;
  DeviceState::State state_ = DeviceState::State::down;
  std::string cause_;
  int connection_ = 0;
  int tries_ = 0;  // Connections that opened but did not become ready.
  bool ever_opened_ = false;
  Seconds down_since_ = 0;
};

}  // namespace actors
