#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "execution/orders.hpp"
#include "reports/records.hpp"

// What a run's coordinator and a node say to each other.
namespace lab {

using common::Seconds;
using Counters = std::map<std::string, int64_t>;  // The embedded twin's.

/// Both sides must have the same, since each makes its own plan from the suites.
std::string version();

struct NodeInfo {
  std::string name;  // Empty if it goes by its address.
  std::optional<std::string> rig;
  bool simulated = false;
  bool virtual_clock = false;
  std::vector<reports::TerminalInfo> terminals;
  std::vector<std::string> devices;
  int workers = 0;
  bool reads_screens = false;  // Its workers do that for others, and not only simulate.
  std::string holder;          // Who has the rig, or empty.
  bool finishing = false;      // The holder is gone, and the cases under way are ending.
};

/// What a node stores until the coordinator has.
struct Kept {
  int64_t serial = 0;
  std::optional<reports::CaseRecord> record;
  std::vector<int64_t> abandoned;
  Counters twin;  // Since the one before.
};

/// Ends any earlier lease of this run, and asks for what it left.
struct Collect {
  std::string run;
  int64_t stored = 0;  // The node may forget all up to this serial.
};

struct Handover {
  std::optional<Kept> kept;  // The oldest.
  bool finishing = false;    // More may follow.
};

struct Lease {
  std::string run;
  std::string holder;  // For people.
  int64_t number = 0;  // Unlike any other of the run.
  std::string node;
  int first_terminal = 0;
  std::vector<std::string> paths;
  std::vector<std::string> include_tags;
  std::vector<std::string> exclude_tags;
  std::vector<std::string> case_globs;
  std::vector<std::string> variables;
  std::optional<std::vector<std::string>> only_keys;
  int retries = 0;
  uint64_t seed = 1;
  std::vector<std::string> faults;
  std::vector<std::string> terminals_to_recover;
};

struct OfferedCase {
  int64_t id = 0;  // In the first round.
  std::vector<int> lanes;
  int wrong_pins = 0;
  bool right_pin = false;
  Seconds gantry_time = 0;
  Seconds total_time = 0;
};

struct DeclinedCase {
  int64_t entry = 0;
  std::string mistakes;
  bool required = false;
};

/// What a node makes of the suites.
struct Offer {
  std::vector<int> card_tries;  // By lane.
  std::vector<OfferedCase> cases;
  std::vector<DeclinedCase> declined;
  Seconds margin_to_finish = 0;
};

/// The last that is heard of a lease.
struct Farewell {
  std::string trouble;
  bool bad_input = false;
};

/// From a node. Its parts happened in the order in which they stand.
struct News {
  int64_t lease = 0;
  Seconds clock = 0;
  std::optional<Offer> offer;
  std::vector<reports::GantrySpan> spans;
  std::vector<reports::RigEvent> events;
  std::optional<reports::CaseRecord> began;
  std::map<std::string, std::string> steps;  // By terminal.
  std::optional<Kept> kept;
  execution::Wishes wishes;
  std::optional<Farewell> farewell;
};

/// How many of other nodes' workers would do each kind of errand.
struct Helpers {
  int readers = 0;
  int simulators = 0;

  bool operator==(const Helpers&) const = default;
};

/// To a node. Nothing moves before the first.
struct Instructions {
  int64_t lease = 0;
  execution::Orders orders;
  int64_t stored = 0;  // As in Collect.
  Helpers helpers;
};

/// What a suite on a node asks about the computer that it came from.
struct FileQuery {
  enum class Kind { bytes, listing, variable };

  Kind kind = Kind::bytes;
  std::string name;
  uint64_t largest_megabytes = 0;
  uint64_t offset = 0;  // Files come in pieces, so that heartbeats get through a slow link.
};

struct FileAnswer {
  std::optional<std::string> text;
  uint64_t size = 0;
  std::optional<std::vector<std::string>> files;
  std::string error;
  std::string advice;
};

/// Work that any node's worker can do from what it is given.
struct Errand {
  enum class Kind { read_screen, simulate };

  Kind kind = Kind::read_screen;
  std::string task;
  std::string bulk;
};

struct ErrandResult {
  std::optional<std::string> answer;  // None if no worker was free.
};

/// CBOR with named fields. `decode` throws std::exception if the bytes are no such value.
template <class Value>
std::string encode(const Value& value);
template <class Value>
Value decode(std::string_view bytes);

}  // namespace lab
