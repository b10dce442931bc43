#include "dashboard/suite_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "execution/run_plan.hpp"

namespace dashboard {

SuiteFile::SuiteFile(std::filesystem::path file, std::string rig) : file_(std::move(file)), rig_(std::move(rig)) {
  std::string name = std::filesystem::temp_directory_path() / "orchestrator-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  scratch_ = name;
}

SuiteFile::~SuiteFile() {
  std::error_code ignored;
  remove_all(scratch_, ignored);
}

void SuiteFile::check_writable() const {
  auto folder = absolute(file_).parent_path();
  while (!exists(folder)) folder = folder.parent_path();
  if (is_directory(file_) || !is_directory(folder) || access(folder.c_str(), W_OK) != 0)
    throw language::InputError("cannot write " + file_.string() + "; name a file in a folder that can be written");
}

language::Steps SuiteFile::read_back(const WrittenStep& step) const {
  const auto file = scratch_ / "step.yaml";
  step.write_images(scratch_);
  commissioning::write_file(file, "- " + step.yaml() + "\n");
  language::Diagnostics diagnostics;
  language::Steps steps;
  diagnostics.attempt([&] { steps = language::parse_steps(language::load_yaml(file, diagnostics), {}, diagnostics); });
  diagnostics.throw_if_any();
  return steps;
}

std::filesystem::path SuiteFile::write_trial(const Recording& recording, const Node& terminals) const {
  auto file = scratch_ / "trial" / "recording.yaml";
  write(file, recording, "Recording", terminals);
  return file;
}

Node SuiteFile::widest_choice(const Recording& recording, const std::string& terminal) const {
  auto itself = commissioning::list_of({Node::scalar(terminal)});
  const auto plan = execution::make_plan({.paths = {write_trial(recording, itself)}});
  const auto& recorded = *plan->rig->find_terminal(terminal);
  for (const auto& choice :
       {Node::scalar("each"), commissioning::map_of({{"model", Node::scalar(recorded.model->name)}})}) {
    try {
      const auto wider = execution::make_plan({.paths = {write_trial(recording, choice)}});
      const auto same_language = [&](auto& place) { return place.terminal->language() == recorded.language(); };
      if (std::ranges::all_of(wider->cases,
                              [&](auto& planned) { return std::ranges::all_of(planned.placements, same_language); }))
        return choice;
    } catch (const language::InputError&) {
      continue;  // One of those terminals lacks a key, a feeder or a touch screen.
    }
  }
  return itself;
}

void SuiteFile::save(const Recording& recording, const std::string& name, const std::string& terminal) const {
  write(file_, recording, name, widest_choice(recording, terminal));
}

void SuiteFile::write(const std::filesystem::path& file, const Recording& recording, const std::string& name,
                      const Node& terminals) const {
  const auto folder = absolute(file).parent_path();
  const bool names_file = rig_ != "twin";
  const auto rig = names_file ? std::filesystem::relative(rig_, folder).string() : rig_;
  for (const auto& step : recording.steps()) step.write_images(folder);
  commissioning::write_file(file, recording.to_suite({name, rig, terminals}));
}

}  // namespace dashboard
