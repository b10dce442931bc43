#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "common/text.hpp"
#include "execution/run_plan.hpp"
#include "vision/screen_reader.hpp"

namespace execution {
namespace {

using language::Mistake;

bool matches_any(const std::vector<std::string>& globs, const std::string& text) {
  const auto folded = common::fold(text);
  return std::any_of(globs.begin(), globs.end(), [&](const std::string& glob) {
    const auto pattern = common::fold(glob);
    return pattern == folded || fnmatch(pattern.c_str(), folded.c_str(), 0) == 0;
  });
}

bool holds_secret(const language::Node& node) {
  return node.find("secret") != nullptr || std::any_of(node.items.begin(), node.items.end(), holds_secret) ||
         std::any_of(node.entries.begin(), node.entries.end(), [](auto& entry) { return holds_secret(entry.value); });
}

class PlanMaker {
 public:
  PlanMaker(const Selection& selection, RunPlan& plan) : selection_(selection), plan_(plan) {}

  void make() {
    plan_.in_lab = selection_.part.has_value();
    plan_.suites = language::load_suites(selection_.paths, diagnostics_);
    read_overrides();
    const auto before_rig = diagnostics_.count();
    diagnostics_.attempt([&] { load_rig(); });
    for (const auto& suite : plan_.suites) gather_secrets(*suite);
    plan_.secrets = diagnostics_.secrets();
    if (plan_.has_gantry() && diagnostics_.count() == before_rig) check_rig();
    // Against a broken rig, every step would seem wrong.
    if (diagnostics_.count() == before_rig) {
      for (const auto& suite : plan_.suites) {
        for (const auto& source : suite->cases) diagnostics_.attempt([&] { add_case(*suite, source); });
      }
    }
    diagnostics_.throw_if_any();
    if (plan_.cases.empty() && plan_.unfit.empty() && !(plan_.in_lab && plan_.rig))
      throw language::InputError(nothing_selected());
    assign_device_lanes(plan_);
  }

 private:
  void read_overrides() {
    for (const auto& assignment : selection_.variables) {
      const auto equals = assignment.find('=');
      if (equals == 0 || equals == std::string::npos) {
        diagnostics_.add({}, "--var takes NAME=VALUE");
        continue;
      }
      // The shell has had its turn; what arrives is text.
      const auto value = language::literal_text(assignment.substr(equals + 1));
      (*plan_.overrides)[assignment.substr(0, equals)] = language::Node::scalar(value);
    }
  }

  void load_rig() {
    if (selection_.part) {
      plan_.rig = selection_.part->rig;
      return diagnostics_.secrets().add_all(selection_.part->rig_secrets);
    }
    std::optional<language::Node> name;
    if (!selection_.rig.empty()) name = language::Node::scalar(selection_.rig);
    const auto file_of = [](const language::Node& node) {
      return std::filesystem::weakly_canonical(language::rig_file(node));
    };
    for (const auto& suite : plan_.suites) {
      if (!selection_.rig.empty() || !suite->rig) continue;
      if (name && file_of(*name) != file_of(*suite->rig)) {
        throw Mistake(suite->rig->where,
                      fmt::format("this rig is not the one named at {}", name->where.file_and_line()),
                      "run the suites apart, or choose one rig with --rig");
      }
      name = suite->rig;
    }
    if (name) plan_.rig = language::load_rig(language::rig_file(*name), diagnostics_, name->where);
  }

  void check_rig() {
    planning::check_reach(*plan_.rig, diagnostics_);
    planner_.emplace(*plan_.rig);
    for (const auto& terminal : plan_.rig->terminals) {
      if (!vision::language_installed(terminal.language())) {
        diagnostics_.add(terminal.where, fmt::format("the language '{}' is not installed", terminal.language()),
                         "use Tesseract's name for it, and install tesseract-ocr-" + terminal.language());
      }
      std::vector<language::Interpreter::Section> stages = {{"", &terminal.model->probe}};
      for (const auto& stage : terminal.model->recovery) {
        if (can_run_recovery_stage(stage, terminal)) stages.push_back({"", &stage});
      }
      auto interpreter = plan_.interpreter(nullptr, nullptr, &terminal, true);
      interpreter.start(stages);
      profile(interpreter, &terminal);
    }
  }

