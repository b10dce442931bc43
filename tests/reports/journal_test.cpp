#include "reports/journal.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <catch2/catch.hpp>
#include <cmath>
#include <csignal>
#include <random>
#include <thread>

#include "reports/journal_format.hpp"
#include "tests/reports/fixtures.hpp"
#include "tests/reports/sample_run.hpp"
#include "tests/support/files.hpp"

using namespace fixtures;
using Catch::Contains;

TEST_CASE("a journal gives back what it was given") {
  const support::ScratchFolder folder;
  auto record = purchase(7, Verdict::failed);
  record.message = std::string("'); DROP TABLE cases; --\0\xff", 26);
  record.critical = false;
  record.measurements["undefined"] = std::nan("");
  {
    auto journal = Journal::create(folder / "new/deep", two_terminals());
    journal.begin_case(record);
    journal.note_status({State::running, 500, {{"charges", 3}}});
    journal.finish_case(record);
  }
  CHECK(names_in(folder / "new/deep") == std::vector<std::string>{"journal.sqlite"});
  const auto journal = Journal::read(folder / "new/deep");
  CHECK(journal.run().seed == UINT64_MAX);
  CHECK_FALSE(journal.run().started_unix_s);
  CHECK(journal.run().fingerprint == "plan");
  CHECK(journal.run().terminals.at(1).software == "2.0");
  CHECK(journal.run().cases.at(1).name == "Refund");
  CHECK(journal.status().rig_seconds == 500);
  CHECK(journal.status().twin.at("charges") == 3);
  CHECK(journal.open_cases().empty());
  const auto stored = results(journal).at(0);
  CHECK(stored.id == 7);
  CHECK(stored.verdict == Verdict::failed);
  CHECK(stored.message == record.message);
  CHECK(stored.tags == record.tags);
  CHECK_FALSE(stored.critical);
  CHECK(stored.measurements.at("overshoot") == 1.5);
  CHECK(std::isnan(stored.measurements.at("undefined")));
}

TEST_CASE("results come by id, each as its last finished attempt") {
  const support::ScratchFolder folder;
  auto journal = Journal::create(folder.path(), two_terminals());
  for (const auto& record :
       {purchase(2, Verdict::failed), purchase(1, Verdict::failed), purchase(2, Verdict::passed, 2)}) {
    journal.finish_case(record);
  }
  journal.begin_case(purchase(1, Verdict::passed, 2));
  const auto stored = results(journal);
  REQUIRE(stored.size() == 2);
  CHECK((stored[0].id == 1 && stored[0].verdict == Verdict::failed));
  CHECK((stored[1].id == 2 && stored[1].attempt == 2));
  CHECK(journal.open_cases().at(0).record.attempt == 2);
}

TEST_CASE("a result is never replaced, and only an open case can be touched") {
  const support::ScratchFolder folder;
  auto journal = Journal::create(folder.path(), two_terminals());
  journal.finish_case(purchase(1, Verdict::failed));
  CHECK_THROWS_WITH(journal.finish_case(purchase(1)), Contains("already has a result"));
  CHECK_THROWS_WITH(journal.begin_case(purchase(1)), Contains("already has a result"));
  CHECK_THROWS_WITH(journal.touch_case(1), Contains("not open"));
  CHECK_THROWS(journal.finish_cases(std::vector{purchase(2), purchase(1)}));
  REQUIRE(results(journal).size() == 1);
  CHECK(results(journal)[0].verdict == Verdict::failed);
}

TEST_CASE("a resume learns which open cases were touched, and may begin them again") {
  const support::ScratchFolder folder;
  CHECK(wait_for_child(start_child([&] {
          auto journal = Journal::create(folder.path(), two_terminals());
          journal.begin_case(purchase(1));
          journal.begin_case(purchase(2));
          journal.touch_case(2);
          return raise(SIGKILL);
        })) == -1);
  auto journal = Journal::resume(folder.path());
  const auto open = journal.open_cases();
  REQUIRE(open.size() == 2);
  CHECK_FALSE(open[0].touched);
  CHECK(open[1].touched);
  CHECK(open[1].record.terminal == "left");
  CHECK(journal.status().rig_seconds == 20);
  journal.begin_case(purchase(1));
  journal.begin_case(purchase(2));
  journal.finish_case(purchase(1));
  REQUIRE(journal.open_cases().size() == 1);
  CHECK(journal.open_cases()[0].touched);
}

