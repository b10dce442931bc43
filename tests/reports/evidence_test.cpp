#include "reports/evidence.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "tests/reports/fixtures.hpp"
#include "tests/support/files.hpp"

using namespace fixtures;

namespace {

using Names = std::vector<std::string>;

reports::EvidenceLimits room_for(int pictures) {
  return {pictures * reports::disk_cost({.jpeg = "small"})};
}

std::string fate_of_picture(const nlohmann::json& log, int id) {
  return log["steps"]["first_rows"][3 * id + 2]["frames"][0]["image"];
}

}  // namespace

TEST_CASE("a long run keeps its first passes' pictures, a sample of the later ones, and every failure's") {
  const support::ScratchFolder folder;
  std::vector<CaseRecord> records;
  records.reserve(800);
  for (int id = 0; id < 800; ++id) records.push_back(purchase(id, id < 790 ? Verdict::passed : Verdict::error));
  report_on(folder.path(), records);
  const auto log = page_data(folder / "log.html");
  const auto kept = [&](int first, int end) {
    int count = 0;
    for (int id = first; id < end; ++id) count += fate_of_picture(log, id) == "kept";
    return count;
  };
  CHECK(kept(0, 500) == 500);
  CHECK(kept(500, 790) == 65);
  CHECK(kept(790, 800) == 10);
  CHECK(fate_of_picture(log, 500) == "not_sampled");
  CHECK(names_in(folder / "evidence").size() == 575);
}

TEST_CASE("the sample of passes thins out, and favours no case of a repeating suite") {
  std::map<int, int> by_place;
  int sampled = 0;
  for (int ordinal = 501; ordinal <= 128'000; ++ordinal) {
    sampled += reports::pass_is_sampled(ordinal);
    by_place[ordinal % 8] += reports::pass_is_sampled(ordinal);
  }
  CHECK(sampled == 800);
  for (const auto& place : by_place) CHECK(place.second > 70);
}

TEST_CASE("the disk limit takes passes' pictures first and then the oldest failures', across a resume") {
  const support::ScratchFolder folder;
  report_on(folder.path(), {purchase(0, Verdict::failed), purchase(1), purchase(2)}, State::interrupted, room_for(3));
  auto journal = Journal::resume(folder.path(), room_for(3));
  const auto after = [&](const CaseRecord& record) {
    journal.finish_case(record);
    reports::write_reports(folder.path());
    return names_in(folder / "evidence");
  };
  CHECK(after(purchase(3, Verdict::error)) == Names{"case-0-1-1.jpg", "case-2-1-1.jpg", "case-3-1-1.jpg"});
  CHECK(after(purchase(4, Verdict::failed)) == Names{"case-0-1-1.jpg", "case-3-1-1.jpg", "case-4-1-1.jpg"});
  CHECK(after(purchase(5)) == Names{"case-0-1-1.jpg", "case-3-1-1.jpg", "case-4-1-1.jpg"});
  CHECK(after(purchase(6, Verdict::failed)) == Names{"case-3-1-1.jpg", "case-4-1-1.jpg", "case-6-1-1.jpg"});
  const auto log = page_data(folder / "log.html");
  CHECK(fate_of_picture(log, 0) == "over_limit");
  CHECK(log["steps"]["first_rows"][2]["frames"][0]["text"] == "On the screen");
}

TEST_CASE("a case larger than the limit keeps the picture that decided it") {
  const support::ScratchFolder folder;
  auto record = purchase(0, Verdict::failed);
  record.steps[2].pictures = {{.jpeg = "earlier"}, {.jpeg = "deciding"}};
  record.steps.push_back({.name = "teardown", .pictures = {{.jpeg = "later"}}});
  report_on(folder.path(), {record}, State::finished, room_for(1));
  REQUIRE(names_in(folder / "evidence") == Names{"case-0-1-2.jpg"});
  CHECK(support::file_text(folder / "evidence/case-0-1-2.jpg") == "deciding");
}

TEST_CASE("pictures come back from the journal alone, and others' files are left") {
  const support::ScratchFolder folder;
  report_on(folder.path(), {purchase(0), purchase(1)});
  std::filesystem::remove(folder / "evidence/case-0-1-1.jpg");
  folder.write("evidence/case-1-1-1.jpg", "");
  folder.write("evidence/photo.jpg", "mine");
  reports::write_reports(folder.path());
  CHECK(support::file_text(folder / "evidence/case-0-1-1.jpg") == "jpeg 0");
  CHECK(support::file_text(folder / "evidence/case-1-1-1.jpg") == "jpeg 1");
  CHECK(support::file_text(folder / "evidence/photo.jpg") == "mine");
}

TEST_CASE("the journal and evidence/ together stay near the limit whatever comes") {
  const support::ScratchFolder folder;
  constexpr int64_t limit = 4'000'000;
  constexpr int64_t for_all_else = 300'000;
  std::mt19937 random(2);
  std::vector<CaseRecord> records;
  for (int id = 0; id < 200; ++id) {
    records.push_back(purchase(id, static_cast<Verdict>(random() % 4)));
    records.back().steps[2].pictures.assign(1 + random() % 3, {.jpeg = std::string(1 + random() % 90'000, 'j')});
  }
  report_on(folder.path(), records, State::finished, {limit});
  auto bytes = file_size(folder / "journal.sqlite");
  for (const auto& name : names_in(folder / "evidence")) bytes += file_size(folder / "evidence" / name);
  CHECK(bytes < limit + for_all_else);
  CHECK(bytes > limit * 0.8);
}
