// Test-over-Serial on an Arduino Uno, at 115200 baud. It takes an image and prints the sum of its pixels.
#include <avr/io.h>

#include "firmware/test_over_serial.hpp"
#include "firmware/uno/polled_serial.hpp"

namespace {

struct Image {
  uint32_t sum = 0;
  bool complete = false;
};

// Nothing buffers the input, so the host must keep to one line in flight.
int read_byte(void* /*context*/) {
  return bit_is_set(UCSR0A, RXC0) ? UDR0 : -1;
}

void write_byte(char byte, void* /*context*/) {
  firmware::write_serial(byte);
}

bool take_pixels(const firmware::InputBuffer& input, void* context) {
  Image& image = *static_cast<Image*>(context);
  if (input.offset == 0) image.sum = 0;
  for (uint32_t i = 0; i < input.length; ++i) image.sum += static_cast<const uint8_t*>(input.data)[i];
  image.complete = input.offset + input.length == input.total;
  return true;
}

}  // namespace

int main() {
  firmware::start_serial();
  auto& test =
      firmware::TestOverSerial::instance(firmware::DataType::image_grayscale, {read_byte, write_byte, nullptr});
  Image image;
  while (true) {
    test.process_input(take_pixels, &image);
    if (!image.complete) continue;
    image.complete = false;
    test.print("Sum ");
    test.print(image.sum);
    test.print("\r\n");
  }
}
