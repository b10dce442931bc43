#include "app/lab_run.hpp"

#include <fmt/chrono.h>
#include <pwd.h>
#include <unistd.h>

#include <thread>

#include "actors/lab/lab.hpp"
#include "app/node_rig.hpp"
#include "app/resume.hpp"
#include "app/run_results.hpp"
#include "app/signals.hpp"
#include "common/text.hpp"
#include "lab/opening.hpp"

namespace app {
namespace {

constexpr size_t queue_shown = 12;
constexpr const char* progress_folder = "searches-under-way";

std::string holder_name(const execution::Selection& selection) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  const auto* user = getpwuid(getuid());
  return fmt::format("{}@{} (process {}, {}, since {:%F %R})", user != nullptr ? user->pw_name : "?", host.data(),
                     getpid(), selection.paths.at(0).string(), fmt::localtime(std::time(nullptr)));
}

class LabRun : lab::Audience {
 public:
  LabRun(RunOptions& options, Watch* watch)
      : options_(options),
        watch_(watch),
        lab_(options.lab.read()),
        credentials_(lab_.certificates, lab::Credentials::Role::coordinator),
        files_(lab_.certificates),
        catalogue_(make_catalogue()),
        results_(options) {}

  ExitStatus perform() {
    auto* resumed = results_.journal();
    limits_ = options_.limits(resumed != nullptr ? resumed->status().rig_seconds : 0);
    run_id_ = resumed != nullptr ? check_unchanged(*resumed, *catalogue_, limits_)
                                 : fmt::format("{:x}-{:x}", lab::new_lease_number(), lab::new_lease_number());
    coordinator_.emplace(lab::LabRun{*catalogue_, limits_, lease(), options_.patience_with_nodes(), resumed},
                         static_cast<Audience&>(*this));
    NodeRig rig(local_rig(), NodeRig::Suites::local, options_.confirm_origin);
    rig.workers = options_.workers;
    rig.progress = [this] { return progress_ ? &*progress_ : nullptr; };
    lab::Outbox outbox(":memory:");
    const actors::NodeSetup local{rig.info(), [&]() -> lab::Outbox& { return outbox; },
                                  [&](auto& uplink) { return rig.serve(uplink); }};
    actors::RunEnd end;
    try {
      actors::lead_run({*coordinator_, files_, local, [this] { return addresses(); },
                        [this] { return watch_ != nullptr ? watch_->interrupted() : interrupted(); },
                        [this] { return watch_ != nullptr && watch_->paused(); }},
                       credentials_);
    } catch (const std::exception& error) {
      if (!coordinator_->begun()) throw;
      end.failure = error.what();
    }
    if (!coordinator_->begun()) return ExitStatus::interrupted;
    end.interrupted = coordinator_->interrupted() || !end.failure.empty();
    progress_.reset();
    if (!end.interrupted) std::filesystem::remove_all(options_.out / progress_folder);
    return results_.conclude(end);
  }

 private:
  std::unique_ptr<const execution::RunPlan> make_catalogue() {
    auto selection = options_.selection;
    selection.part = {execution::local_node};
    for (const auto& assignment : selection.variables) files_.allow_named(assignment.substr(assignment.find('=') + 1));
    const common::FileSourceInUse recording(files_);
    return execution::make_plan(selection);
  }

  // A suite's own rig stands for any node's, unless every node has answered and offers only workers.
  std::optional<std::filesystem::path> local_rig() const {
    if (!options_.selection.rig.empty()) return language::rig_file(language::Node::scalar(options_.selection.rig));
    const auto& suites = catalogue_->suites;
    if (catalogue_->unfit.empty() || std::ranges::none_of(suites, [](auto& suite) { return suite->rig.has_value(); }))
      return std::nullopt;
    const auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(3);  // They may be starting too.
    do {
      const auto nodes = actors::survey_nodes(lab_.nodes, credentials_);
      if (std::ranges::any_of(nodes, [](auto& node) { return node.info.rig.has_value(); })) break;
      if (std::ranges::none_of(nodes, [](auto& node) { return node.trouble.has_value(); }))
        return execution::make_plan(options_.selection)->rig.value().where.file->path;
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    } while (std::chrono::steady_clock::now() < give_up);
    return std::nullopt;
  }

  lab::Lease lease() const {
    const auto& selection = options_.selection;
    lab::Lease lease{.run = run_id_,
                     .holder = holder_name(selection),
                     .paths = {selection.paths.begin(), selection.paths.end()},
                     .include_tags = selection.include_tags,
                     .exclude_tags = selection.exclude_tags,
                     .case_globs = selection.case_globs,
                     .variables = selection.variables,
                     .retries = options_.retries,
                     .seed = options_.seed,
                     .faults = options_.faults};
    if (selection.only_keys) lease.only_keys.emplace(selection.only_keys->begin(), selection.only_keys->end());
    return lease;
  }

