#pragma once

#include <deque>
#include <set>

#include "lab/protocol.hpp"

namespace lab {

/// Why a node takes no part just now.
struct Trouble {
  enum class Kind {
    unreachable,  // Or lost: it may be back at any moment.
    held,         // By another run.
    broken,       // Its rig or its disk.
    refused,      // Keys, versions or suites that do not match.
  };

  Kind kind = Kind::unreachable;
  std::string cause;
};

/// A node, as a run's coordinator knows it.
struct Member {
  enum class State { away, handing_over, planning, offered, working, helping, dismissed };
  struct Lane {
    enum class Answer { none, later, idle };

    bool wants = false;
    bool withdrawn = false;
    Answer answer = Answer::none;
  };

  std::string address;  // Empty for the node on this computer.
  std::string name;
  NodeInfo info;
  State state = State::away;
  std::optional<Trouble> trouble;
  Seconds away_since = 0;  // By the wall clock, like the next.
  Seconds next_call = 0;
  bool given_up = false;
  bool took_part = false;

  int64_t lease = 0;
  Offer offer;
  int first_lane = 0;  // In the queue.
  std::vector<Lane> lanes;
  Seconds clock = 0;
  std::optional<Instructions> unsent;
  Helpers told_of_helpers;
  int errands = 0;  // Under way on its workers.
  int64_t errands_done = 0;

  bool local() const { return address.empty(); }
  bool leased() const { return state == State::planning || state == State::offered || state == State::working; }
  std::string state_in_words() const;
};

/// A run's nodes, and the numbers of their terminals, which are part of the cases' ids and so never change.
class Roster {
 public:
  /// `terminals` are those that the run had before a resume.
  explicit Roster(std::vector<reports::TerminalInfo> terminals) : terminals_(std::move(terminals)) {}

  /// Takes in what a node says of itself. Gives the reason if it cannot take part.
  std::optional<std::string> admit(Member& member, NodeInfo info);
  int first_terminal_of(const Member& member) const;
  /// By their names in the lab.
  const std::vector<reports::TerminalInfo>& terminals() const { return terminals_; }
  bool any_simulated() const;

  /// The node with the most credit left for this kind of errand.
  Member* least_busy_helper(Errand::Kind kind);
  Helpers helpers() const;

  std::deque<Member> members;
  std::optional<bool> simulated;  // Whether the gantries are.

 private:
  std::vector<reports::TerminalInfo> terminals_;
};

/// The node in a terminal's name.
std::string node_of(const std::string& terminal);

}  // namespace lab