  // Known before anything is shown, so that a secret is masked even where it is not used as one.
  void gather_secrets(const language::Suite& suite) {
    const auto gather = [&](const std::string& name, const language::Node& value) {
      if (!holds_secret(value)) return;
      auto variables = plan_.interpreter(&suite, nullptr, nullptr).variables();
      language::Diagnostics().attempt([&] { variables.expand(value); });  // A mistake counts only where it is used.
      if (plan_.overrides->contains(name)) variables.secrets().add(variables.expand(plan_.overrides->at(name)).text);
      diagnostics_.secrets().add_all(variables.secrets());
    };
    const auto gather_in = [&](const language::Steps& steps) {
      language::for_each_step(steps, [&](const language::Step& step) { gather("", step.arguments); });
    };
    for (const auto& [name, value] : *suite.variables) gather(name, value);
    for (const auto& source : suite.cases) {
      for (const auto& [name, value] : *source.variables) gather(name, value);
      for (const auto& row : source.examples) gather("", row);
      gather_in(source.steps);
    }
    for (const auto* steps : {&suite.setup, &suite.teardown, &suite.suite_setup, &suite.suite_teardown})
      gather_in(*steps);
    for (const auto& keyword : suite.keywords) gather_in(keyword.second.steps);
  }

  bool tags_selected(const language::Case& source) const {
    const auto has = [&](const std::vector<std::string>& globs) {
      return std::any_of(source.tags.begin(), source.tags.end(), [&](auto& tag) { return matches_any(globs, tag); });
    };
    return (selection_.include_tags.empty() || has(selection_.include_tags)) && !has(selection_.exclude_tags);
  }

  std::vector<Placement> placements_of(const language::Suite& suite, const language::Case& source) {
    const auto& choice = source.terminals;
    const bool pinned = choice.each || !choice.names.empty() || choice.model || source.model;
    if (!pinned && !needs_terminal(source.steps) && !needs_terminal(suite.setup) && !needs_terminal(suite.teardown)) {
      return {{plan_.plain_lane()}};
    }
    if (!plan_.rig && plan_.in_lab)
      throw Mistake(source.where, "this case needs a terminal, and no node offers one",
                    "--rig adds this computer's rig");
    if (!plan_.rig) {
      throw Mistake(suite.where, "this suite needs a rig, and names none",
                    "add 'rig: FILE' to it, or run with --rig FILE, or with --rig twin for the simulated one");
    }
    const auto& rig = *plan_.rig;
    for (const auto& name : choice.names) {
      if (plan_.in_lab || rig.find_terminal(name.text) != nullptr) continue;
      auto known = rig.terminal_names();
      known.insert(known.end(), {"any", "each"});
      throw Mistake(name.where, fmt::format("the rig has no terminal '{}'", name.text),
                    common::suggest(name.text, known));
    }
    std::vector<Placement> placements;
    std::vector<std::string> models;
    for (int lane = 0; const auto* terminal = plan_.terminal_of(lane); ++lane) {
      models.push_back(terminal->model->name);
      const auto named = [&](const language::Node& name) {
        return name.text == terminal->name || name.text == full_name(*terminal);
      };
      if (!choice.names.empty() && std::none_of(choice.names.begin(), choice.names.end(), named)) continue;
      if (choice.model && common::fold(choice.model->text) != common::fold(terminal->model->name)) continue;
      if (source.model) {
        auto& swapped = plan_.swapped_terminals.emplace_back(*terminal);
        swapped.model = source.model;
        terminal = &swapped;
      }
      placements.push_back({lane, terminal});
    }
    if (!placements.empty()) return placements;
    if (!choice.names.empty() && plan_.in_lab) throw Mistake(choice.where, "no such terminal is offered");
    if (!choice.model) throw Mistake(source.where, "this case needs a terminal, and the rig has none");
    throw Mistake(choice.model->where, fmt::format("no terminal has the model '{}'", choice.model->text),
                  common::suggest(choice.model->text, models));
  }

  void add_case(const language::Suite& suite, const language::Case& source) {
    known_tags_.insert(source.tags.begin(), source.tags.end());
    first_entry_ = plan_.entries;
    plan_.entries += std::max<int64_t>(std::ssize(source.examples), 1);
    if (!tags_selected(source)) return;
    if (plan_.in_lab) return add_case_if_it_fits(suite, source);
    add_runs(suite, source, placements_of(suite, source));
  }

