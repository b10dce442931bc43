#include <catch2/catch.hpp>
#include <cstdlib>
#include <sstream>

#include "tests/support/files.hpp"
#include "tests/twin/grbl_host.hpp"

namespace twin_tests {
namespace {

std::string unescape(const std::string& text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\') {
      bytes += text[at];
    } else if (text[++at] == 'x') {
      bytes += static_cast<char>(std::stoi(text.substr(at + 1, 2), nullptr, 16));
      at += 2;
    } else {
      bytes += text[at] == 'r' ? '\r' : '\n';
    }
  }
  return bytes;
}

/// A status report, split into its coordinates and the rest. GRBL's speed is that of steps not yet taken, so it goes.
struct SplitReport {
  std::string words;
  std::vector<double> coordinates;

  explicit SplitReport(std::string report) {
    if (const size_t speed = report.find("FS:"); speed != std::string::npos) {
      report.erase(speed, report.find(',', speed) - speed);
    }
    if (const size_t used = report.find(",Buf:"); report.starts_with("<Run") && used != std::string::npos) {
      report.erase(used, report.find(',', used + 1) - used);  // A slot may free a few milliseconds sooner or later.
    }
    for (const char* next = report.c_str(); *next != '\0';) {
      char* end = nullptr;
      const double number = std::strtod(next, &end);
      const std::string digits(next, static_cast<const char*>(end));
      const size_t point = digits.find('.');
      if (point == std::string::npos) {
        words += *next++;
      } else {
        coordinates.push_back(number);
        words.append(digits.size() - point, '#');
        next = end;
      }
    }
  }
};

/// Where a hold or reset stops the tool depends on when GRBL's 10 ms step segments fall.
constexpr double stop_tolerance_mm = 1.3;

void compare_reply(const std::string& said, const std::string& recorded) {
  if (!recorded.starts_with('<')) {
    CHECK(said == recorded);
    return;
  }
  const SplitReport ours(said);
  const SplitReport theirs(recorded);
  CHECK(ours.words == theirs.words);
  CHECK_THAT(ours.coordinates, Catch::Approx(theirs.coordinates).margin(stop_tolerance_mm));
}

void obey_remark(const std::string& remark, GrblHost& host) {
  if (remark.starts_with("hardware reset")) host.grbl.hardware_reset();
  if (remark.starts_with("no ok") || remark.starts_with("no status")) CHECK(host.unread.empty());
  if (!remark.starts_with("true position")) return;
  std::istringstream numbers(remark.substr(remark.find(':') + 1));
  twin::Vec3 recorded;
  char comma = 0;
  numbers >> recorded.x >> comma >> recorded.y >> comma >> recorded.z;
  CHECK((host.grbl.tool() - recorded).length() < stop_tolerance_mm);
}

void replay(const std::filesystem::path& file, twin::GrblVersion version) {
  const std::string text = support::file_text(file);
  twin::GrblSetup setup{.version = version, .blank_eeprom = text.find("blank EEPROM") != std::string::npos};
  if (text.find("switches at true 0,0,0") != std::string::npos) setup.mechanics = {{-6, -4, -2}, twin::Vec3{}};
  GrblHost host(setup);

  std::istringstream lines(text);
  double ms = 0;
  double sent_ms = 0;
  double lag_ms = 0;  // How far the replay has fallen behind the recording.
  char kind = 0;
  for (std::string rest; lines >> ms >> kind && lines.get() == ' ' && std::getline(lines, rest);) {
    INFO(file.parent_path().filename() << file.filename() << " at " << ms << " ms: " << rest);
    if (kind == '<') {
      const std::string recorded = unescape(rest);
      compare_reply(host.next_line().value_or("(silence)"), recorded.substr(0, recorded.size() - 2));
      const double margin_ms = std::max(15.0, 0.03 * (ms - sent_ms));
      if (!setup.blank_eeprom) CHECK(host.now * 1000 - lag_ms == Approx(ms).margin(margin_ms));
      continue;
    }
    host.wait_until((ms + lag_ms) / 1000);
    lag_ms = host.now * 1000 - ms;
    if (kind == '#') obey_remark(rest, host);
    if (kind != '>') continue;
    host.grbl.receive(unescape(rest));
    sent_ms = ms;
  }
  CHECK(lines.eof());
  CHECK(host.next_line().value_or("(silence)") == "(silence)");
}

}  // namespace

TEST_CASE("the twin answers as real GRBL did, and as promptly") {
  const auto folder = support::test_data("grbl/transcripts");
  if (!folder) return;
  for (const auto& file : std::filesystem::directory_iterator(*folder / "1.1h")) replay(file, twin::GrblVersion::v1_1h);
  for (const auto& file : std::filesystem::directory_iterator(*folder / "0.9j")) replay(file, twin::GrblVersion::v0_9j);
}

}  // namespace twin_tests