TEST_CASE("a folder has one writer, any readers, and is never overwritten") {
  const support::ScratchFolder folder;
  {
    auto journal = Journal::create(folder / "run", two_terminals());
    journal.finish_case(purchase(1));
    journal.begin_case(purchase(2));
    CHECK_THROWS_WITH(Journal::resume(folder / "run"), Contains("still writing"));
    CHECK(results(Journal::read(folder / "run")).size() == 1);
    CHECK_THROWS_AS(Journal::read(folder / "run").finish_case(purchase(3)), reports::JournalError);
  }
  CHECK_THROWS_WITH(Journal::create(folder / "run", {}), Contains("already holds results"));
  folder.write("other/output.xml", "another tool's");
  CHECK_THROWS_WITH(Journal::create(folder / "other", {}), Contains("already holds results (output.xml)"));
  CHECK_THROWS_WITH(Journal::create(folder / "other/output.xml/x", {}), Contains("cannot make the folder"));
}

TEST_CASE("a missing, foreign or newer journal is refused with the reason") {
  const support::ScratchFolder folder;
  CHECK_THROWS_WITH(Journal::resume(folder / "none"), Contains("has no journal.sqlite"));
  CHECK_THROWS_WITH(reports::write_reports(folder.path()), Contains("has no journal.sqlite"));
  folder.write("text/journal.sqlite", std::string(5000, 'x'));
  CHECK_THROWS_WITH(Journal::read(folder / "text"), Contains("not a database"));
  run_sql(folder.write("foreign/journal.sqlite", ""), "CREATE TABLE t(x)");
  CHECK_THROWS_WITH(Journal::resume(folder / "foreign"), Contains("not a journal"));
  Journal::create(folder / "newer", {});
  run_sql(folder / "newer/journal.sqlite", "PRAGMA user_version = 99");
  CHECK_THROWS_WITH(Journal::resume(folder / "newer"), Contains("format 99") && Contains("newer orchestrator"));
  CHECK_THROWS_WITH(reports::write_reports(folder / "newer"), Contains("format 99"));
}

TEST_CASE("a journal of version 1 is reported and resumed") {
  const support::ScratchFolder folder;
  const auto file = folder.write("journal.sqlite", "");
  run_sql(file, reports::journal_format.schema);
  run_sql(file, R"(PRAGMA application_id = 0x4F52434A; PRAGMA user_version = 1;
    INSERT INTO run VALUES ('Old rig', 0, NULL, NULL, '{}');
    INSERT INTO cases VALUES (1, 0, 1, 'k', 'Suite', 'Old', '', 'a.yaml:3', '', '', '', 'local', 1, 0, 'failed', 'why', 0, 2);
    INSERT INTO steps VALUES (1, 0, 0, 0, 'step', 'assert', 'a', 'a.yaml:4', 0, 2, 'failed', 'why', NULL, 0, 0))");
  if (GENERATE(false, true)) {
    reports::write_reports(folder.path());
    CHECK(summary(folder.path())["cases"][0]["message"] == "why");
  }
  auto added = purchase(1);
  added.steps[0].attachments = {{"points.csv", "a,b\n"}};
  Journal::resume(folder.path()).finish_case(added);
  reports::write_reports(folder.path());
  CHECK(summary(folder.path())["cases"].size() == 2);
  CHECK(support::file_text(folder / "evidence/step-1-1-0-points.csv") == "a,b\n");
}

TEST_CASE("attachments become files inside evidence/ that are never pages, within the limit on evidence") {
  const support::ScratchFolder folder;
  auto record = purchase(0);
  record.steps[0].attachments = {{"../../x.html", "<b>ä</b>"}};
  report_on(folder / "kept", {record});
  CHECK(support::file_text(folder / "kept/evidence/step-0-1-0-.._.._x.html.txt") == "<b>ä</b>");
  report_on(folder / "full", {record}, State::finished, {.disk_bytes = 100});
  CHECK(names_in(folder / "full/evidence").empty());
}

