add_library(feeder_logic STATIC feeder_logic.cpp)
target_include_directories(feeder_logic PUBLIC ${PROJECT_SOURCE_DIR})

# The Uno's program has a compiler of its own, so it is one command rather than a CMake target.
find_program(AVR_CXX avr-g++ REQUIRED)
find_program(AVR_OBJCOPY avr-objcopy REQUIRED)
set(uno_sources feeder_logic.cpp uno/angle_memory.cpp uno/main.cpp)
set(uno_flags -mmcu=atmega328p -DF_CPU=16000000UL -std=gnu++14 -Os -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR})
set(uno_program ${CMAKE_CURRENT_BINARY_DIR}/feeder)
add_custom_command(
  OUTPUT ${uno_program}.elf ${uno_program}.hex
  COMMAND ${AVR_CXX} ${uno_flags} ${uno_sources} -o ${uno_program}.elf
  COMMAND ${AVR_OBJCOPY} -O ihex -j .text -j .data ${uno_program}.elf ${uno_program}.hex
  DEPENDS ${uno_sources} feeder_logic.hpp uno/angle_memory.hpp
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_custom_target(feeder_firmware ALL DEPENDS ${uno_program}.elf ${uno_program}.hex)

# These sources are not in compile_commands.json, so they have their own lint target.
add_custom_target(
  tidy_firmware
  COMMAND clang-tidy --quiet ${uno_sources} -- --target=avr ${uno_flags} -Wno-unknown-attributes
          -nostdlibinc -isystem /usr/lib/avr/include
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
