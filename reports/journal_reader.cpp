#include "reports/journal_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "reports/folder.hpp"

namespace reports {
namespace {

std::string image_file(int64_t id, int attempt, int64_t number) {
  return fmt::format("{}/case-{}-{}-{}.jpg", file_names::evidence, id, attempt, number);
}

// The name may have come from another machine. It must not lead out of the folder, or be taken for a page.
std::string attachment_file(int64_t id, int attempt, int64_t position, const std::string& name) {
  constexpr size_t longest_name = 100;
  auto safe = name.substr(0, longest_name);
  std::replace_if(
      safe.begin(), safe.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
  const bool is_data = safe.ends_with(".csv") || safe.ends_with(".json") || safe.ends_with(".txt");
  return fmt::format("{}/step-{}-{}-{}-{}{}", file_names::evidence, id, attempt, position, safe, is_data ? "" : ".txt");
}

}  // namespace

RunInfo JournalReader::run() const {
  RunInfo run;
  database_.query("SELECT * FROM run").next(run.rig, run.simulated, run.seed, run.started_unix_s, run.fingerprint);
  TerminalInfo terminal;
  for (auto rows = database_.query("SELECT * FROM terminals ORDER BY rowid");
       rows.next(terminal.name, terminal.model, terminal.software);) {
    run.terminals.push_back(terminal);
  }
  PlannedCase planned;
  for (auto rows = database_.query("SELECT * FROM planned_cases ORDER BY rowid");
       rows.next(planned.suite, planned.name);) {
    run.cases.push_back(planned);
  }
  return run;
}

RunStatus JournalReader::status() const {
  RunStatus status;
  // What was stored since the last status shows that the clock had come further.
  database_
      .query(R"(SELECT state, iif(state != 'running', rig_seconds, max(rig_seconds,
                  coalesce((SELECT max(started + seconds) FROM cases), 0),
                  coalesce((SELECT started + seconds FROM gantry_spans ORDER BY rowid DESC LIMIT 1), 0)))
                FROM status)")
      .next(status.state, status.rig_seconds);
  std::string name;
  int64_t value = 0;
  for (auto rows = database_.query("SELECT * FROM twin_counters"); rows.next(name, value);) status.twin[name] = value;
  return status;
}

void JournalReader::for_each_case(Order order, const Visitor<StoredCase>& visit) const {
  auto serials =
      order == Order::by_id ? database_.query("SELECT serial FROM cases ORDER BY id, attempt") : database_.query(R"(
    WITH suites AS (SELECT suite, min(id) AS first FROM cases GROUP BY suite)
    SELECT serial FROM cases JOIN suites USING (suite) ORDER BY first, suite, id, attempt)");
  for (StoredCase stored; serials.next(stored.serial);) {
    load_details(stored);
    visit(stored);
  }
}

void JournalReader::load_details(StoredCase& stored) const {
  std::optional<Verdict> verdict;
  database_
      .query(R"(SELECT id, attempt, key, suite, name, description, source, terminal, model, software, node, critical,
                  touched, verdict, message, started, seconds,
                  EXISTS (SELECT 1 FROM cases later
                          WHERE later.id = cases.id AND later.attempt > cases.attempt AND later.verdict NOT NULL)
                FROM cases WHERE serial = ?)",
             stored.serial)
      .next(stored.id, stored.attempt, stored.key, stored.suite, stored.name, stored.description, stored.source,
            stored.terminal, stored.model, stored.software, stored.node, stored.critical, stored.touched, verdict,
            stored.message, stored.started, stored.seconds, stored.superseded);
  stored.finished = verdict.has_value();
  stored.verdict = verdict.value_or(Verdict::skipped);
  stored.tags.clear();
  stored.measurements.clear();
  std::string text;
  for (auto rows = database_.query("SELECT tag FROM tags WHERE serial = ? ORDER BY position", stored.serial);
       rows.next(text);) {
    stored.tags.push_back(text);
  }
  double value = 0;
  for (auto rows = database_.query("SELECT name, value FROM measurements WHERE serial = ?", stored.serial);
       rows.next(text, value);) {
    stored.measurements[text] = value;
  }
}