TEST_CASE("a step's progress lasts until its case has a result") {
  const support::ScratchFolder folder;
  {
    auto journal = Journal::create(folder.path(), {});
    journal.add_progress(3, "search", std::string("a\0", 2));
    journal.add_progress(3, "other", "x");
    journal.add_progress(3, "search", "b");
    journal.sync();
  }
  auto journal = Journal::resume(folder.path());
  CHECK(journal.progress(3, "search") == std::string("a\0b", 3));
  CHECK(journal.progress(4, "search").empty());
  journal.finish_case(purchase(3));
  CHECK(journal.progress(3, "search").empty());
}

TEST_CASE("the same calls give the same files") {
  const support::ScratchFolder folder;
  for (const auto* name : {"one", "another"}) {
    samples::write_journal(folder / name, {.trouble_share = 0.3});
    reports::write_reports(folder / name);
  }
  for (const auto* file : {"journal.sqlite", "summary.json", "junit.xml", "output.xml", "report.html", "log.html"}) {
    INFO(file);
    CHECK((support::file_text(folder / "one" / file) == support::file_text(folder / "another" / file)));
  }
}

TEST_CASE("kills at random moments lose no finished case and leave none in part") {
  const support::ScratchFolder folder;
  void* shared = mmap(nullptr, sizeof(int64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  auto& acknowledged = *new (shared) std::atomic<int64_t>(0);
  const auto write_for_ever = [&]() -> int {
    auto journal =
        exists(folder / "journal.sqlite") ? Journal::resume(folder.path()) : Journal::create(folder.path(), {});
    for (auto id = std::ssize(results(journal));; ++id) {
      journal.begin_case(purchase(id));
      journal.touch_case(id);
      journal.finish_case(purchase(id));
      acknowledged = id + 1;
    }
  };
  std::mt19937 random(1);
  for (int round = 0; round < 30; ++round) {
    const auto before = acknowledged.load();
    const int child = start_child(write_for_ever);
    // Two kills in three wait for a result, so that a slow machine tests more than the opening.
    for (int waits = 0; round % 3 != 0 && acknowledged == before && waits < 20'000; ++waits) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 15'000));
    kill(child, SIGKILL);
    REQUIRE(wait_for_child(child) == -1);
    if (!exists(folder / "journal.sqlite")) continue;
    reports::write_reports(folder.path());
    const auto cases = summary(folder.path())["cases"];
    CHECK(std::ssize(cases) >= acknowledged);
    CHECK((cases.empty() || cases.back()["id"] == cases.size() - 1));
    CHECK(page_data(folder / "log.html")["steps"]["size"] == 3 * cases.size());
  }
  CHECK(acknowledged >= 20);
  munmap(shared, sizeof(int64_t));
}

TEST_CASE("a disk that takes no more gives an error and leaves the journal whole") {
  const support::ScratchFolder folder;
  const int stored = wait_for_child(start_child([&] {
    auto journal = Journal::create(folder.path(), two_terminals());
    signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{600'000, 600'000};
    setrlimit(RLIMIT_FSIZE, &limit);
    for (int id = 0;; ++id) {
      try {
        journal.finish_case(purchase(id));
      } catch (const reports::JournalError& error) {
        return Contains("free space").match(error.what()) && std::ssize(results(journal)) == id ? id : 0;
      }
    }
  }));
  REQUIRE(stored > 0);
  reports::write_reports(folder.path());
  CHECK(std::ssize(summary(folder.path())["cases"]) == stored);
  CHECK_NOTHROW(Journal::resume(folder.path()).finish_case(purchase(stored)));
}

TEST_CASE("a report that cannot be written whole leaves the earlier one") {
  const support::ScratchFolder folder;
  report_on(folder.path(), {purchase(0)});
  const auto names = names_in(folder.path());
  const auto page = support::file_text(folder / "report.html");
  CHECK(wait_for_child(start_child([&] {
          signal(SIGXFSZ, SIG_IGN);
          const rlimit limit{10'000, 10'000};
          setrlimit(RLIMIT_FSIZE, &limit);
          try {
            reports::write_reports(folder.path());
          } catch (const reports::JournalError& error) {
            return Contains("cannot write").match(error.what()) ? 0 : 1;
          }
          return 2;
        })) == 0);
  CHECK(names_in(folder.path()) == names);
  CHECK((support::file_text(folder / "report.html") == page));
}
