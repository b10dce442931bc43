#include <map>
#include <set>

#include "reports/markup.hpp"
#include "reports/page.hpp"
#include "reports/sections.hpp"

namespace reports {
namespace {

constexpr size_t most_studies = 40;

struct StoredStudy {
  StoredCase owner;
  StoredAttachment attachment;
};

/// The page draws the attachment as it is, so anything but a study of a version that it knows is left out.
Json study_card(const ReportSource& source, const StoredStudy& stored) {
  constexpr int deepest = 8;
  const auto shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth <= deepest; };
  auto study = Json::parse(source.journal.text_of(stored.owner, stored.attachment), shallow, false);
  if (!study.is_object() || study["version"] != 1) return nullptr;
  Json card = {{"case", page_case(source.overview, stored.owner)}, {"study", std::move(study)}};
  source.journal.for_each_step(stored.owner, [&](const StoredStep& step) {
    if (step.position != stored.attachment.position) return;
    card["step"] = {{"name", shown(step.name)}, {"source", shown(step.source)}, {"message", shown(step.message)}};
  });
  for (const auto& other : source.journal.attachments(stored.owner)) {
    if (other.position == stored.attachment.position && other.name.ends_with(".csv"))
      card["files"][shown(other.name)] = other.file;
  }
  return card;
}

}  // namespace

Json study_section(const ReportSource& source) {
  // A case that is repeated stands once for its passes and once for its failures.
  std::map<std::tuple<bool, int64_t, int64_t>, StoredStudy> studies;
  std::set<std::pair<bool, std::string>> seen;
  size_t count = 0;
  source.journal.for_each_case(JournalReader::Order::by_id, [&](const StoredCase& stored) {
    const bool passed = stored.verdict == Verdict::passed;
    if (!stored.counts() || stored.measurements.empty() || seen.contains({passed, stored.key})) return;
    for (auto& attachment : source.journal.attachments(stored)) {
      if (attachment.name != "study.json") continue;
      seen.emplace(passed, stored.key);
      ++count;
      // In a case that failed, the last step is the one that matters.
      const auto place = passed ? attachment.position : -attachment.position;
      studies[{passed, stored.id, place}] = {stored, std::move(attachment)};
      if (studies.size() > most_studies) studies.erase(std::prev(studies.end()));
    }
  });
  auto cards = Json::array();
  for (const auto& entry : studies) {
    if (auto card = study_card(source, entry.second); !card.is_null()) cards.push_back(std::move(card));
  }
  return {{"cards", cards}, {"left_out", count - cards.size()}};
}

}  // namespace reports
