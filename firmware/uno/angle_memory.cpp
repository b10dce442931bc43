#include "firmware/uno/angle_memory.hpp"

#include <avr/eeprom.h>
#include <avr/io.h>
#include <string.h>
#include <util/crc16.h>

namespace firmware {
namespace {

constexpr uint8_t record_bytes = 5;
constexpr uint8_t slot_count = (E2END + 1) / record_bytes;

struct Survivor {
  uint8_t degrees[servo_count];
  uint16_t checksum;
};

// The start-up code leaves this section alone. Two copies, since a reset may catch one half written.
Survivor survivors[2] __attribute__((section(".noinit")));

uint16_t checksum_of(const uint8_t* degrees) {
  uint16_t checksum = 0xffff;
  for (uint8_t i = 0; i < servo_count; ++i) checksum = _crc16_update(checksum, degrees[i]);
  return checksum;
}

bool in_range(const uint8_t* degrees) {
  for (uint8_t i = 0; i < servo_count; ++i) {
    if (degrees[i] > max_angle_degrees) return false;
  }
  return true;
}

uint8_t* address_of(uint8_t slot, uint8_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): avr-libc takes EEPROM addresses as pointers.
  return reinterpret_cast<uint8_t*>(slot * record_bytes + offset);
}

}  // namespace

AngleMemory::AngleMemory() : newest_(read(0)) {
  static_assert(sizeof(Record) == record_bytes, "records must lie end to end");
  while (slot_ + 1 < slot_count) {
    const Record next = read(slot_ + 1);
    if (next.sequence != static_cast<uint8_t>(newest_.sequence + 1)) break;
    newest_ = next;
    ++slot_;
  }
  const uint8_t* degrees = newest_.angles.degrees;
  if (!in_range(degrees) || newest_.checksum != static_cast<uint8_t>(checksum_of(degrees))) newest_.angles = Angles();
}

Angles AngleMemory::recall() const {
  for (const Survivor& survivor : survivors) {
    if (!in_range(survivor.degrees) || survivor.checksum != checksum_of(survivor.degrees)) continue;
    Angles angles;
    memcpy(angles.degrees, survivor.degrees, servo_count);
    return angles;
  }
  return newest_.angles;
}

void AngleMemory::keep(const Angles& angles, bool at_rest) {
  for (Survivor& survivor : survivors) {
    memcpy(survivor.degrees, angles.degrees, servo_count);
    survivor.checksum = checksum_of(angles.degrees);
  }
  if (!eeprom_is_ready()) return;
  if (bytes_written_ < record_bytes) {
    eeprom_update_byte(address_of(slot_, bytes_written_), reinterpret_cast<const uint8_t*>(&newest_)[bytes_written_]);
    ++bytes_written_;
  } else if (at_rest && memcmp(angles.degrees, newest_.angles.degrees, servo_count) != 0) {
    newest_.angles = angles;
    newest_.checksum = checksum_of(angles.degrees);
    ++newest_.sequence;
    slot_ = (slot_ + 1) % slot_count;
    bytes_written_ = 0;
  }
}

AngleMemory::Record AngleMemory::read(uint8_t slot) {
  Record record;
  eeprom_read_block(&record, address_of(slot, 0), record_bytes);
  return record;
}

}  // namespace firmware
