// A libFuzzer target for the parser that FUZZ_PARSER names. Besides the sanitizers' checks, it stops if splitting the
// input changes the outcome.
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/parsers.hpp"

namespace {

std::string parser_name() {
  return std::getenv("FUZZ_PARSER");
}

}  // namespace

// The first argument is the corpus folder, which gets a sound input to start from.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  std::ofstream(std::string((*arguments)[1]) + "/sample") << parsers::sample_for(parser_name());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto& parser = parsers::all().at(parser_name());
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  size_t reads = 0;
  const auto uneven = [&] { return 1 + data[reads++ % size] % 16; };
  if (parsers::outcome_of(parser, bytes, [&] { return size; }) != parsers::outcome_of(parser, bytes, uneven))
    std::abort();
  return 0;
}
