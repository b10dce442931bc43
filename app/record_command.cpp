#include <fmt/core.h>

#include "app/rig_session.hpp"
#include "app/rig_use.hpp"
#include "app/signals.hpp"
#include "app/site_options.hpp"
#include "common/resources.hpp"
#include "common/text.hpp"
#include "dashboard/recording_hand.hpp"

namespace app {
namespace {

using Mode = dashboard::Recorder::Mode;

struct RecordOptions : RigOptions {
  std::filesystem::path suite;
  std::string terminal;
  std::filesystem::path model_to_teach;
  bool force = false;
  SiteOptions site;
};

bool ships_with_the_program(const std::filesystem::path& file) {
  const auto inside = relative(file, common::resource_path("config"));
  return !inside.empty() && *inside.begin() != "..";
}

/// Hands the rig to the recorder and to the teacher in turn, as the page asks.
class RecordingSession : private actors::RunObserver {
 public:
  explicit RecordingSession(RecordOptions options)
      : options_(std::move(options)),
        file_(options_.suite, options_.rig),
        recorder_(file_, options_.model_to_teach.empty() ? Mode::recording : Mode::teaching) {}

  ExitStatus perform() {
    if (exists(options_.suite) && !options_.force)
      throw language::InputError(options_.suite.string() + " exists; choose another name, or replace it with --force");
    // Mistakes surface before there is a page.
    file_.check_writable();
    if (recorder_.mode() == Mode::recording) plan();
    if (recorder_.mode() == Mode::teaching) lesson();
    catch_signals();
    const auto site = options_.site.open("Recorder", recorder_.routes());
    std::exception_ptr failure;
    try {
      while (!ending()) take_turn();
    } catch (const std::exception& error) {
      recorder_.report_problem(error.what());
      failure = std::current_exception();
    }
    recorder_.set_mode(Mode::finished);
    const bool saved = recorder_.save_changes();
    fmt::print("{}\n", saved ? fmt::format("Saved {0}. To replay it: orchestrator {0}", options_.suite.string())
                             : "Nothing was recorded.");
    site->linger();
    if (failure) std::rethrow_exception(failure);
    return interrupted() ? ExitStatus::interrupted : ExitStatus::ok;
  }

 private:
  bool ending() const { return interrupted() || recorder_.mode() == Mode::finished; }

  void take_turn() {
    if (recorder_.mode() == Mode::teaching) return teach();
    std::unique_ptr<const execution::RunPlan> checked;
    try {
      checked = plan();
    } catch (const language::InputError& error) {
      if (options_.model_to_teach.empty()) throw;
      recorder_.report_problem(error.what());
      return recorder_.set_mode(Mode::teaching);  // The model is not whole yet.
    }
    record(*checked);
  }

  /// One case on the terminal, whose steps the recorder replaces.
  std::unique_ptr<const execution::RunPlan> plan() {
    const auto rig = load_checked_rig(options_.rig_file());
    if (rig.terminals.empty()) throw language::InputError("the rig has no terminal to record on");
    if (options_.terminal.empty()) options_.terminal = rig.terminals[0].name;
    const auto* terminal = rig.find_terminal(options_.terminal);
    if (terminal == nullptr) {
      throw language::InputError(fmt::format("the rig has no terminal '{}'; {}", options_.terminal,
                                             common::suggest(options_.terminal, rig.terminal_names())));
    }
    if (options_.model_to_teach.empty()) model_ = terminal->model->where.file->path;
    recorder_.set_terminal(*terminal, !ships_with_the_program(model_));
    dashboard::Recording idling;
    idling.add_input({"wait", language::Node::scalar("1s")});
    return execution::make_plan(
        {.paths = {file_.write_trial(idling, commissioning::list_of({language::Node::scalar(terminal->name)}))}});
  }

  void record(const execution::RunPlan& plan) {
    RigUse rig(plan.rig, options_.seed, options_.faults, std::exchange(options_.confirm_origin, false));
    auto setup = rig.setup(plan, *this, {});
    setup.interrupted = [this] { return interrupted() || recorder_.mode() != Mode::recording; };
    setup.operate = [&](execution::Lane& lane) {
      return dashboard::record_on(lane, recorder_, setup.world.has_value(), setup.interrupted);
    };
    recorder_.view().show(&*plan.rig, plan.secrets);
    recorder_.view().attach(setup, options_.site.speed);
    const auto end = rig.run(setup);
    recorder_.view().clock().stop();
    if (!setup.interrupted()) throw std::runtime_error(end.failure.empty() ? last_trouble_ : end.failure);
  }

  commissioning::Lesson lesson() {
    auto lesson = commissioning::prepare_lesson(options_.rig_file(), model_, options_.terminal);
    options_.terminal = lesson.terminal;
    return lesson;
  }

  void teach() {
    auto taught = lesson();
    const auto work = [&](const auto& hardware, auto& loop, auto& gantry) {
      recorder_.teaching().give(taught, hardware, loop, gantry);
      return ExitStatus::ok;
    };
    const auto status = work_on_rig(taught.rig, options_, work, [this] { return recorder_.mode() != Mode::teaching; });
    options_.confirm_origin = false;
    if (status == ExitStatus::rig_error) throw std::runtime_error("the gantry could not be parked");
  }

  void case_began(const reports::CaseRecord& /*record*/, common::Seconds /*now*/) override {}
  void step_began(const std::string& /*terminal*/, const std::string& /*text*/, common::Seconds /*now*/) override {}
  void case_finished(const reports::CaseRecord& record, common::Seconds /*now*/) override {
    last_trouble_ = record.message;
  }
  void rig_event(const reports::RigEvent& event) override {
    const auto line = fmt::format("{}: {}", event.device.empty() ? "rig" : event.device, event.message);
    fmt::print("{}\n", common::printable(line));
    if (event.kind == reports::RigEvent::Kind::fault) recorder_.report_problem(line);
  }

  RecordOptions options_;
  std::filesystem::path model_ = options_.model_to_teach;
  dashboard::SuiteFile file_;
  dashboard::Recorder recorder_;
  std::string last_trouble_ = "the rig stopped working";
};

}  // namespace

Command record_command(CLI::App& program) {
  auto options = std::make_shared<RecordOptions>();
  auto* command = program.add_subcommand("record", "Use a terminal from a web page, and get a suite of what was done");
  options->suite = "recorded.yaml";
  command->add_option("suite", options->suite, "The suite file to write; its images go beside it")
      ->type_name("FILE")
      ->capture_default_str();
  command->add_option("--terminal", options->terminal, "Which of the rig's terminals; else the first")
      ->type_name("NAME");
  command->add_option("--teach", options->model_to_teach, "Begin by teaching this model file, which need not exist yet")
      ->type_name("FILE");
  command->add_flag("--force", options->force, "Replace the suite file if it exists");
  options->add_to(*command);
  options->site.add_to(*command);
  return {command, [options] { return RecordingSession(*options).perform(); }};
}

}  // namespace app