void JournalReader::for_each_step(const StoredCase& owner, const Visitor<StoredStep>& visit) const {
  auto rows = database_.query(R"(SELECT position, depth, nested, role, name, arguments, source, started, seconds,
                                   verdict, message, response, watched, pictures
                                 FROM steps WHERE serial = ? ORDER BY position)",
                              owner.serial);
  StoredStep step;
  int64_t pictures = 0;
  while (rows.next(step.position, step.depth, step.nested, step.role, step.name, step.arguments, step.source,
                   step.started, step.seconds, step.verdict, step.message, step.response, step.watched, pictures)) {
    step.frames.clear();
    if (pictures > 0) load_frames(owner, step);
    visit(step);
  }
}

void JournalReader::load_frames(const StoredCase& owner, StoredStep& step) const {
  auto rows = database_.query(R"(
    SELECT number, exposed, text, CASE
      WHEN NOT has_image THEN 'none'
      WHEN EXISTS (SELECT 1 FROM images WHERE images.serial = ?1 AND images.number = pictures.number) THEN 'kept'
      WHEN EXISTS (SELECT 1 FROM evidence WHERE evidence.serial = ?1) THEN 'over_limit'
      ELSE 'not_sampled' END
    FROM pictures WHERE serial = ?1 AND position = ?2 ORDER BY number)",
                              owner.serial, step.position);
  int64_t number = 0;
  for (StoredPicture frame; rows.next(number, frame.exposed, frame.text, frame.image);) {
    frame.file = frame.image == StoredPicture::Image::kept ? image_file(owner.id, owner.attempt, number) : "";
    step.frames.push_back(frame);
  }
}

std::vector<StoredAttachment> JournalReader::attachments(const StoredCase& owner) const {
  std::vector<StoredAttachment> all;
  auto rows = database_.query("SELECT position, name FROM attachments WHERE serial = ? ORDER BY 1, 2", owner.serial);
  for (StoredAttachment each; rows.next(each.position, each.name); all.push_back(each)) {
    each.file = attachment_file(owner.id, owner.attempt, each.position, each.name);
  }
  return all;
}

std::string JournalReader::text_of(const StoredCase& owner, const StoredAttachment& attachment) const {
  std::string text;
  database_
      .query("SELECT text FROM attachments WHERE serial = ? AND position = ? AND name = ?", owner.serial,
             attachment.position, attachment.name)
      .next(text);
  return text;
}

void JournalReader::for_each_span(const Visitor<GantrySpan>& visit) const {
  auto rows = database_.query("SELECT * FROM gantry_spans ORDER BY rowid");
  for (GantrySpan span; rows.next(span.terminal, span.activity, span.started, span.seconds);) visit(span);
}

void JournalReader::for_each_event(const Visitor<RigEvent>& visit) const {
  auto rows = database_.query("SELECT * FROM rig_events ORDER BY rowid");
  for (RigEvent event; rows.next(event.time, event.kind, event.device, event.message);) visit(event);
}

void JournalReader::for_each_evidence(
    const std::function<void(const std::string&, size_t, const std::function<std::string()>&)>& visit) const {
  int64_t row = 0;
  int64_t id = 0;
  int attempt = 0;
  int64_t number = 0;
  size_t bytes = 0;
  const auto load = [&] {
    std::string jpeg;
    database_.query("SELECT jpeg FROM images WHERE rowid = ?", row).next(jpeg);
    return jpeg;
  };
  auto rows =
      database_.query("SELECT images.rowid, id, attempt, number, length(jpeg) FROM images JOIN cases USING (serial)");
  while (rows.next(row, id, attempt, number, bytes)) visit(image_file(id, attempt, number), bytes, load);

  StoredCase owner;
  StoredAttachment attachment;
  auto texts = database_.query(R"(SELECT serial, id, attempt, position, attachments.name, length(CAST(text AS BLOB))
                                  FROM attachments JOIN cases USING (serial))");
  while (texts.next(owner.serial, id, attempt, attachment.position, attachment.name, bytes)) {
    visit(attachment_file(id, attempt, attachment.position, attachment.name), bytes,
          [&] { return text_of(owner, attachment); });
  }
}

}  // namespace reports
