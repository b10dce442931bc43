#pragma once

#include <array>

#include "reports/database.hpp"

namespace reports {

inline constexpr std::array journal_upgrades = {
    // To version 2.
    R"(
-- Kept and dropped with a case's images.
CREATE TABLE attachments(serial INTEGER, position INTEGER, name TEXT, text TEXT, PRIMARY KEY (serial, position, name));
-- What the long steps of open cases have done so far.
CREATE TABLE progress(id INTEGER, key TEXT, bytes BLOB);
CREATE INDEX progress_of_case ON progress(id, key);
)"};

/// The schema of version 1 never changes. Add an upgrade with any change to the tables or to the words in names.hpp.
inline constexpr FileFormat journal_format{.noun = "journal",
                                           .application_id = 0x4F52434A,  // ORCJ
                                           .version = 1 + journal_upgrades.size(),
                                           .schema = R"(
CREATE TABLE run(rig TEXT, simulated INTEGER, seed INTEGER, started_unix_s INTEGER, fingerprint TEXT);
CREATE TABLE terminals(name TEXT, model TEXT, software TEXT);
CREATE TABLE planned_cases(suite TEXT, name TEXT);
CREATE TABLE status(state TEXT, rig_seconds REAL);
INSERT INTO status VALUES ('running', 0);
CREATE TABLE twin_counters(name TEXT PRIMARY KEY, value INTEGER) WITHOUT ROWID;

-- A row for each attempt. The verdict is NULL until it has finished.
CREATE TABLE cases(serial INTEGER PRIMARY KEY, id INTEGER, attempt INTEGER, key TEXT, suite TEXT, name TEXT,
  description TEXT, source TEXT, terminal TEXT, model TEXT, software TEXT, node TEXT, critical INTEGER,
  touched INTEGER, verdict TEXT, message TEXT, started REAL, seconds REAL, UNIQUE (id, attempt));
CREATE TABLE tags(serial INTEGER, position INTEGER, tag TEXT, PRIMARY KEY (serial, position)) WITHOUT ROWID;
CREATE TABLE measurements(serial INTEGER, name TEXT, value REAL, PRIMARY KEY (serial, name)) WITHOUT ROWID;
-- The `nested` steps that follow a step lie inside it.
CREATE TABLE steps(serial INTEGER, position INTEGER, depth INTEGER, nested INTEGER, role TEXT, name TEXT,
  arguments TEXT, source TEXT, started REAL, seconds REAL, verdict TEXT, message TEXT, response REAL, watched REAL,
  pictures INTEGER, PRIMARY KEY (serial, position)) WITHOUT ROWID;

-- What was read in a picture is always kept; its JPEG only as `evidence` allows.
CREATE TABLE pictures(serial INTEGER, position INTEGER, number INTEGER, exposed REAL, text TEXT, has_image INTEGER,
  PRIMARY KEY (serial, position, number)) WITHOUT ROWID;
CREATE TABLE images(serial INTEGER, number INTEGER, jpeg BLOB, PRIMARY KEY (serial, number));
-- A row for each case whose pictures were wanted. `bytes` falls to 0 when the disk limit takes them.
CREATE TABLE evidence(serial INTEGER PRIMARY KEY, failure INTEGER, bytes INTEGER);
CREATE INDEX evidence_held ON evidence(failure, serial) WHERE bytes > 0;
CREATE TABLE evidence_totals(passes INTEGER, pass_bytes INTEGER, failure_bytes INTEGER);
INSERT INTO evidence_totals VALUES (0, 0, 0);

CREATE TABLE gantry_spans(terminal TEXT, activity TEXT, started REAL, seconds REAL);
CREATE TABLE rig_events(time REAL, kind TEXT, device TEXT, message TEXT);
)",
                                           .upgrades = journal_upgrades};

/// The journal file of an output folder. Refuses a folder that has none.
std::filesystem::path existing_journal(const std::filesystem::path& folder);

}  // namespace reports
