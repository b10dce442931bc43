#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "execution/case_profile.hpp"
#include "language/suite.hpp"
#include "reports/records.hpp"

namespace execution {

/// A node's part in a run that a lab shares. Its rig stands in for any that is named, and takes the cases that fit.
struct LabPart {
  /// A case has this many ids in a round: one for any terminal, then one for each terminal of the lab.
  static constexpr int64_t ids_per_entry = 1000;

  std::string node;
  int first_terminal = 0;  // Among the lab's.
  std::optional<language::Rig> rig;
  language::Masker rig_secrets;
};

/// The node on the computer that leads a run.
inline constexpr const char* local_node = "local";
/// A terminal's or a device's name throughout a lab.
std::string name_in_lab(const std::string& node, const std::string& name);

/// What the command line asks for.
struct Selection {
  std::vector<std::filesystem::path> paths;
  std::string rig;
  std::vector<std::string> include_tags;
  std::vector<std::string> exclude_tags;
  std::vector<std::string> case_globs;
  std::vector<std::string> variables;  // NAME=VALUE
  std::optional<std::set<std::string>> only_keys;
  std::optional<LabPart> part;
};

/// Cases run side by side in lanes: one for each terminal, in the rig's order; one for cases that use none; and then
/// one for each group of devices that cases use without a terminal.
struct Placement {
  int lane = 0;
  const language::Terminal* terminal = nullptr;  // With the case's own model, if it has one.
  DeviceSet devices;                             // With those of its suite's setup and teardown.
};

/// One run of a case: one row of its examples, on one terminal out of `placements`.
struct PlannedCase {
  const language::Suite* suite = nullptr;
  const language::Case* source = nullptr;
  std::string name;
  std::string key;
  std::shared_ptr<const language::Definitions> row;
  std::vector<Placement> placements;
  CaseProfile profile;
  int64_t entry = 0;  // Its row's place among those of all the suites, selected or not. The same on every rig.
};

/// A selected case that a node's rig cannot run.
struct UnfitCase {
  PlannedCase planned;
  std::string mistakes;
  bool required = false;  // It is meant for each terminal here, so no other node can take it instead.
};

/// The checked and selected cases of one round, with all that they point to.
struct RunPlan {
  std::vector<std::shared_ptr<const language::Suite>> suites;
  std::optional<language::Rig> rig;
  std::deque<language::Terminal> swapped_terminals;
  std::shared_ptr<language::Definitions> overrides = std::make_shared<language::Definitions>();
  language::Masker secrets;
  std::vector<PlannedCase> cases;
  std::set<const language::Suite*> setups_that_run_alone;
  std::map<std::pair<const language::Suite*, int>, DeviceSet> teardown_devices;  // By suite and terminal's lane.
  int device_lanes = 0;
  int64_t entries = 0;
  std::vector<UnfitCase> unfit;                    // Only in a lab, like the next.
  std::unordered_map<int64_t, size_t> case_by_id;  // For the first round.
  bool in_lab = false;

  bool has_gantry() const { return rig && rig->has_gantry; }
  int plain_lane() const { return rig ? static_cast<int>(rig->terminals.size()) : 0; }
  int lane_count() const { return plain_lane() + 1 + device_lanes; }
  DeviceSet devices_used() const;
  const language::Terminal* terminal_of(int lane) const {
    return lane < plain_lane() ? &rig->terminals[lane] : nullptr;
  }
  /// How many wrong PINs in a row block the lane's card; 0 if that need not be feared.
  int card_tries(int lane) const {
    const auto* terminal = terminal_of(lane);
    return terminal != nullptr && terminal->card ? terminal->card->tries.value_or(0) : 0;
  }

  /// An interpreter that sees the variables of the suite and, if given, of the case.
  language::Interpreter interpreter(const language::Suite* suite, const PlannedCase* planned,
                                    const language::Terminal* terminal, bool checking = false) const;
  /// A case's record before it has run, with secrets masked.
  reports::CaseRecord blank_record(int64_t id, const language::Terminal* terminal) const;
  reports::CaseRecord blank_record(const PlannedCase& planned, int64_t id, const language::Terminal* terminal) const;
  int64_t ids_per_round() const { return in_lab ? entries * LabPart::ids_per_entry : std::ssize(cases); }
  const PlannedCase& case_of(int64_t id) const {
    return cases[in_lab ? case_by_id.at(id % ids_per_round()) : id % ids_per_round()];
  }
  /// In a lab, those that do not fit this rig too.
  template <class Visit>
  void for_each_selected(Visit&& visit) const {
    for (const auto& planned : cases) visit(planned);
    for (const auto& each : unfit) visit(each.planned);
  }
  /// What to allow beyond a case's own time, for the gantry's other work and for parking.
  Seconds margin_to_finish() const;

  /// Rig time for this many rounds.
  Seconds estimate(int64_t rounds) const;
};

bool share_a_device(const DeviceSet& some, const DeviceSet& others);
/// Moves the cases that use only devices out of the plain lane.
void assign_device_lanes(RunPlan& plan);

/// A suite's `suite_setup` or `suite_teardown`, or nothing if it needs a terminal and there is none.
const language::Steps* suite_steps_for(const language::Steps& steps, const language::Terminal* terminal);

/// A model's recovery may cycle the power, which not every rig can.
bool can_run_recovery_stage(const language::Steps& stage, const language::Terminal& terminal);
bool switches_power(const language::Steps& steps);

/// Loads and checks everything, touching no device. Throws language::InputError with every mistake.
std::unique_ptr<const RunPlan> make_plan(const Selection& selection);

}  // namespace execution
