#include <catch2/catch.hpp>
#include <random>

#include "devices/sdl/names.hpp"
#include "tests/fuzz/parsers.hpp"
#include "tests/support/files.hpp"

using Catch::Contains;
using namespace devices;

TEST_CASE("any split of a stream gives the same result, however it is damaged") {
  std::mt19937 random(1);
  for (const auto& [name, parser] : parsers::all()) {
    for (int trial = 0; trial < 300; ++trial) {
      auto bytes = parsers::sample_for(name);
      for (int damage = 0; damage < trial % 4; ++damage) bytes[random() % bytes.size()] = static_cast<char>(random());
      CAPTURE(name, trial);
      const auto at_once = parsers::outcome_of(parser, bytes, [&] { return bytes.size(); });
      REQUIRE(at_once == parsers::outcome_of(parser, bytes, [&] { return 1 + random() % (1 + trial % 9); }));
    }
  }
}

TEST_CASE("lines lose their escapes and keep any other byte") {
  LineSplitter splitter;
  const auto lines = splitter.read(parsers::sample_for("lines"));
  REQUIRE(lines.size() == 2);
  CHECK(lines[0].text == "ok");
  CHECK(lines[1].text == "\xffnext");
  CHECK(splitter.unfinished().text == "login: ");
  CHECK(splitter.read("\x1b]never ended\nseen\n").back().text == "seen");
  CHECK(splitter.read(std::string(200'000, 'x')).size() == 3);
  CHECK(splitter.unfinished().continued);
}

TEST_CASE("objects match as subsets, arrays in full, and scalars by type") {
  const auto wrong = [](const char* expected, const char* actual) {
    return difference(parse_json(expected), parse_json(actual)).value_or("");
  };
  CHECK(wrong(R"({"a": {"b": 1}})", R"({"a": {"b": 1.0, "c": 2}, "d": 3})").empty());
  CHECK(wrong(R"({"a": "1"})", R"({"a": 1})").empty());
  CHECK(wrong(R"({"a": 1})", R"({"a": "1"})") == R"(a is "1", not 1)");
  CHECK(wrong(R"({"a": "true"})", R"({"a": true})") == R"(a is true, not "true")");
  CHECK(wrong(R"({"a": [{"b": 1}]})", R"({"a": [{"c": 1}]})") == "a.0.b is missing");
  CHECK(wrong("[1]", "[1, 2]") == "it is [1, 2], not [1]");
  CHECK_FALSE(wrong("9007199254740992", "9007199254740993").empty());
  CHECK(to_json(json_array({Node::scalar("0089"), Node::scalar("12"), json_string("\"\n")})) ==
        R"(["0089",12,"\"\u000a"])");
  CHECK_THROWS_WITH(parse_json(std::string(100'000, '[')), Contains("nested"));
}

TEST_CASE("a WebSocket follows the examples of RFC 6455") {
  auto server = WebSocket::server();
  server.read("GET / HTTP/1.1\r\nsec-websocket-key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n");
  CHECK_THAT(server.take_output(), Contains("s3pPLMBiTxaQ9kYGzzhZRbK+xOo="));
  CHECK(server.read(from_hex("81 85 37 fa 21 3d 7f 9f 4d 51 58")) == std::vector<std::string>{"Hello"});

  auto client = WebSocket::client("host", "/");
  server = WebSocket::server();
  server.read(client.take_output());
  client.read(server.take_output());
  REQUIRE(client.is_open());
  CHECK(client.read(from_hex("01 03 48 65 6c  89 00  80 02 6c 6f")) == std::vector<std::string>{"Hello"});
  CHECK(client.take_output().starts_with("\x8a\x80"));
  client.send(std::string(70'000, 'x'));
  CHECK(server.read(client.take_output()).at(0).size() == 70'000);
  CHECK_THROWS_WITH(client.read(from_hex("81 7f 7f ff ff ff ff ff ff ff")), Contains("larger than 4 MB"));
  CHECK_THROWS_WITH(WebSocket::client("host", "/").read("HTTP/1.1 404 Not Found\r\n\r\n"), Contains("404"));
}

TEST_CASE("SDL frames are byte-exact with the official library's") {
  const auto file = support::test_data("sdl/frames.json");
  if (!file) return;
  const auto data = parse_json(support::file_text(*file));
  REQUIRE(member(data, "vectors").items.size() == 29);
  for (const auto& vector : member(data, "vectors").items) {
    CAPTURE(member(vector, "name").text);
    std::string stream;
    size_t largest = 0;
    for (const auto& sample : member(vector, "frames").items) {
      const auto bytes = from_hex(member(sample, "hex").text);
      sdl::FrameReader reader;
      reader.add(bytes);
      const auto frame = reader.next_frame().value_or(sdl::Frame{});
      auto fields = json_object({{"version", json_number(frame.version)},
                                 {"encrypted", json_flag(frame.encrypted)},
                                 {"frameType", json_number(static_cast<int>(frame.type))},
                                 {"serviceType", json_number(static_cast<int>(frame.service))},
                                 {"frameInfo", json_number(frame.info)},
                                 {"sessionId", json_number(frame.session)},
                                 {"dataSize", json_number(std::ssize(frame.payload))}});
      if (frame.version > 1) set_member(fields, "messageId", json_number(frame.message_id));
      REQUIRE(difference(fields, member(sample, "decoded")).value_or("").empty());
      if (const auto* bson = member(sample, "decoded").find("bson")) {
        CHECK(to_json(sdl::parse_bson(frame.payload)) == to_json(*bson));
        CHECK(sdl::to_bson(*bson) == frame.payload);
      }
      if (frame.type != sdl::FrameType::first) largest = std::max(largest, frame.payload.size());
      stream += bytes;
    }
    sdl::FrameReader reader;
    reader.add(stream);
    const auto message = reader.next_message().value_or(sdl::Frame{});
    CHECK(encode_message(message, largest) == stream);
    if (vector.find("message") == nullptr) continue;
    const auto rpc = sdl::parse_rpc(message.payload);
    const auto fields = json_object({{"rpcType", json_number(static_cast<int>(rpc.type))},
                                     {"functionId", json_number(rpc.function_id)},
                                     {"correlationId", json_number(rpc.correlation_id)},
                                     {"jsonText", json_string(rpc.json)},
                                     {"bulkSize", json_number(std::ssize(rpc.bulk))}});
    CHECK(difference(fields, member(vector, "message")).value_or("").empty());
    CHECK(encode(rpc) == message.payload);
  }
}

TEST_CASE("SDL's names have their official numbers") {
  const auto file = support::test_data("sdl/ids.json");
  if (!file) return;
  const auto data = parse_json(support::file_text(*file));
  for (const auto& entry : member(data, "functionIds").entries) {
    if (entry.key != "RESERVED") CHECK(std::to_string(sdl::function_ids().at(entry.key)) == entry.value.text);
  }
  for (const auto& entry : member(data, "hmiResultCodes").entries) {
    CHECK(std::to_string(sdl::hmi_result_codes().at(entry.key)) == entry.value.text);
  }
}

TEST_CASE("malformed SDL frames are clear errors") {
  const auto outcome = [](const std::string& hex) {
    return parsers::outcome_of(parsers::sdl_frames, from_hex(hex), [] { return 5; });
  };
  const std::string first = "520b0001 00000008 00000001 00000002 00000002";
  CHECK(outcome("01070001000000010000000100") == "a frame has the version 0, not 1 to 5");
  CHECK(outcome("61070001000000010000000100") == "a frame has the version 6, not 1 to 5");
  CHECK(outcome("540700010000000000000001") == "a frame has the type 4, not 0 to 3");
  CHECK(outcome("52070001000000040000000100000010") == "a first frame has 4 bytes, not 8");
  CHECK(outcome("21070001 000005d1 00000001") == "a frame has 1489 bytes, but at most 1488 are allowed");
  CHECK(outcome("530b0001 00000001 00000001 00") == "message 1 has no first frame");
  CHECK(outcome(first + "530b0201 00000001 00000001 00") == "message 1 has frame 2 where 1 is due");
  CHECK(outcome(first + "530b0101 00000003 00000001 000000") == "message 1 has 3 bytes, but announced 2");
  CHECK_THAT(outcome("520b0001 00000008 00000001 ffffffff 00000002"), Contains("32 MB"));
  CHECK(outcome("51070001 0000000c 00000001 00000001 00000001 00000009") == "an RPC is cut short");
  const std::string reserved_info = "510b0101 00000001 00000001 00";
  CHECK(outcome(reserved_info) == from_hex(reserved_info));
}
