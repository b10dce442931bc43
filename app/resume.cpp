#include "app/resume.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace app {
namespace {

using Parts = std::map<std::string, std::string>;  // What it is, in words, and its value.

constexpr const char* run_id_part = "id";

Parts fingerprint_parts(const execution::RunPlan& plan, const execution::RunLimits& limits) {
  // Masked first: a short secret could be found from the checksum of a known file by trying them all.
  const auto checksum = [&](const std::string& text) {
    const auto masked = plan.secrets.mask(text);
    boost::crc_32_type crc;
    crc.process_bytes(masked.data(), masked.size());
    return fmt::format("{:08x}", crc.checksum());
  };
  Parts parts;
  for (const auto& suite : plan.suites) {
    for (const auto& file : suite->files)
      parts["the file " + common::printable(file->path.filename().string())] += checksum(file->text);
  }
  std::string keys;
  plan.for_each_selected([&](auto& planned) { keys += planned.key + "\n"; });
  if (plan.in_lab) parts["the use of nodes"] = "yes";
  parts["the selection of cases"] = checksum(keys);
  for (const auto& [name, value] : *plan.overrides) parts["--var " + common::printable(name)] = checksum(value.text);
  if (plan.rig)
    parts["the rig"] = checksum(
        fmt::format("{} {} {}", plan.rig->name, plan.rig->simulated, common::join(plan.rig->terminal_names())));
  parts["--repeat or --for"] = limits.rounds ? std::to_string(*limits.rounds) : "endless";
  return parts;
}

void refuse_changes(const Parts& before, const Parts& now) {
  std::set<std::string> changed;
  for (const auto& [one, other] : {std::pair{&before, &now}, std::pair{&now, &before}}) {
    for (const auto& [what, value] : *one) {
      if (!other->contains(what) || other->at(what) != value) changed.insert(what);
    }
  }
  if (changed.empty()) return;
  throw language::InputError(
      fmt::format("cannot resume, because this has changed since the run began: {}. Undo that, or start a new run with "
                  "another --out",
                  common::join({changed.begin(), changed.end()}, "; ")));
}

}  // namespace

std::string fingerprint(const execution::RunPlan& plan, const execution::RunLimits& limits, const std::string& run_id) {
  auto parts = fingerprint_parts(plan, limits);
  if (!run_id.empty()) parts[run_id_part] = run_id;
  return nlohmann::json(parts).dump();
}

std::string check_unchanged(const reports::Journal& journal, const execution::RunPlan& plan,
                            const execution::RunLimits& limits) {
  auto before = nlohmann::json::parse(journal.run().fingerprint).get<Parts>();
  const auto run_id = before.extract(run_id_part);
  refuse_changes(before, fingerprint_parts(plan, limits));
  return run_id ? run_id.mapped() : "";
}

execution::StartingState resume_run(reports::Journal& journal, const execution::RunPlan& plan,
                                    const execution::RunLimits& limits) {
  check_unchanged(journal, plan, limits);
  execution::StartingState state;
  for (auto& [record, touched] : journal.open_cases()) {
    for (int lane = 0; touched && plan.terminal_of(lane) != nullptr; ++lane) {
      if (plan.terminal_of(lane)->name == record.terminal) state.lanes_to_recover.insert(lane);
    }
    if (touched && !plan.case_of(record.id).source->repeatable) {
      record.verdict = reports::Verdict::error;
      record.message =
          "the run was killed after this case had pressed, fed or sent something; its outcome is unknown, so it is not "
          "run again";
      journal.finish_case(record);
    } else {
      state.attempts[record.id] = record.attempt;
    }
  }
  journal.for_each_result([&](const reports::CaseRecord& record) {
    if (state.attempts.contains(record.id)) return;
    state.finished.insert(record.id);
    if (record.verdict == reports::Verdict::failed || record.verdict == reports::Verdict::error)
      state.unsuccessful.push_back(record.id);
  });
  return state;
}

std::set<std::string> unsuccessful_keys(const std::filesystem::path& folder) {
  std::set<std::string> keys;
  const auto journal = reports::Journal::read(folder);
  journal.for_each_result([&](const reports::CaseRecord& record) {
    if (record.verdict != reports::Verdict::passed) keys.insert(record.key);
  });
  if (keys.empty())
    throw language::InputError(fmt::format("nothing to run again: every finished case in {} passed", folder.string()));
  return keys;
}

}  // namespace app