  // What is a mistake on this rig may be none on another node's.
  void add_case_if_it_fits(const language::Suite& suite, const language::Case& source) {
    auto others = std::exchange(diagnostics_, {});
    diagnostics_.secrets() = plan_.secrets;
    const auto before = plan_.cases.size();
    bool placed = false;
    diagnostics_.attempt([&] {
      const auto placements = placements_of(suite, source);
      placed = true;
      add_runs(suite, source, placements);
    });
    try {
      std::exchange(diagnostics_, std::move(others)).throw_if_any();
    } catch (const language::InputError& mistakes) {
      plan_.cases.resize(before);
      std::erase_if(suite_variables_, [&](auto& known) { return known.first.first == &suite; });
      for (auto& planned : rows_of(suite, source)) {
        if (name_and_select(planned))
          plan_.unfit.push_back({std::move(planned), mistakes.what(), placed && source.terminals.each});
      }
    }
    for (auto i = before; i < plan_.cases.size(); ++i) {
      const auto& planned = plan_.cases[i];
      const int terminal = source.terminals.each ? selection_.part->first_terminal + planned.placements[0].lane + 1 : 0;
      plan_.case_by_id[planned.entry * LabPart::ids_per_entry + terminal] = i;
    }
  }

  std::vector<PlannedCase> rows_of(const language::Suite& suite, const language::Case& source) const {
    std::vector<PlannedCase> rows;
    for (int64_t entry = first_entry_; entry < plan_.entries; ++entry) {
      auto row = std::make_shared<language::Definitions>();
      if (!source.examples.empty()) {
        for (const auto& given : source.examples[entry - first_entry_].entries) row->emplace(given.key, given.value);
      }
      rows.push_back({.suite = &suite, .source = &source, .row = row, .entry = entry});
    }
    return rows;
  }

  void add_runs(const language::Suite& suite, const language::Case& source, const std::vector<Placement>& placements) {
    for (const auto& row : rows_of(suite, source)) {
      if (!source.terminals.each) add_run(row, placements);
      for (size_t i = 0; source.terminals.each && i < placements.size(); ++i) add_run(row, {placements[i]});
    }
  }

  void add_run(PlannedCase planned, std::vector<Placement> placements) {
    planned.placements = std::move(placements);
    if (!name_and_select(planned)) return;
    for (auto& placement : planned.placements) add_profile(planned, placement);
    plan_.cases.push_back(std::move(planned));
  }

  std::string full_name(const language::Terminal& terminal) const {
    return selection_.part ? name_in_lab(selection_.part->node, terminal.name) : terminal.name;
  }

  // Without placements, a case for each terminal gets the part of its key that they all share.
  bool name_and_select(PlannedCase& planned) {
    const size_t row = planned.entry - first_entry_;
    const auto& source = *planned.source;
    const auto* only_terminal = planned.placements.size() == 1 ? planned.placements[0].terminal : nullptr;
    auto variables = plan_.interpreter(planned.suite, &planned, only_terminal).variables();
    auto name = source.name;
    language::Diagnostics().attempt([&] { name = variables.expand(language::Node::scalar(name)).to_string(); });
    if (name == source.name && !source.examples.empty()) {
      const auto values = variables.expand(source.examples[row]).to_string();
      name += " [" + values.substr(1, values.size() - 2) + "]";
    }
    planned.name = variables.secrets().mask(name);
    const auto place = !source.terminals.each ? "any" : only_terminal != nullptr ? full_name(*only_terminal) : "";
    planned.key =
        plan_.secrets.mask(fmt::format("{} / {} / {} / {} / {}", planned.suite->where.file->path.filename().string(),
                                       planned.suite->name, source.name, row + 1, place));
    known_names_.push_back(planned.name);
    const auto& globs = selection_.case_globs;
    if (!globs.empty() && !matches_any(globs, name) && !matches_any(globs, source.name)) return false;
    if (!selection_.only_keys) return true;
    const auto found = selection_.only_keys->lower_bound(planned.key);
    return found != selection_.only_keys->end() &&
           (place.empty() ? found->starts_with(planned.key) : *found == planned.key);
  }