  std::vector<std::string> addresses() {
    std::error_code gone;
    const auto changed = std::filesystem::last_write_time(options_.lab.file, gone);
    if (gone || std::exchange(lab_file_time_, changed) == changed) return lab_.nodes;
    try {
      lab_.nodes = options_.lab.read().nodes;
    } catch (const language::InputError& error) {
      if (observer_ != nullptr) observer_->rig_event({0, reports::RigEvent::Kind::note, "", error.what()});
    }
    return lab_.nodes;
  }

  reports::Journal& begin() override {
    const auto& roster = coordinator_->roster();
    RunOutline outline{.simulated = roster.any_simulated(), .work_of = [](int64_t /*id*/) { return 1; }};
    std::vector<std::string> nodes;
    for (const auto& member : roster.members) {
      if (member.info.rig || (!member.local() && !member.trouble)) nodes.push_back(member.name);
      outline.virtual_clock = outline.virtual_clock || member.info.virtual_clock;
    }
    outline.where = nodes.size() > 4 ? fmt::format("{} nodes", nodes.size()) : common::join(nodes);
    if (limits_.rounds) {
      outline.total = *limits_.rounds * lab::count_round(roster);
      outline.estimate = *limits_.rounds * lab::estimate_round(roster);
      outline.work = static_cast<double>(*outline.total);
    }
    if (results_.journal() == nullptr) {
      results_.create({.rig = outline.where,
                       .simulated = outline.simulated,
                       .seed = outline.virtual_clock || options_.shuffle ? std::optional(options_.seed) : std::nullopt,
                       .started_unix_s = std::time(nullptr),
                       .fingerprint = fingerprint(*catalogue_, limits_, run_id_),
                       .terminals = roster.terminals()},
                      *catalogue_);
    }
    open_progress();
    observer_ = &results_.open_console(outline, limits_, coordinator_->finished_earlier());
    if (watch_ != nullptr)
      observer_ = &watch_->begin({*catalogue_, limits_, {}, results_.journal()->status().rig_seconds, options_.out},
                                 *observer_);
    return *results_.journal();
  }

  // The journal belongs to the coordinator's thread, and searches run on another.
  void open_progress() {
    if (std::ranges::none_of(catalogue_->cases, [](auto& planned) { return planned.profile.simulates; })) return;
    const auto folder = options_.out / progress_folder;
    progress_.emplace(std::filesystem::exists(folder / "journal.sqlite") ? reports::Journal::resume(folder)
                                                                         : reports::Journal::create(folder, {}));
  }

  void nodes_changed() override {
    std::vector<actors::NodeStatus> nodes;
    for (const auto& member : coordinator_->roster().members) {
      if (member.local() && !member.info.rig) continue;
      auto& node = nodes.emplace_back(
          actors::NodeStatus{member.name, member.address, member.state_in_words(), {}, !member.trouble});
      for (const auto& terminal : member.info.terminals) node.terminals.push_back(terminal.name);
    }
    observer_->nodes_changed(nodes);
    progressed();
  }

  void progressed() override {
    auto& queue = coordinator_->queue();
    const auto& roster = coordinator_->roster();
    actors::LabProgress progress{.simulated = roster.any_simulated(), .taken = coordinator_->cases_taken()};
    if (limits_.rounds) progress.total = *limits_.rounds * queue.cases_per_round();
    for (const auto id : watch_ != nullptr ? queue.upcoming(queue_shown) : std::vector<int64_t>()) {
      const int slot = lab::LabQueue::slot_of(id);
      progress.next.push_back(
          {queue.case_of(id).name, slot > 0 ? roster.terminals().at(slot - 1).name : "", queue.round_of(id) + 1});
    }
    observer_->lab_progressed(progress);
  }

  void case_began(const reports::CaseRecord& record, Seconds now) override { observer_->case_began(record, now); }
  void step_began(const std::string& terminal, const std::string& text, Seconds now) override {
    observer_->step_began(terminal, text, now);
  }
  void case_finished(const reports::CaseRecord& record, Seconds now) override { observer_->case_finished(record, now); }
  void rig_event(const reports::RigEvent& event) override { observer_->rig_event(event); }

  RunOptions& options_;
  Watch* watch_;
  lab::LabFile lab_;
  std::filesystem::file_time_type lab_file_time_;
  lab::Credentials credentials_;
  lab::SuiteFiles files_;
  std::unique_ptr<const execution::RunPlan> catalogue_;
  RunResults results_;
  execution::RunLimits limits_;
  std::string run_id_;
  std::optional<lab::Coordinator> coordinator_;
  std::optional<reports::Journal> progress_;
  actors::RunObserver* observer_ = nullptr;
};

}  // namespace

ExitStatus run_on_nodes(RunOptions& options, Watch* watch) {
  return LabRun(options, watch).perform();
}

}  // namespace app
