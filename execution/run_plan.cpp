#include "execution/run_plan.hpp"

#include <algorithm>
#include <numeric>

#include "language/step_kind.hpp"

namespace execution {
namespace {

constexpr Seconds typical_start_and_park = 7;
constexpr double scheduling_loss = 1.06;  // Looks that come too early, and turns that nobody is ready for.

}  // namespace

language::Interpreter RunPlan::interpreter(const language::Suite* suite, const PlannedCase* planned,
                                           const language::Terminal* terminal, bool checking) const {
  auto built_in = std::make_shared<language::Definitions>();
  if (terminal != nullptr) {
    for (const auto& [name, value] :
         {std::pair{"terminal", terminal->name}, std::pair{"model", terminal->model->name},
          std::pair{"language", terminal->language()}, std::pair{"software", terminal->software}}) {
      built_in->emplace(name, language::Node::scalar(value));
    }
  }
  if (suite != nullptr) {
    for (const auto& [name, by_language] : suite->texts) {
      const auto* text = by_language.find(terminal != nullptr ? terminal->language() : "eng");
      if (text != nullptr) built_in->insert_or_assign(name, *text);
    }
  }
  std::vector<std::shared_ptr<const language::Definitions>> layers;
  if (planned != nullptr) layers.push_back(planned->row);
  layers.push_back(overrides);
  if (planned != nullptr) layers.push_back(planned->source->variables);
  if (suite != nullptr) layers.push_back(suite->variables);
  layers.push_back(built_in);
  return {language::Variables(std::move(layers), secrets), rig ? &*rig : nullptr, terminal, checking};
}

reports::CaseRecord RunPlan::blank_record(int64_t id, const language::Terminal* terminal) const {
  return blank_record(case_of(id), id, terminal);
}

reports::CaseRecord RunPlan::blank_record(const PlannedCase& planned, int64_t id,
                                          const language::Terminal* terminal) const {
  const auto& source = *planned.source;
  reports::CaseRecord record{.id = id,
                             .key = planned.key,
                             .suite = secrets.mask(planned.suite->name),
                             .name = planned.name,
                             .description = secrets.mask(source.description),
                             .source = source.where.file_and_line(),
                             .critical = source.critical};
  for (const auto& tag : source.tags) record.tags.push_back(secrets.mask(tag));
  if (terminal != nullptr) {
    record.terminal = terminal->name;
    record.model = terminal->model->name;
    record.software = terminal->software;
  }
  return record;
}

Seconds RunPlan::estimate(int64_t rounds) const {
  Seconds alone = 0;
  Seconds gantry = 0;
  Seconds longest = 0;
  Seconds longest_wait = 0;
  std::vector<Seconds> loads(lane_count());
  for (const auto& planned : cases) {
    const auto& profile = planned.profile;
    if (profile.runs_alone) {
      alone += profile.total_time;
      continue;
    }
    gantry += profile.gantry_time;
    longest = std::max(longest, profile.total_time);
    if (planned.placements[0].lane <= plain_lane())
      longest_wait = std::max(longest_wait, profile.total_time - profile.gantry_time);
    for (const auto& placement : planned.placements)
      loads[placement.lane] += profile.total_time / planned.placements.size();
  }
  const Seconds busiest_lane = *std::max_element(loads.begin(), loads.end());
  const Seconds one_after_another = std::accumulate(loads.begin(), loads.end(), 0.0);
  const Seconds shared = std::min(one_after_another, std::max(gantry * scheduling_loss, busiest_lane));
  // At the start and the end, too few cases are under way to fill each other's waits.
  const Seconds unfilled = std::min(longest_wait, rounds * (one_after_another - shared));
  return std::max(rounds * shared + unfilled, longest) + rounds * alone + (has_gantry() ? typical_start_and_park : 0);
}

// Each other terminal may take the gantry for its longest case meanwhile; the last share is for parking.
Seconds RunPlan::margin_to_finish() const {
  Seconds longest = 0;
  for (const auto& planned : cases) longest = std::max(longest, planned.profile.gantry_time);
  return longest * (plain_lane() + 1);
}

std::string name_in_lab(const std::string& node, const std::string& name) {
  return node == local_node ? name : node + "/" + name;
}

bool switches_power(const language::Steps& steps) {
  bool found = false;
  language::for_each_step(steps, [&](auto& step) { found = found || step.kind == language::find_step_kind("power"); });
  return found;
}

bool can_run_recovery_stage(const language::Steps& stage, const language::Terminal& terminal) {
  return terminal.power_channel || !switches_power(stage);
}

const language::Steps* suite_steps_for(const language::Steps& steps, const language::Terminal* terminal) {
  static const language::Steps none;
  return terminal == nullptr && language::needs_terminal(steps) ? &none : &steps;
}

}  // namespace execution
