#include <catch2/catch.hpp>
#include <random>

#include "devices/bytes.hpp"
#include "devices/sdl/bson.hpp"
#include "tests/devices/scripted_device.hpp"

using Catch::Contains;
using Catch::StartsWith;
using namespace devices;

TEST_CASE("selectors take whole words, whole lines and regexes") {
  const auto [selector, line, selected] =
      GENERATE(table<std::string, std::string, bool>({{"text: cents=200", "paid cents=200.", true},
                                                      {"text: cents=200", "cents=2000", false},
                                                      {"text: '12'", "total 12,50", false},
                                                      {"text: '50'", "total 12.50", false},
                                                      {"text: OK", "NOK", false},
                                                      {"text: a.c", "abc", false},
                                                      {"line: OK", " OK ", true},
                                                      {"line: OK", "NOT OK", false},
                                                      {"regex: 'colou?r'", "color", true},
                                                      {"regex: 'abc|x'", "x", true},
                                                      {"regex: '^b'", "ab", false},
                                                      {"any: true", "\xff\x01", true}}));
  CAPTURE(selector, line);
  ScriptedDevice dut;
  dut.step("expect: {" + selector + "}");
  dut.says(line + "\r\n");
  CHECK((dut.wait() == "passed") == selected);
}

TEST_CASE("the shortcut for regexes never changes what they select") {
  const std::vector<std::string> parts = {"a",     "b",    "ab",  " ",     "?",   "*",    "+",     "(", ")",  "|",
                                          "{0,1}", "[ab]", "\\b", "\\x61", "\\(", "(?i)", "(?!a)", ".", "\\E"};
  std::mt19937 random(5);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string pattern;
    while (pattern.empty() || random() % 5 != 0) pattern += parts[random() % parts.size()];
    try {
      const common::Regex regex(pattern);
      const Selector selector(Selector::By::regex, pattern);
      for (const auto* text : {"a", "b", "ab", "AB", "ba b", "aab(", " "}) {
        if (selector.selects({.line = {text}}, {}) != regex.search(text).has_value()) FAIL(pattern << " on " << text);
      }
    } catch (const common::RegexError&) {
      continue;
    }
  }
  CHECK(Selector(Selector::By::regex, "\\d+ apples?").selects({.line = {"1 apple"}}, {}));
}

TEST_CASE("each way of saying how many times is judged at its edges") {
  const auto [times, least, most] = GENERATE(table<std::string, int, int>({{"2", 2, 2},
                                                                           {"{exactly: 1}", 1, 1},
                                                                           {"{at_least: 2}", 2, 9},
                                                                           {"{at_most: 2}", 0, 2},
                                                                           {"{between: [1, 3]}", 1, 3},
                                                                           {"any", 0, 9},
                                                                           {"never", 0, 0}}));
  const int count = GENERATE(range(0, 5));
  CAPTURE(times, count);
  ScriptedDevice dut;
  dut.run("arm: {text: tick, times: " + times + "}");
  dut.says("alive\n");
  for (int i = 0; i < count; ++i) dut.says("tick\n");
  CHECK((dut.end_case() == "passed") == (count >= least && count <= most));
}

TEST_CASE("the verdict does not depend on whether the step or the device is the quicker") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const bool surplus = trial % 2 == 1;
    ScriptedDevice dut;
    dut.run("arm: {any: true, times: never}");
    dut.run("send: go");
    std::string output = std::string("\x1b[1mOK\x1b[0m\r\nvalue=42\r\nOK\r\n") + (surplus ? "OK\r\n" : "") + "> ";
    const auto say_some = [&] {
      const auto size = std::min<size_t>(random() % 12, output.size());
      dut.says(output.substr(0, size));
      output.erase(0, size);
    };
    for (const auto* step :
         {"expect: OK", "expect: {regex: 'value=(\\d+)', into: value}", "expect: OK", "expect: {prompt: '>'}"}) {
      while (random() % 3 != 0) say_some();
      for (dut.step(step); !dut.answered() && !output.empty();) say_some();
      REQUIRE(dut.wait() == "passed");
    }
    CHECK(dut.variables.text_of(Node::scalar("${value}")) == "42");
    REQUIRE_THAT(dut.end_case(), Contains(surplus ? "'OK' was expected once, but came again" : "passed"));
  }
}

TEST_CASE("older output satisfies nothing, even from the middle of a line") {
  ScriptedDevice dut;
  dut.says("ready\nready, and ");
  dut.run("send: again");
  dut.step("expect: {text: ready, timeout: 1s}");
  dut.says("redy\n");
  CHECK_THAT(dut.wait(), StartsWith("failed dut: 'ready' did not come within 1") &&
                             Contains("came before it was expected") &&
                             Contains("the nearest miss was 'ready, and redy'"));
  CHECK_THAT(dut.reply.log, Contains("> again"));
}

