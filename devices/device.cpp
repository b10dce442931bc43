#include "devices/device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "devices/bytes.hpp"

namespace devices {
namespace {

using reports::Verdict;
using EventKind = reports::RigEvent::Kind;

constexpr Seconds reconnect_interval = 1;
constexpr size_t most_timers = 1000;
constexpr size_t most_bytes_at_once = 32 << 20;
constexpr size_t longest_log_bytes = 65536;

Message event_named(std::string name, Node params = {}) {
  return {.kind = Message::Kind::event, .method = std::move(name), .params = std::move(params)};
}

}  // namespace

Device::Device(const language::Device& setup, const language::Rig& rig)
    : setup_(setup),
      rig_(rig),
      ports_(setup),
      dialect_((setup.kind == language::Device::Kind::sdl ? make_sdl_dialect : make_line_dialect)(setup, *this)) {}

void Device::request(Request request, Seconds now) {
  now_ = now;
  traffic_.secrets.add_all(request.secrets);
  if (pending_) dialect_->abandon_action();
  pending_ = {std::move(request.command), now + setup_.connect_timeout};
  if (const auto* begin = std::get_if<BeginCase>(&pending_->command)) {
    expectations_.begin_case(begin->suite, dialect_->text_position());
    draft_ = {};
    unexpected_loss_.reset();
    failure_reported_ = false;
    if (ports_.closed()) ports_.open(now);
  } else if (std::holds_alternative<EndCase>(pending_->command)) {
    expectations_.end_case();
    return answer(Verdict::passed, "");
  } else if (!expectations_.in_case()) {
    return answer(Verdict::error, "its actor was restarted during the case");
  }
  advance(now);
}

void Device::opened(size_t port, Seconds now) {
  if (!ports_.closed()) ports_.opened(port);
  advance(now);
}

void Device::received(size_t port, std::string_view bytes, Seconds now) {
  if (ports_.closed()) return;
  now_ = now;
  expectations_.tick(now);  // What comes too late does not count.
  expectations_.note_sign_of_life();
  try {
    const auto pieces = ports_.read(port, bytes);
    follow_links();
    for (const auto& piece : pieces) dialect_->received(port, piece, now);
  } catch (const Malformed& error) {
    if (!was_up_) return lost(error.what(), now);
    refuse(fmt::format("it sent something malformed: {}", error.what()));
    disconnect(now + reconnect_interval);  // There is no telling where the next message begins.
  }
  if (ports_.hung_up()) return lost("the device closed its WebSocket", now);
  advance(now);
}

void Device::lost(const std::string& cause, Seconds now) {
  now_ = now;
  link_trouble_ = traffic_.shown(cause);
  const bool news = was_up_;
  if (!std::exchange(reported_down_, true)) note(EventKind::fault, link_trouble_);
  disconnect(now + reconnect_interval);
  if (news) {
    if (expectations_.in_case() && !expectations_.awaits_event("disconnected")) unexpected_loss_ = link_trouble_;
    deliver(event_named("disconnected"));
  }
  advance(now);
}

void Device::disconnect(Seconds until) {
  was_up_ = false;
  dialect_->abandon_action();
  ports_.close_until(until);
  dialect_->disconnected();
}

void Device::tick(Seconds now) {
  if (now >= ports_.next_deadline()) {
    if (!ports_.closed()) return lost("its port opened, but nothing answered the handshake", now);
    ports_.open(now);
  }
  advance(now);
}

void Device::follow_links() {
  if (!ports_.up() || std::exchange(was_up_, true)) return;
  if (std::exchange(reported_down_, false)) note(EventKind::recovered, "connected again");
  deliver(event_named("connected"));
}

void Device::advance(Seconds now) {
  now_ = now;
  follow_links();
  if (pending_ && !pending_->started) start_request();
  dialect_->tick(now);
  run_reactions();
  expectations_.tick(now);
  if (pending_) advance_request();
  // No further case may come to be failed by it, so it goes into the run's log at once.
  const auto* failure = expectations_.failure();
  if (failure != nullptr && !expectations_.in_case() && !std::exchange(failure_reported_, true)) {
    note(EventKind::fault, traffic_.secrets.mask(failure->cause));
  }
  unsent_bytes_ = 0;
}

void Device::start_request() {
  const auto& command = pending_->command;
  const bool reopens = std::holds_alternative<Reopen>(command);
  const bool acts = is_action(command) || std::holds_alternative<NoteAction>(command);
  if (acts && (unexpected_loss_ || (is_action(command) && !reopens && !ports_.up()))) return;
  if (acts) expectations_.note_action(dialect_->text_position());
  if (acts && expectations_.failure() != nullptr) return;
  pending_->started = true;
  try {
    pending_->awaited = perform(command);
  } catch (const StateLost& loss) {
    expectations_.fail(expectations_.suite(), {loss.what(), true});
  } catch (const std::runtime_error& refusal) {
    refuse(refusal.what());
  }
}

std::shared_ptr<const Expectations::Armed> Device::perform(const Command& command) {
  if (const auto* expect = std::get_if<Expect>(&command)) {
    using From = Expectations::From;
    auto armed = expectations_.arm(expect->expectation, expect->waits ? From::last_action : From::now,
                                   dialect_->text_position(), now_);
    if (armed->times.never()) ports_.probe();
    if (armed->selector.is_event("disconnected") && armed->count > 0) unexpected_loss_.reset();
    return expect->waits ? armed : nullptr;
  }
  if (const auto* unpin = std::get_if<Unpin>(&command)) {
    if (!expectations_.unpin(unpin->name)) throw Refusal(fmt::format("nothing is pinned as '{}'", unpin->name));
  } else if (const auto* raise = std::get_if<Raise>(&command)) {
    deliver(event_named(raise->event, raise->params));
  } else if (const auto* later = std::get_if<RunAfter>(&command)) {
    if (timers_.size() == most_timers) throw Refusal(fmt::format("more than {} 'run_after' steps wait", most_timers));
    timers_.emplace(now_ + later->delay, Timer{expectations_.suite(), later->reactions});
  } else if (std::holds_alternative<Reopen>(command)) {
    disconnect(now_);
    ports_.open(now_);
  } else if (is_action(command)) {
    dialect_->perform(command, now_);
  }
  return nullptr;
}

void Device::advance_request() {
  const bool needs_link = !pending_->started || std::holds_alternative<BeginCase>(pending_->command) ||
                          std::holds_alternative<Reopen>(pending_->command);
  // A send that makes the device hang up is followed by the step that expects just that.
  const bool sent = pending_->started && std::holds_alternative<Send>(pending_->command);
  if (unexpected_loss_ && !sent) return answer(Verdict::error, *unexpected_loss_);
  const bool done = needs_link ? pending_->started && ports_.up() : request_is_done();
  if (const auto* failure = expectations_.failure()) {
    expectations_.note_failure_told();
    return answer(failure->of_the_rig ? Verdict::error : Verdict::failed, failure->cause);
  }
  if (done) return answer(Verdict::passed, "");
  if (needs_link && now_ >= pending_->connect_by) {
    answer(Verdict::error, fmt::format("not connected within {}: {}", common::format_duration(setup_.connect_timeout),
                                       link_trouble_.empty() ? "no answer" : link_trouble_));
  }
}

bool Device::request_is_done() {
  if (pending_->awaited) return pending_->awaited->decided;
  if (is_action(pending_->command)) {
    // An action that the loss of the link cut short has not been done, even if the loss was expected.
    if (!ports_.up() && may_wait(pending_->command)) expectations_.fail(expectations_.suite(), {link_trouble_, true});
    return !dialect_->busy();
  }
  const auto* await = std::get_if<Await>(&pending_->command);
  if (await == nullptr) return true;
  if (!expectations_.all_decided()) {
    pending_->settled_at = common::never;
    return false;
  }
  if (!await->settle) return true;
  if (pending_->settled_at == common::never) {
    pending_->settled_at = now_ + (expectations_.minds_surplus() ? setup_.settle : 0);
  }
  if (now_ >= pending_->settled_at) expectations_.settle();
  return now_ >= pending_->settled_at;
}

void Device::answer(Verdict verdict, const std::string& message) {
  pending_.reset();
  reply_ = std::exchange(draft_, {});
  reply_->verdict = verdict;
  if (verdict == Verdict::passed) return;
  dialect_->abandon_action();
  const auto unfinished = dialect_->unfinished_line();
  reply_->message = traffic_.secrets.mask(fmt::format("{}: {}", setup_.name, message));
  reply_->log += (reply_->log.empty() ? "" : "\n") + traffic_.recent();
  if (!unfinished.empty()) {
    reply_->message +=
        fmt::format("; the line '{}' has not ended, and only 'prompt' selects such a line", traffic_.shown(unfinished));
  }
}

Seconds Device::next_deadline() const {
  Seconds next = std::min({ports_.next_deadline(), dialect_->next_deadline(), expectations_.next_deadline(),
                           timers_.empty() ? common::never : timers_.begin()->first});
  if (pending_)
    next = std::min({next, pending_->settled_at, now_ < pending_->connect_by ? pending_->connect_by : next});
  return next;
}

void Device::write(size_t port, const std::string& bytes) {
  unsent_bytes_ += bytes.size();
  if (unsent_bytes_ > most_bytes_at_once) return refuse("more than 32 MB were to be sent at once");
  ports_.write(port, bytes);
}

void Device::note_sent(Message message) {
  traffic_.sent(std::move(message), now_);
}

void Device::note_received(Message message) {
  traffic_.received(std::make_shared<const Message>(std::move(message)), now_);
}

void Device::deliver(Message message) {
  expectations_.offer(std::move(message), now_);
  // What a reaction arms must see the very next message, even if both came in one read.
  if (reacting_ == nullptr) run_reactions();
}

bool Device::awaits_prompt(const Line& unfinished) const {
  return !unfinished.text.empty() && expectations_.awaits_prompt(unfinished);
}

void Device::capture(const std::string& name, Node value) {
  if (reacting_ != nullptr) reacting_->assign(name, {value});
  draft_.captured[name] = {std::move(value)};
}

void Device::measure(const std::string& name, double value) {
  draft_.counts[traffic_.secrets.mask(name)] += value;
}

void Device::log(const std::string& line) {
  if (draft_.log.size() < longest_log_bytes) draft_.log += (draft_.log.empty() ? "" : "\n") + traffic_.shown(line);
}

void Device::refuse(const std::string& cause) {
  expectations_.fail(expectations_.suite(), {traffic_.shown(cause)});
}

void Device::spoil(const std::string& cause) {
  expectations_.fail(expectations_.suite(), {traffic_.shown(cause), true});
}

void Device::note(EventKind kind, const std::string& message) {
  events_.push_back({now_, kind, setup_.name, message});
}

}  // namespace devices
