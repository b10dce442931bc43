#include "reports/evidence.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace reports {
namespace {

int64_t cost_of(const std::string& bytes) {
  constexpr int64_t block_bytes = 4096;
  return 2 * block_bytes * ((std::ssize(bytes) + block_bytes - 1) / block_bytes);
}

/// A picture's image, or an attachment.
struct Candidate {
  int64_t number;  // A picture's within the case, or the position of an attachment's step.
  const std::string* bytes;
  bool of_failed_step;
  const std::string* attachment_name = nullptr;
};

struct EvidenceTotals {
  int64_t passes = 0;
  int64_t pass_bytes = 0;
  int64_t failure_bytes = 0;

  int64_t& bytes(bool failure) { return failure ? failure_bytes : pass_bytes; }
};

/// Stores what was read in each picture, and returns the images and attachments.
std::vector<Candidate> store_readings(Database& database, int64_t serial, const CaseRecord& record) {
  std::vector<Candidate> candidates;
  int64_t number = 0;
  for (size_t position = 0; position < record.steps.size(); ++position) {
    const auto& step = record.steps[position];
    for (const auto& picture : step.pictures) {
      database.run("INSERT INTO pictures VALUES (?, ?, ?, ?, ?, ?)", serial, position, ++number, picture.exposed,
                   picture.text, !picture.jpeg.empty());
      if (!picture.jpeg.empty()) candidates.push_back({number, &picture.jpeg, went_wrong(step.verdict)});
    }
    for (const auto& [name, text] : step.attachments) {
      candidates.push_back({static_cast<int64_t>(position), &text, went_wrong(step.verdict), &name});
    }
  }
  return candidates;
}

/// Cuts `candidates` down to `room`, sparing those of failed steps and then the latest. Returns what the rest cost.
int64_t cut_to_fit(std::vector<Candidate>& candidates, int64_t room) {
  std::reverse(candidates.begin(), candidates.end());
  std::stable_partition(candidates.begin(), candidates.end(), [](const auto& each) { return each.of_failed_step; });
  int64_t bytes = 0;
  auto end = candidates.begin();
  for (; end != candidates.end() && bytes + cost_of(*end->bytes) <= room; ++end) bytes += cost_of(*end->bytes);
  candidates.erase(end, candidates.end());
  return bytes;
}

/// Drops whole cases' images, passes before failures and oldest first, until no more than `allowed` bytes are held.
void drop_down_to(Database& database, EvidenceTotals& totals, int64_t allowed) {
  int64_t serial = 0;
  bool failure = false;
  int64_t bytes = 0;
  while (totals.pass_bytes + totals.failure_bytes > allowed &&
         database.query("SELECT serial, failure, bytes FROM evidence WHERE bytes > 0 ORDER BY failure, serial LIMIT 1")
             .next(serial, failure, bytes)) {
    database.run("DELETE FROM images WHERE serial = ?", serial);
    database.run("DELETE FROM attachments WHERE serial = ?", serial);
    database.run("UPDATE evidence SET bytes = 0 WHERE serial = ?", serial);
    totals.bytes(failure) -= bytes;
  }
}

}  // namespace

bool pass_is_sampled(int64_t ordinal) {
  constexpr double all_up_to = 500;
  constexpr double per_doubling = 100;
  // The gaps grow smoothly, so the sample cannot fall in step with a suite that repeats.
  const auto sampled_by = [](int64_t count) { return std::floor(per_doubling * std::log2(count / all_up_to)); };
  return ordinal <= all_up_to || sampled_by(ordinal) > sampled_by(ordinal - 1);
}

int64_t disk_cost(const Picture& picture) {
  return cost_of(picture.jpeg);
}

void store_pictures(Database& database, int64_t serial, const CaseRecord& record, EvidenceLimits limits) {
  auto candidates = store_readings(database, serial, record);
  if (candidates.empty()) return;
  EvidenceTotals totals;
  database.query("SELECT * FROM evidence_totals").next(totals.passes, totals.pass_bytes, totals.failure_bytes);
  const bool failure = went_wrong(record.verdict);
  if (failure || record.attempt > 1 || pass_is_sampled(++totals.passes)) {
    // A pass never takes room from a failure.
    const auto bytes = cut_to_fit(candidates, limits.disk_bytes - (failure ? 0 : totals.failure_bytes));
    drop_down_to(database, totals, limits.disk_bytes - bytes);
    for (const auto& kept : candidates) {
      if (kept.attachment_name == nullptr) {
        database.run("INSERT INTO images VALUES (?, ?, ?)", serial, kept.number, Blob{*kept.bytes});
      } else {
        database.run("INSERT OR REPLACE INTO attachments VALUES (?, ?, ?, ?)", serial, kept.number,
                     *kept.attachment_name, *kept.bytes);
      }
    }
    database.run("INSERT INTO evidence VALUES (?, ?, ?)", serial, failure, bytes);
    totals.bytes(failure) += bytes;
  }
  database.run("UPDATE evidence_totals SET passes = ?, pass_bytes = ?, failure_bytes = ?", totals.passes,
               totals.pass_bytes, totals.failure_bytes);
}

}  // namespace reports
