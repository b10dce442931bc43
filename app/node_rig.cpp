#include "app/node_rig.hpp"

#include "app/rig_session.hpp"
#include "app/rig_use.hpp"
#include "lab/coordinator.hpp"
#include "lab/suite_files.hpp"

namespace app {
namespace {

class UplinkObserver : public actors::RunObserver {
 public:
  explicit UplinkObserver(lab::Uplink& uplink) : uplink_(uplink) {}

  void case_began(const reports::CaseRecord& record, common::Seconds now) override { uplink_.began(record, now); }
  void step_began(const std::string& terminal, const std::string& text, common::Seconds now) override {
    uplink_.step_began(terminal, text, now);
  }
  void case_finished(const reports::CaseRecord& record, common::Seconds now) override {
    uplink_.finished(record, twin_counters(), now);
  }
  void rig_event(const reports::RigEvent& event) override { uplink_.note(event); }
  void gantry_worked(const reports::GantrySpan& span) override { uplink_.note(span); }

  std::function<lab::Counters()> twin_counters;

 private:
  lab::Uplink& uplink_;
};

execution::Selection selection_of(const lab::Lease& lease) {
  execution::Selection selection{.paths = {lease.paths.begin(), lease.paths.end()},
                                 .include_tags = lease.include_tags,
                                 .exclude_tags = lease.exclude_tags,
                                 .case_globs = lease.case_globs,
                                 .variables = lease.variables};
  if (lease.only_keys) selection.only_keys.emplace(lease.only_keys->begin(), lease.only_keys->end());
  return selection;
}

}  // namespace

NodeRig::NodeRig(const std::optional<std::filesystem::path>& file, Suites suites, bool confirm_origin)
    : suites_(suites), confirm_origin_(confirm_origin) {
  if (!file) return;
  rig_ = load_checked_rig(*file);
  // While a suite is here, this computer's files and environment cannot be read, so the PINs are looked up now.
  for (auto& terminal : rig_->terminals) {
    if (!terminal.card) continue;
    auto& pin = terminal.card->pin;
    const bool found = language::Diagnostics().attempt(
        [&] { pin = language::Node::scalar(language::Variables().text_of(pin), pin.where); });
    if (found) secrets_.add(pin.text);
    if (!found) pin = {};
  }
  const Connection checked(*rig_, 0, {});
}

lab::NodeInfo NodeRig::info() const {
  if (!rig_) return {};
  lab::NodeInfo info{.rig = rig_->name, .simulated = rig_->simulated, .virtual_clock = rig_->twin_bench.has_value()};
  for (const auto& terminal : rig_->terminals)
    info.terminals.push_back({terminal.name, terminal.model->name, terminal.software});
  for (const auto& device : rig_->devices) info.devices.push_back(device.name);
  return info;
}

lab::Farewell NodeRig::serve(lab::Uplink& uplink) {
  try {
    return {run(uplink)};
  } catch (const language::InputError& error) {
    return {error.what(), true};
  } catch (const std::exception& error) {
    return {error.what()};
  }
}

std::string NodeRig::run(lab::Uplink& uplink) {
  const auto& lease = uplink.lease();
  // Each twin gets its own luck. Faults are meant for gantries.
  RigUse rig(rig_, lease.seed + lease.first_terminal,
             rig_ && rig_->has_gantry ? lease.faults : std::vector<std::string>(),
             std::exchange(confirm_origin_, false));
  lab::SentFiles sent(uplink.channel().ask);
  std::optional<common::FileSourceInUse> confinement;
  if (suites_ == Suites::sent) confinement.emplace(sent);
  auto selection = selection_of(lease);
  selection.part = {lease.node, lease.first_terminal, rig_, secrets_};
  const auto plan = execution::make_plan(selection);
  const auto start = uplink.offer(lab::offer_of(*plan));
  if (!start) return "";

  execution::StartingState state{.next_teardown_id = lab::first_teardown_id(lease.number)};
  for (int lane = 0; const auto* terminal = plan->terminal_of(lane); ++lane) {
    if (std::ranges::count(lease.terminals_to_recover, execution::name_in_lab(lease.node, terminal->name)) > 0)
      state.lanes_to_recover.insert(lane);
  }
  UplinkObserver observer(uplink);
  auto setup = rig.setup(*plan, observer, std::move(state));
  observer.twin_counters = setup.twin_counters;
  setup.limits.retries = lease.retries;
  setup.start_time = *start;
  setup.interrupted = [&uplink] { return uplink.interrupted(); };
  setup.workers = workers;
  setup.desk = &uplink.desk();
  setup.elsewhere = &uplink.errands();
  setup.progress = progress();
  const auto end = rig.run(setup);
  uplink.finished(std::nullopt, setup.twin_counters(), end.rig_seconds);
  return end.failure;
}

}  // namespace app
