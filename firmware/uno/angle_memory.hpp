#pragma once

#include "firmware/feeder_logic.hpp"

namespace firmware {

/// Remembers where the servos stand, so that the first sweep after a reset starts from there and no card is jerked.
///
/// RAM survives a reset, even in mid-sweep. EEPROM survives a power cut, and is written only at rest, round a ring of
/// 204 records: with 100,000 writes a cell, that is 20 million sweeps.
class AngleMemory {
 public:
  AngleMemory();

  Angles recall() const;
  /// Call often. It never waits for the EEPROM, so input is not lost.
  void keep(const Angles& angles, bool at_rest);

 private:
  struct Record {
    Angles angles;
    uint8_t checksum = 0;
    uint8_t sequence = 0;  // Written last, so a record cut short by a power failure does not count.
  };

  static Record read(uint8_t slot);

  Record newest_;
  uint8_t slot_ = 0;
  uint8_t bytes_written_ = sizeof(Record);
};

}  // namespace firmware
