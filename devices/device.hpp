#pragma once

#include <map>
#include <memory>
#include <optional>

#include "devices/dialect.hpp"
#include "devices/ports.hpp"
#include "devices/request.hpp"

namespace devices {

/// A device under test, as its actor sees it: requests, bytes and the time go in; replies and link orders come out.
/// It connects at its first case, and from then on whenever the link has been lost.
class Device : private Conversation {
 public:
  Device(const language::Device& setup, const language::Rig& rig);

  /// Each gets one reply, unless the next request comes first.
  void request(Request request, Seconds now);
  void opened(size_t port, Seconds now);
  void received(size_t port, std::string_view bytes, Seconds now);
  void lost(const std::string& cause, Seconds now);
  void tick(Seconds now);
  /// Before its links are closed for good, so that a controller is left safe.
  void give_up() { dialect_->abandon_action(); }

  Seconds next_deadline() const;
  std::optional<Reply> take_reply() { return std::exchange(reply_, std::nullopt); }
  std::vector<LinkOrder> take_orders() { return ports_.take_orders(); }
  std::vector<reports::RigEvent> take_events() { return std::exchange(events_, {}); }

 private:
  struct Pending {
    Command command;
    Seconds connect_by = 0;
    bool started = false;
    std::shared_ptr<const Expectations::Armed> awaited;
    Seconds settled_at = common::never;
  };
  struct Timer {
    const void* suite = nullptr;
    std::shared_ptr<Reactions> reactions;
  };

  void write(size_t port, const std::string& bytes) override;
  void note_sent(Message message) override;
  void note_received(Message message) override;
  void deliver(Message message) override;
  bool awaits_prompt(const Line& unfinished) const override;
  void capture(const std::string& name, Node value) override;
  void measure(const std::string& name, double value) override;
  void log(const std::string& line) override;
  void refuse(const std::string& cause) override;
  void spoil(const std::string& cause) override;
  void keep_trace(std::vector<double> trace) override { draft_.trace = std::move(trace); }

  void advance(Seconds now);
  void follow_links();
  void disconnect(Seconds until);
  void advance_request();
  void start_request();
  bool request_is_done();
  void answer(reports::Verdict verdict, const std::string& message);
  /// Returns what it armed, if anything.
  std::shared_ptr<const Expectations::Armed> perform(const Command& command);
  void run_reactions();
  void react_to(const Expectations::Occurrence& occurrence);
  void run_steps(const language::Steps* steps, language::Variables& variables);
  void note(reports::RigEvent::Kind kind, const std::string& message);

  const language::Device& setup_;
  const language::Rig& rig_;
  Traffic traffic_;
  Expectations expectations_{traffic_};
  Ports ports_;
  std::unique_ptr<Dialect> dialect_;
  Seconds now_ = 0;
  bool was_up_ = false;
  bool reported_down_ = false;
  std::string link_trouble_;
  std::optional<std::string> unexpected_loss_;  // In this case, and not claimed by an expectation of `disconnected`.
  bool failure_reported_ = false;
  std::optional<Pending> pending_;
  std::multimap<Seconds, Timer> timers_;
  language::Variables* reacting_ = nullptr;  // Those of the reaction under way.
  size_t unsent_bytes_ = 0;                  // Written since the orders could last be taken.
  Reply draft_;
  std::optional<Reply> reply_;
  std::vector<reports::RigEvent> events_;
};

}  // namespace devices
