#include "devices/sdl/bson.hpp"

#include <fmt/core.h>

#include <bit>

#include "devices/bytes.hpp"

namespace devices::sdl {
namespace {

enum class BsonType : uint8_t { real = 1, text = 2, map = 3, list = 4, flag = 8, null = 10, int32 = 16, int64 = 18 };

std::string bson_element(const std::string& key, const Node& value) {
  const auto as = [&](BsonType type, const std::string& bytes) { return static_cast<char>(type) + key + '\0' + bytes; };
  if (value.kind == Node::Kind::empty) return as(BsonType::null, "");
  if (!value.is_scalar()) return as(value.is_list() ? BsonType::list : BsonType::map, to_bson(value));
  if (const auto number = json_integer(value)) {
    const bool wide = key == "mtu" || *number != static_cast<int32_t>(*number);
    return as(wide ? BsonType::int64 : BsonType::int32, little_endian(*number, wide ? 8 : 4));
  }
  if (!value.quoted && (value.text == "true" || value.text == "false")) {
    return as(BsonType::flag, little_endian(value.text == "true" ? 1 : 0, 1));
  }
  return as(BsonType::text, little_endian(value.text.size() + 1, 4) + value.text + '\0');
}

// Strings and documents end in a zero that their size counts.
std::string_view zero_ended(ByteReader& reader, uint64_t counted_before) {
  const auto size = reader.little_endian(4);
  const auto bytes = reader.take(size > counted_before ? size - counted_before : 0);
  if (!bytes.ends_with('\0')) throw Malformed("a BSON value does not end where its size says");
  return bytes.substr(0, bytes.size() - 1);
}

Node read_bson_value(ByteReader& reader, BsonType type, int depth);

Node read_bson_document(ByteReader& outer, bool is_list, int depth) {
  if (depth > 16) throw Malformed("a BSON document is nested more than 16 deep");
  Node document{.kind = is_list ? Node::Kind::list : Node::Kind::map};
  for (ByteReader reader(zero_ended(outer, 4), "a BSON document"); !reader.rest().empty();) {
    const auto type = static_cast<BsonType>(reader.big_endian(1));
    const std::string key(reader.take(reader.rest().find('\0')));
    reader.take(1);
    auto value = read_bson_value(reader, type, depth);
    if (is_list) {
      document.items.push_back(std::move(value));
    } else {
      document.entries.push_back({key, {}, std::move(value)});
    }
  }
  return document;
}

Node read_bson_value(ByteReader& reader, BsonType type, int depth) {
  switch (type) {
    case BsonType::real:
      return Node::scalar(fmt::format("{}", std::bit_cast<double>(reader.little_endian(8))));
    case BsonType::text:
      return json_string(std::string(zero_ended(reader, 0)));
    case BsonType::map:
    case BsonType::list:
      return read_bson_document(reader, type == BsonType::list, depth + 1);
    case BsonType::flag:
      return json_flag(reader.big_endian(1) != 0);
    case BsonType::null:
      return {};
    case BsonType::int32:
      return json_number(static_cast<int32_t>(reader.little_endian(4)));
    case BsonType::int64:
      return json_number(static_cast<int64_t>(reader.little_endian(8)));
  }
  throw Malformed(fmt::format("a BSON element has the unknown type {}", static_cast<int>(type)));
}

}  // namespace

std::string to_bson(const Node& document) {
  std::string body;
  for (size_t i = 0; i < document.items.size(); ++i) body += bson_element(std::to_string(i), document.items[i]);
  for (const auto& entry : document.entries) body += bson_element(entry.key, entry.value);
  return little_endian(body.size() + 5, 4) + body + '\0';
}

Node parse_bson(std::string_view bytes) {
  ByteReader reader(bytes, "a BSON document");
  auto document = read_bson_document(reader, false, 0);
  if (!reader.rest().empty()) throw Malformed("bytes follow the end of a BSON document");
  return document;
}

}  // namespace devices::sdl