  void add_profile(PlannedCase& planned, Placement& place) {
    const auto* terminal = place.terminal;
    const auto& suite = *planned.suite;
    auto interpreter = plan_.interpreter(&suite, &planned, terminal, true);
    const auto [known, is_new] = suite_variables_.try_emplace({&suite, terminal});
    if (is_new) {
      auto of_suite = plan_.interpreter(&suite, nullptr, terminal, true);
      of_suite.start({{"", suite_steps_for(suite.suite_setup, terminal)}});
      auto& of_setup = suite_profiles_[known->first] = profile(of_suite, terminal);
      if (of_setup.runs_alone) plan_.setups_that_run_alone.insert(&suite);
      known->second = of_suite.variables().assigned();
      of_suite.start({{"", suite_steps_for(suite.suite_teardown, terminal)}});
      const auto of_teardown = profile(of_suite, terminal);
      of_setup.uses_gantry = of_setup.uses_gantry || of_teardown.uses_gantry;
      of_setup.simulates = of_setup.simulates || of_teardown.simulates;
      of_setup.runs_native_code = of_setup.runs_native_code || of_teardown.runs_native_code;
      of_setup.devices.insert(of_teardown.devices.begin(), of_teardown.devices.end());
      plan_.teardown_devices[{&suite, place.lane}].insert(of_teardown.devices.begin(), of_teardown.devices.end());
    }
    const auto& shared = suite_profiles_.at(known->first);
    for (const auto& [name, binding] : known->second) interpreter.variables().assign(name, binding);
    interpreter.start({{"", &suite.setup}, {"", &planned.source->steps}});
    const auto main = profile(interpreter, terminal);
    interpreter.start({{"", &suite.teardown}});
    const auto teardown = profile(interpreter, terminal);
    auto& sum = planned.profile;
    for (const auto* part : {&shared, &main, &teardown}) {
      place.devices.insert(part->devices.begin(), part->devices.end());
      sum.simulates = sum.simulates || part->simulates;
      sum.runs_native_code = sum.runs_native_code || part->runs_native_code;
    }
    sum.gantry_time += (main.gantry_time + teardown.gantry_time) / planned.placements.size();
    sum.total_time += (main.total_time + teardown.total_time) / planned.placements.size();
    sum.runs_alone = sum.runs_alone || main.runs_alone || teardown.runs_alone;
    sum.wrong_pins = std::max(sum.wrong_pins, main.wrong_pins);
    sum.suite_uses_gantry = shared.uses_gantry;
    sum.right_pin = main.right_pin;
    sum.uses_gantry = main.uses_gantry || teardown.uses_gantry;
  }

  CaseProfile profile(language::Interpreter& interpreter, const language::Terminal* terminal) {
    const auto before = diagnostics_.count();
    auto found = profile_steps(interpreter, plan_.rig ? &*plan_.rig : nullptr, terminal,
                               planner_ ? &*planner_ : nullptr, diagnostics_);
    if (diagnostics_.count() != before) diagnostics_.secrets().add_all(interpreter.variables().secrets());
    return found;
  }

  std::string nothing_selected() const {
    std::string advice;
    if (!selection_.case_globs.empty() && !known_names_.empty()) {
      advice = "; for --case, " + common::suggest(selection_.case_globs[0], known_names_);
    } else if (!selection_.include_tags.empty()) {
      advice =
          "; for --include, " + common::suggest(selection_.include_tags[0], {known_tags_.begin(), known_tags_.end()});
    }
    return common::printable(plan_.suites.empty() ? "there is no case in the given files"
                                                  : "no case is selected" + advice);
  }

  const Selection& selection_;
  RunPlan& plan_;
  language::Diagnostics diagnostics_;
  std::optional<planning::PathPlanner> planner_;
  std::map<std::pair<const language::Suite*, const language::Terminal*>, language::Bindings> suite_variables_;
  std::map<std::pair<const language::Suite*, const language::Terminal*>, CaseProfile> suite_profiles_;
  int64_t first_entry_ = 0;  // Of the case in hand.
  std::set<std::string> known_tags_;
  std::vector<std::string> known_names_;
};

}  // namespace

std::unique_ptr<const RunPlan> make_plan(const Selection& selection) {
  auto plan = std::make_unique<RunPlan>();
  PlanMaker(selection, *plan).make();
  return plan;
}

}  // namespace execution