TEST_CASE("a silent device passes no negative check") {
  ScriptedDevice dut;
  dut.says("alive before the action\n");
  dut.run("send: hello");
  SECTION("never") {
    CHECK_THAT(dut.run("expect: {text: ERROR, times: never}"), Contains("silent"));
  }
  SECTION("armed") {
    dut.run("arm: {text: ERROR, times: never}");
    CHECK_THAT(dut.end_case(), Contains("silent"));
  }
  SECTION("at most") {
    dut.end_case();
    dut.begin_case();
    dut.run("expect: {text: ERROR, times: {at_most: 1}}");
    CHECK_THAT(dut.end_case(), Contains("silent"));
  }
  SECTION("but a talking one does, after the whole timeout") {
    dut.says("fine\n");
    CHECK(dut.run("expect: {text: ERROR, times: never, timeout: 5s}") == "passed");
    CHECK(dut.now == Approx(5));
  }
}

TEST_CASE("nothing can hide a forbidden message, and a late one is late") {
  ScriptedDevice dut;
  dut.run("arm: {regex: .+, times: any}");
  SECTION("forbidden") {
    dut.run("arm: {text: PANIC, times: never}");
    dut.says("kernel PANIC\n");
    CHECK_THAT(dut.run("send: more"), Contains("must not come, but did: 'kernel PANIC'"));
    CHECK(dut.take_sent().empty());
  }
  SECTION("late") {
    dut.step("expect: {text: done, timeout: 1s}");
    dut.now = 1.5;
    dut.says("done\n");
    CHECK_THAT(dut.wait(), Contains("did not come"));
  }
}

TEST_CASE("reactions run at once, in order, and even after a failed check") {
  ScriptedDevice dut;
  dut.run(R"(arm: {regex: 'ping (\d+)', times: 3, into: n, valid_if: 'groups[1] == occurrence',
    do_once: [{send: first}], do: [{send: "pong ${n}"}]})");
  dut.says("ping 1\nping 2\nping 7\n");
  CHECK(dut.take_sent() == "first\npong 1\npong 2\npong 7\n");
  CHECK_THAT(dut.end_case(), Contains("'groups[1] == occurrence' is false for 'ping 7'"));
}

TEST_CASE("a reaction arms in time for the next line, and a device's text stays text") {
  ScriptedDevice dut;
  dut.run(R"(arm: {text: a, do: [{arm: {regex: 'b (.+)', do: [{send: "${groups.1}"}]}}]})");
  dut.says("a\nb ${HOME}\n");
  CHECK(dut.take_sent() == "${HOME}\n");
  CHECK(dut.end_case() == "passed");
}

TEST_CASE("events are raised now or later, and verified per occurrence") {
  ScriptedDevice dut;
  dut.run("arm: {event: step, times: 3, with: [{n: 1}, {n: 2}]}");
  dut.run("run_after: {delay: 2s, steps: [{raise: {event: step, params: {n: 3}}}]}");
  dut.run("raise: {event: step, params: {n: 1, more: x}}");
  CHECK(dut.run("raise: {event: step, params: {n: 2}}") == "passed");
  CHECK_THAT(dut.run("await"), Contains("in occurrence 3 of the event 'step', n is 3, not 2"));
  CHECK(dut.now == Approx(2));
}

TEST_CASE("reactions that set each other off are stopped") {
  ScriptedDevice dut;
  dut.run("arm: {event: again, times: any, do: [{raise: again}]}");
  CHECK_THAT(dut.run("raise: again"), Contains("without end"));
}

TEST_CASE("a pin outlasts its case, and a later violation is reported") {
  ScriptedDevice dut;
  dut.run("arm: {text: PANIC, times: never, pin: calm}");
  dut.run("arm: {text: ping, pin: echo, do: [{send: pong}]}");
  REQUIRE(dut.end_case() == "passed");
  dut.says("ping\n");
  CHECK(dut.take_sent() == "pong\n");
  SECTION("between cases") {
    dut.says("PANIC\n");
    CHECK(dut.device().take_events().size() == 1);
    dut.begin_case();
    CHECK_THAT(dut.wait(), Contains("before this case; pinned as 'calm'"));
  }
  SECTION("it goes on answering what a case only watches") {
    dut.begin_case();
    dut.run("arm: ping");
    dut.says("ping\n");
    CHECK(dut.take_sent() == "pong\n");
    dut.run("arm: {text: ping, do: [{send: busy}]}");
    dut.says("ping\n");
    CHECK(dut.take_sent() == "busy\n");
  }
  SECTION("unless it was unpinned") {
    dut.begin_case();
    CHECK(dut.run("unpin: calm") == "passed");
    CHECK(dut.end_case() == "passed");
    dut.begin_case();
    dut.says("PANIC\n");
    CHECK_THAT(dut.run("unpin: calm"), Contains("nothing is pinned"));
  }
  SECTION("or another suite has the device") {
    dut.begin_case(&dut);
    dut.says("PANIC ping\n");
    CHECK(dut.end_case() == "passed");
    CHECK(dut.take_sent().empty());
  }
}

