#include <openssl/sha.h>

#include <catch2/catch.hpp>
#include <sstream>

#include "devices/tos/host.hpp"
#include "tests/firmware/simulated_uno.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/files.hpp"

using Catch::Contains;
using namespace devices;

namespace {

firmware::DataType firmware_type(const std::string& text) {
  const std::vector<std::string> names = {"image-grayscale", "audio-pcm", "raw-int8", "raw-float"};
  const auto found = std::find_if(names.begin(), names.end(), [&](auto& name) { return text.find(name) != text.npos; });
  return static_cast<firmware::DataType>(found - names.begin());
}

std::shared_ptr<tos::Config> one_test(const std::string& type, std::string payload, const char* regex,
                                      const char* expr) {
  auto config = std::make_shared<tos::Config>(tos::Config{&tos::data_type(type)});
  config->tests.push_back({"file", "yes", std::move(payload), regex, common::Regex(regex), language::Expression(expr)});
  return config;
}

/// Lets a host and a board talk until the host is done. Each turn takes 10 ms.
void converse(tos::Host& host, const std::function<std::string(const std::string&)>& board) {
  LineSplitter splitter;
  for (double now = 0; !host.done(); now += 0.01) {
    for (const auto& line : splitter.read(board(host.take_output()))) host.received(line.text, now);
    host.tick(now);
  }
}

std::string fatal_after(const std::vector<std::string>& lines) {
  tos::Host host(one_test("raw-int8", "abc", "^Got (.+)$", "groups[2] == 1"), 0);
  for (const auto& line : lines) host.received(line, 0);
  host.tick(10);
  return host.fatal().value_or("");
}

}  // namespace

TEST_CASE("payloads equal those that the upstream script sends") {
  const auto folder = support::test_data("tos");
  if (!folder) return;
  const auto reference = parse_json(support::file_text(*folder / "payload-sha256.json"));
  REQUIRE(member(reference, "entries").items.size() == 8);
  for (const auto& entry : member(reference, "entries").items) {
    const auto config = tos::load_config(
        *folder / "examples" / member(entry, "example").text / "data/serial_test_config.json", *folder);
    const auto& payload = config.tests.at(std::stoi(member(entry, "entry").text) - 1).payload;
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    SHA256(reinterpret_cast<const unsigned char*>(payload.data()), payload.size(),
           reinterpret_cast<unsigned char*>(digest.data()));
    CAPTURE(member(entry, "file name").text);
    CHECK((digest == from_hex(member(entry, "sha256").text)));
  }
}

TEST_CASE("the device module answers as the upstream one was recorded to") {
  const auto folder = support::test_data("tos");
  if (!folder) return;
  std::istringstream transcripts(support::file_text(*folder / "device-ok.txt") +
                                 support::file_text(*folder / "device-failures.txt") + "\n");
  std::string title;
  std::string sent;
  std::string expected;
  int compared = 0;
  for (std::string line; std::getline(transcripts, line);) {
    if (line.ends_with("\\r")) line.replace(line.size() - 2, 2, "\r");
    if (line.starts_with("## ")) title = line;
    if (line.starts_with('>')) sent += line.substr(std::min<size_t>(2, line.size())) + "\n";
    if (line.starts_with("< !")) expected += line.substr(2) + "\n";
    if (!line.empty() || sent.empty()) continue;
    parsers::Board board(firmware_type(title), title.find("no handler") == std::string::npos);
    board.application = [&](auto& /*input*/) { return title.find("application refuses") == std::string::npos; };
    CAPTURE(title);
    // Where upstream crashes, or takes -2 for a size, this module refuses.
    if (title.find("a lone") != std::string::npos) expected = "!FAIL !\n";
    if (title.find("negative") != std::string::npos)
      expected = "!OK TEST 48\n!FAIL DATA raw-int8 -1\n!FAIL DATA raw-int8 -2\n!FAIL AAEC\n";
    CHECK(board.answer(std::exchange(sent, "")) == std::exchange(expected, ""));
    ++compared;
  }
  CHECK(compared == 29);
}

