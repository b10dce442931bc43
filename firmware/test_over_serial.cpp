#include "firmware/test_over_serial.hpp"

#include <string.h>

namespace firmware {
namespace {

struct TypeFacts {
  const char* name;
  uint8_t unit_bytes;
};

const TypeFacts& facts_of(DataType type) {
  static const TypeFacts facts[] = {
      {"image-grayscale", 1}, {"audio-pcm-16khz-mono-s16", 2}, {"raw-int8", 1}, {"raw-float", 4}};
  return facts[static_cast<uint8_t>(type)];
}

// Cuts the next word out of `rest`. It is empty if there is none.
const char* take_word(char*& rest) {
  while (*rest == ' ') ++rest;
  const char* word = rest;
  while (*rest != ' ' && *rest != '\0') ++rest;
  if (*rest == ' ') *rest++ = '\0';
  return word;
}

// 0 if there is none, or it is too large.
uint32_t leading_number(const char* text) {
  uint32_t number = 0;
  for (; *text >= '0' && *text <= '9'; ++text) {
    if (number >= 400000000UL) return 0;
    number = number * 10 + (*text - '0');
  }
  return number;
}

int base64_value(char symbol) {
  if (symbol >= 'A' && symbol <= 'Z') return symbol - 'A';
  if (symbol >= 'a' && symbol <= 'z') return symbol - 'a' + 26;
  if (symbol >= '0' && symbol <= '9') return symbol - '0' + 52;
  if (symbol == '+') return 62;
  return symbol == '/' ? 63 : -1;
}

}  // namespace

TestOverSerial& TestOverSerial::instance(DataType type, SerialPort port) {
  static TestOverSerial shared(type, port);
  return shared;
}

void TestOverSerial::process_input(InputHandler handler, void* context) {
  while (line_size_ < line_capacity) {
    const int byte = port_.read(port_.context);
    if (byte < 0) return;
    if (byte == '\n') break;
    line_[line_size_++] = static_cast<char>(byte);
  }
  if (line_size_ == 0) return;
  line_[line_size_] = '\0';
  if (line_[0] == '!') {
    handle_command();
  } else if (transferring_) {
    handle_data(handler, context);
  } else {
    print("!FAIL ");
    print(line_);
    print("\n");
  }
  line_size_ = 0;
}

void TestOverSerial::handle_command() {
  char* rest = line_ + 1;
  const char* command = take_word(rest);
  const char* type = take_word(rest);
  const char* size = take_word(rest);
  if (strcmp(command, "DATA") == 0 && *size != '\0') return begin_transfer(type, size);
  if (strcmp(command, "TEST") == 0) {
    test_mode_ = true;
    print("!OK TEST ");
    print(data_capacity);
  } else {
    print("!FAIL !");
    print(command);
  }
  print("\n");
}

void TestOverSerial::begin_transfer(const char* type, const char* size) {
  const TypeFacts& facts = facts_of(type_);
  const bool welcome = test_mode_ && strcmp(type, facts.name) == 0;
  total_bytes_ = welcome ? leading_number(size) / facts.unit_bytes * facts.unit_bytes : 0;
  received_bytes_ = 0;
  if (total_bytes_ > 0) {
    transferring_ = true;
    return;
  }
  print("!FAIL DATA ");
  print(type);
  print(" ");
  print(size);
  print("\n");
}

void TestOverSerial::handle_data(InputHandler handler, void* context) {
  const uint8_t unit = facts_of(type_).unit_bytes;
  const uint32_t size = decode_line();
  if (size == 0 || size % unit != 0 || size > total_bytes_ - received_bytes_) return end_transfer("!FAIL");
  if (handler != nullptr) {
    if (!handler({data_, size / unit, received_bytes_ / unit, total_bytes_ / unit}, context)) {
      return end_transfer("!FAIL");
    }
    print("!DATA_ACK ");
    print(size);
    print("\n");
  }
  received_bytes_ += size;
  if (received_bytes_ == total_bytes_) end_transfer("!OK");
}

// How many bytes the line holds; 0 if it is not base64.
uint8_t TestOverSerial::decode_line() {
  uint8_t size = 0;
  uint16_t bits = 0;
  uint8_t bit_count = 0;
  for (uint8_t at = 0; at < line_size_ && line_[at] != '='; ++at) {
    if (line_[at] == ' ' || (line_[at] >= '\t' && line_[at] <= '\r')) continue;
    const int value = base64_value(line_[at]);
    if (value < 0) return 0;
    bits = static_cast<uint16_t>(bits << 6 | value);
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    data_[size++] = static_cast<uint8_t>(bits >> bit_count);
  }
  return size;
}

void TestOverSerial::end_transfer(const char* verdict) {
  transferring_ = false;
  print(verdict);
  print(" DATA ");
  print(facts_of(type_).name);
  print(" ");
  print(total_bytes_);
  print("\n");
}

void TestOverSerial::print(const char* text) const {
  while (*text != '\0') port_.write(*text++, port_.context);
}

void TestOverSerial::print(uint32_t number) const {
  if (number >= 10) print(number / 10);
  port_.write(static_cast<char>('0' + number % 10), port_.context);
}

}  // namespace firmware
