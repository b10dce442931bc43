#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reports/database.hpp"
#include "reports/records.hpp"

namespace reports {

/// One attempt at a case, without its steps.
struct StoredCase : CaseRecord {
  int64_t serial = 0;  // Names it within the journal.
  bool finished = false;
  bool touched = false;
  bool superseded = false;  // A later attempt has finished.

  bool counts() const { return finished && !superseded; }
  bool cut_off() const { return !finished && !superseded; }
  bool flaky() const { return counts() && verdict == Verdict::passed && attempt > 1; }
  bool tolerated() const { return finished && verdict == Verdict::failed && !critical; }
};

struct StoredPicture {
  enum class Image { kept, none, not_sampled, over_limit };

  Seconds exposed = 0;
  std::string text;
  Image image = Image::none;
  std::string file;  // Relative to the output folder, if kept.
};

constexpr auto names_of(StoredPicture::Image /*tag*/) {
  return std::to_array<std::string_view>({"kept", "none", "not_sampled", "over_limit"});
}

/// An attachment that was kept.
struct StoredAttachment {
  int64_t position = 0;  // Its step's.
  std::string name;
  std::string file;  // Relative to the output folder.
};

/// A step, with `frames` in place of its pictures.
struct StoredStep : StepRecord {
  int64_t position = 0;
  int64_t nested = 0;  // How many of the following steps lie inside it.
  std::vector<StoredPicture> frames;
};

/// Streams a journal's content, a row at a time.
class JournalReader {
 public:
  enum class Order { by_id, by_suite };  // Suites in the order of their first cases, then by id.
  template <typename T>
  using Visitor = std::function<void(const T&)>;

  explicit JournalReader(const Database& database) : database_(database) {}

  RunInfo run() const;
  RunStatus status() const;
  /// Every attempt, finished or not. Those of one case come together, in order.
  void for_each_case(Order order, const Visitor<StoredCase>& visit) const;
  void for_each_step(const StoredCase& owner, const Visitor<StoredStep>& visit) const;
  std::vector<StoredAttachment> attachments(const StoredCase& owner) const;
  std::string text_of(const StoredCase& owner, const StoredAttachment& attachment) const;
  void for_each_span(const Visitor<GantrySpan>& visit) const;
  void for_each_event(const Visitor<RigEvent>& visit) const;
  /// Each kept image's or attachment's file, relative to the output folder, its size, and a way to load it.
  void for_each_evidence(
      const std::function<void(const std::string& file, size_t bytes, const std::function<std::string()>&)>&) const;

 private:
  void load_details(StoredCase& stored) const;
  void load_frames(const StoredCase& owner, StoredStep& step) const;

  const Database& database_;
};

}  // namespace reports