TEST_CASE("each data type reaches the device module whole, counted in units") {
  const auto type = GENERATE(as<std::string>(), "image-grayscale", "audio-pcm-16khz-mono-s16", "raw-int8", "raw-float");
  const auto unit = tos::data_type(type).unit_bytes;
  std::string payload;
  while (payload.size() < 500) payload += static_cast<char>(payload.size() * 7);
  auto config = one_test(type, payload, "^Got (.+)$", "groups[1] == 500");
  config->lines_in_flight = GENERATE(1, 3);
  parsers::Board board(firmware_type(type));
  std::string got;
  board.application = [&](const firmware::InputBuffer& input) {
    CHECK(input.offset * unit == got.size());
    CHECK(input.total * unit == 500);
    got.append(static_cast<const char*>(input.data), input.length * unit);
    return true;
  };
  tos::Host host(config, 0);
  converse(host, [&](auto& bytes) {
    const auto answer = board.answer(bytes);
    return answer + "\xff noise\r\nGot " + std::to_string(got.size()) + "\r\n";
  });
  CHECK(got == payload);
  CHECK(host.passed() == 1);
}

TEST_CASE("the host takes an image to the device module on a simulated Uno") {
  SimulatedUno uno(SimulatedUno::blank_eeprom(), EXAMPLE_ELF);
  uno.run(0.01);
  tos::Host host(
      one_test("image-grayscale", std::string(96UL * 96, '\xc8'), "^Sum (.+)$", "groups[1] == 200 * 96 * 96"), 0);
  converse(host, [&](auto& bytes) { return uno.ask(bytes, 0.01); });
  CHECK(host.fatal().value_or("").empty());
  CHECK(host.passed() == 1);
}

TEST_CASE("the host gives up with the cause") {
  const std::string hello = "!OK TEST 48";
  CHECK_THAT(fatal_after({}), Contains("TEST command reply"));
  CHECK_THAT(fatal_after({"!OK TEST 0"}), Contains("'0' bytes"));
  CHECK_THAT(fatal_after({hello}), Contains("TIMEOUT waiting for !DATA_ACK"));
  CHECK_THAT(fatal_after({hello, "!FAIL DATA raw-int8 2"}), Contains("ABORTED"));
  CHECK_THAT(fatal_after({hello, "!DATA_ACK 2"}), Contains("acknowledged 2 bytes of 3"));
  CHECK_THAT(fatal_after({hello, "!DATA_ACK 3", "Got 1", "!OK DATA raw-int8 3"}), Contains("inference result"));
  CHECK_THAT(fatal_after({hello, "!DATA_ACK 3", "!OK DATA raw-int8 3", "Got 1"}), Contains("no element 2"));
}

TEST_CASE("a word heard before its clip has ended counts, unless another follows") {
  const bool corrected = GENERATE(false, true);
  tos::Host host(one_test("audio-pcm-16khz-mono-s16", "abcd", "^Heard (.+)$", "groups[1] == label"), 0);
  for (const auto* line :
       {"!OK TEST 2", "!DATA_ACK 2", "Heard yes", "!DATA_ACK 2", "!OK DATA audio-pcm-16khz-mono-s16 4"}) {
    host.received(line, 0);
  }
  if (corrected) host.received("Heard no", 1);
  host.tick(10);
  CHECK(host.results().at(0).answer == (corrected ? "(other)" : "yes"));
}

TEST_CASE("a configuration is refused before anything is sent") {
  const support::ScratchFolder folder;
  auto stereo = parsers::sample_for("wav");
  stereo[22] = 2;
  folder.write("stereo.wav", stereo);
  const auto load = [&](const std::string& type, const std::string& regex, const std::string& expr) {
    const auto test = json_object({{"file name", json_string("stereo.wav")},
                                   {"label", json_string("a")},
                                   {"regex", json_string(regex)},
                                   {"expr", json_string(expr)},
                                   {"qqvga size", json_flag(false)}});
    tos::read_config(
        json_object(
            {{"data type", json_string(type)}, {"delay after", json_number(0)}, {"test data", json_array({test})}}),
        folder.path());
  };
  CHECK_NOTHROW(load("raw-int8", "a", ""));
  CHECK_THROWS_WITH(load("raw-flot", "a", ""), Contains("did you mean 'raw-float'"));
  CHECK_THROWS_WITH(load("raw-float", "a", ""), Contains("not whole units of 4"));
  CHECK_THROWS_WITH(load("audio-pcm-16khz-mono-s16", "a", ""), Contains("2 channels"));
  CHECK_THROWS_WITH(load("image-grayscale", "a", ""), Contains("not a picture"));
  CHECK_THROWS_WITH(load("raw-int8", "a)(b", ""), Contains("test #1"));
  CHECK_THROWS_WITH(load("raw-int8", "a", "open('x')"), Contains("no function 'open'"));
  CHECK_THROWS_WITH(load("raw-int8", "a", "lable"), Contains("not 'lable'"));
}