TEST_CASE("a lost link is an error unless it is expected, and comes back") {
  ScriptedDevice dut;
  SECTION("in a wait") {
    dut.step("expect: {text: x, times: never}");
    dut.says("alive\n");
    dut.unplug();
    CHECK(dut.wait() == "error dut: it was unplugged");
    dut.begin_case();
    CHECK_THAT(dut.wait(), StartsWith("error dut: not connected within 10") && Contains("it is not there"));
    dut.plugged = true;
    dut.begin_case();
    CHECK(dut.wait() == "passed");
  }
  SECTION("expected") {
    dut.run("send: reboot");
    dut.unplug();
    CHECK(dut.run("expect: {event: disconnected}") == "passed");
    dut.plugged = true;
    CHECK(dut.run("send: back") == "passed");
    CHECK(dut.take_sent() == "reboot\nback\n");
    CHECK(dut.end_case() == "passed");
  }
}

TEST_CASE("sending keeps its pace and its line end") {
  ScriptedDevice dut("port: dut, pace: 10ms, line_end: crlf");
  dut.step("send: abc");
  dut.pass(0.015);
  CHECK(dut.take_sent() == "ab");
  CHECK(dut.wait() == "passed");
  dut.run("send: {bytes: 00 ff}");
  CHECK(dut.take_sent() == "c\r\n" + from_hex("00ff"));
}

TEST_CASE("a flood does not hide a line from what is armed, and is never miscounted") {
  ScriptedDevice dut;
  dut.run("arm: needle");
  std::string hay;
  while (hay.size() < 5'000'000) hay += std::string(999, 'h') + "\n";
  dut.says(hay + "needle\n" + hay);
  CHECK(dut.run("await") == "passed");
  CHECK_THAT(dut.run("expect: {text: x, times: never}"), StartsWith("error dut: too much came"));
}

TEST_CASE("secrets and card numbers are masked before traffic is cut short") {
  ScriptedDevice dut;
  dut.variables.secrets().add("hunter2-secret");
  dut.run("send: hunter2-secret");
  dut.says(std::string(293, '.') + "hunter2-secret\ncard 4111111111112345\npassword hunter2-secret");
  const auto outcome = dut.run("expect: card x");
  CHECK_THAT(outcome + dut.reply.log, !Contains("hunter") && !Contains("41111") && Contains("2345"));
}

TEST_CASE("an SDL app keeps to its session's version, mtu, heartbeat and bandwidth") {
  using namespace sdl;
  ScriptedDevice core("kind: sdl, app: 'tcp://127.0.0.1:1', hmi: 'ws://127.0.0.1:1'");
  SECTION("version 3") {
    core.step("app_start: {version: 3}");
    CHECK(core.take_sent() == from_hex("300701000000000000000000"));
    core.says(from_hex("40070201000000040000000000010001"));
    CHECK(core.take_sent() == from_hex("300000010000000000000001"));
    core.says(from_hex("300000010000000000000000"));
    CHECK(core.take_sent() == from_hex("3000ff010000000000000000"));
    core.pass(14.5);
    CHECK(core.take_sent().size() == 2 * header_bytes);
    core.step("app_stop");
    CHECK(core.take_sent() == from_hex("30070401000000040000000400010001"));
    CHECK_THAT(core.wait(), Contains("did not answer"));
  }
  SECTION("version 5") {
    core.step("app_start");
    CHECK(core.take_sent() ==
          from_hex("500701000000002000000000200000000270726f746f636f6c56657273696f6e0006000000352e342e300000"));
    core.says(
        encode(Frame{5, false, FrameType::control, Service::rpc, 2, 1, 0, to_bson(parse_json(R"({"mtu": 112})"))}));
    const auto file = support::source_path("scenarios/devices/samples/low.wav").string();
    core.run("app_request: {method: PutFile, file: '" + file + "'}");
    FrameReader reader;
    reader.add(core.take_sent());
    size_t largest = 0;
    while (const auto frame = reader.next_frame()) largest = std::max(largest, frame->payload.size());
    CHECK(largest == 100);
    core.step("app_start: video");
    core.says(from_hex("500b02010000000000000000"));
    core.take_sent();
    core.run("start_stream: {file: '" + file + "', bandwidth: 1000}");
    core.pass(1.01);
    CHECK(core.take_sent().size() == 20 * (50 + header_bytes));
    CHECK(core.run("stop_stream: '" + file + "'") == "passed");
    CHECK_THAT(core.run("stop_stream: '" + file + "'"), Contains("is not being streamed"));
  }
  SECTION("a session that went with the link is an error") {
    core.step("app_start: {version: 4}");
    core.says(from_hex("40070201000000040000000000010001"));
    core.end_case();
    core.unplug();
    core.plugged = true;
    core.begin_case();
    CHECK(core.run("app_request: Show") == "error dut: the session 'app' ended with its connection");
  }
  SECTION("the HMI's answers") {
    core.run("hmi_respond: {to: {id: 7, method: UI.Show}, code: REJECTED, error: busy}");
    CHECK(core.take_sent() ==
          R"({"jsonrpc":"2.0","id":7,"error":{"message":"busy","data":{"method":"UI.Show"},"code":4}})");
  }
  SECTION("a malformed frame fails the case") {
    core.step("expect: {method: OnHMIStatus}");
    core.says(from_hex("61070001000000010000000100"));
    CHECK(core.wait() == "failed dut: it sent something malformed: a frame has the version 6, not 1 to 5");
  }
}
