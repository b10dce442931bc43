#include "devices/sdl/frames.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "devices/bytes.hpp"

namespace devices::sdl {
namespace {

constexpr size_t most_assemblies = 64;
constexpr uint64_t most_assembled_bytes = 32 << 20;

uint8_t consecutive_number(uint64_t index, uint64_t count) {
  return index + 1 == count ? 0 : index % 255 + 1;
}

}  // namespace

std::string encode(const Frame& frame) {
  const std::string head = {
      static_cast<char>(frame.version << 4 | (frame.encrypted ? 8 : 0) | static_cast<int>(frame.type)),
      static_cast<char>(frame.service), static_cast<char>(frame.info), static_cast<char>(frame.session)};
  return head + big_endian(frame.payload.size(), 4) + big_endian(frame.message_id, frame.version == 1 ? 0 : 4) +
         frame.payload;
}

std::string encode_message(const Frame& message, size_t largest) {
  if (message.payload.size() <= largest || message.type != FrameType::single) return encode(message);
  const size_t count = (message.payload.size() + largest - 1) / largest;
  Frame part{message.version,
             false,
             FrameType::first,
             message.service,
             0,
             message.session,
             message.message_id,
             big_endian(message.payload.size(), 4) + big_endian(count, 4)};
  auto bytes = encode(part);
  part.type = FrameType::consecutive;
  part.encrypted = message.encrypted;
  for (size_t index = 0; index < count; ++index) {
    part.info = consecutive_number(index, count);
    part.payload = message.payload.substr(index * largest, largest);
    bytes += encode(part);
  }
  return bytes;
}

void FrameReader::add(std::string_view bytes) {
  input_.erase(0, std::exchange(used_, 0));
  input_ += bytes;
}

std::optional<Frame> FrameReader::next_frame() {
  ByteReader reader(std::string_view(input_).substr(used_), "a frame");
  if (reader.rest().empty()) return std::nullopt;
  const auto first = static_cast<int>(reader.big_endian(1));
  Frame frame{first >> 4, (first & 8) != 0, static_cast<FrameType>(first & 7)};
  if (frame.version < 1 || frame.version > 5) {
    throw Malformed(fmt::format("a frame has the version {}, not 1 to 5", frame.version));
  }
  if (frame.type > FrameType::consecutive)
    throw Malformed(fmt::format("a frame has the type {}, not 0 to 3", first & 7));
  const size_t id_bytes = frame.version == 1 ? 0 : 4;
  if (reader.rest().size() < 7 + id_bytes) return std::nullopt;
  frame.service = static_cast<Service>(reader.big_endian(1));
  frame.info = reader.big_endian(1);
  frame.session = reader.big_endian(1);
  const auto size = reader.big_endian(4);
  frame.message_id = reader.big_endian(id_bytes);
  const auto largest = std::max(largest_payload(frame.version), frame.version == 5 ? allowed_payload_ : 0);
  if (size > largest) throw Malformed(fmt::format("a frame has {} bytes, but at most {} are allowed", size, largest));
  if (frame.type == FrameType::first && size != 8)
    throw Malformed(fmt::format("a first frame has {} bytes, not 8", size));
  if (reader.rest().size() < size) return std::nullopt;
  frame.payload = reader.take(size);
  used_ = input_.size() - reader.rest().size();
  return frame;
}

std::optional<Frame> FrameReader::next_message() {
  while (auto frame = next_frame()) {
    if (frame->type == FrameType::first) {
      begin_assembly(std::move(*frame));
    } else if (auto whole = frame->type == FrameType::consecutive ? continue_assembly(*frame) : std::move(frame)) {
      return whole;
    }
  }
  return std::nullopt;
}

void FrameReader::begin_assembly(Frame first) {
  ByteReader reader(first.payload, "a first frame");
  Assembly assembly{first, reader.big_endian(4), reader.big_endian(4)};
  auto announced = assembly.total_bytes;
  for (const auto& other : assemblies_) announced += other.second.total_bytes;
  if (assembly.total_frames == 0) throw Malformed("a first frame announces no further frames");
  if (assemblies_.size() == most_assemblies || announced > most_assembled_bytes) {
    throw Malformed("more than 64 messages, or more than 32 MB, are under way at once");
  }
  assembly.message.type = FrameType::single;
  assembly.message.payload.clear();
  if (!assemblies_.emplace(std::pair(first.session, first.message_id), std::move(assembly)).second) {
    throw Malformed(fmt::format("message {} begins again before it has ended", first.message_id));
  }
}

std::optional<Frame> FrameReader::continue_assembly(const Frame& frame) {
  const auto found = assemblies_.find({frame.session, frame.message_id});
  if (found == assemblies_.end()) throw Malformed(fmt::format("message {} has no first frame", frame.message_id));
  auto& assembly = found->second;
  const auto due = consecutive_number(assembly.frames++, assembly.total_frames);
  if (frame.info != due) {
    throw Malformed(fmt::format("message {} has frame {} where {} is due", frame.message_id, frame.info, due));
  }
  const auto size = (assembly.message.payload += frame.payload).size();
  assembly.message.encrypted = frame.encrypted;
  if (size > assembly.total_bytes || (due == 0 && size < assembly.total_bytes)) {
    throw Malformed(
        fmt::format("message {} has {} bytes, but announced {}", frame.message_id, size, assembly.total_bytes));
  }
  if (due != 0) return std::nullopt;
  return std::move(assemblies_.extract(found).mapped().message);
}

std::string encode(const Rpc& rpc) {
  return big_endian(static_cast<uint32_t>(rpc.type) << 28 | rpc.function_id, 4) + big_endian(rpc.correlation_id, 4) +
         big_endian(rpc.json.size(), 4) + rpc.json + rpc.bulk;
}

Rpc parse_rpc(std::string_view payload) {
  ByteReader reader(payload, "an RPC");
  const auto head = static_cast<uint32_t>(reader.big_endian(4));
  if (head >> 28 > 3) throw Malformed(fmt::format("an RPC has the type {}, not 0 to 3", head >> 28));
  return {static_cast<Rpc::Type>(head >> 28), head & 0x0FFFFFFF, static_cast<int32_t>(reader.big_endian(4)),
          std::string(reader.take(reader.big_endian(4))), std::string(reader.rest())};
}

}  // namespace devices::sdl
