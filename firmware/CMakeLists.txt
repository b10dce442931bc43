foreach(module feeder_logic test_over_serial)
  add_library(${module} STATIC ${module}.cpp)
  target_include_directories(${module} PUBLIC ${PROJECT_SOURCE_DIR})
endforeach()

# The Uno's programs have a compiler of their own, so each is one command rather than a CMake target.
find_program(AVR_CXX avr-g++ REQUIRED)
find_program(AVR_OBJCOPY avr-objcopy REQUIRED)
set(uno_flags -mmcu=atmega328p -DF_CPU=16000000UL -std=gnu++14 -Os -fno-threadsafe-statics -Wall -Wextra -Werror
              -I${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE uno_headers *.hpp)

add_custom_target(all_firmware)

function(add_uno_program name)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${program}.elf ${program}.hex
    COMMAND ${AVR_CXX} ${uno_flags} ${ARGN} -o ${program}.elf
    COMMAND ${AVR_OBJCOPY} -O ihex -j .text -j .data ${program}.elf ${program}.hex
    DEPENDS ${ARGN} ${uno_headers}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  add_custom_target(${name}_firmware ALL DEPENDS ${program}.elf ${program}.hex)
  add_dependencies(all_firmware ${name}_firmware)
  install(FILES ${program}.hex DESTINATION ${resource_folder}/firmware)
  set(uno_sources ${uno_sources} ${ARGN} PARENT_SCOPE)
endfunction()

add_uno_program(feeder feeder_logic.cpp uno/angle_memory.cpp uno/main.cpp)
add_uno_program(serial_test_example test_over_serial.cpp uno/serial_test_example.cpp)
add_uno_program(pid uno/pid.cpp)
install(FILES test_over_serial.hpp test_over_serial.cpp DESTINATION ${resource_folder}/firmware)

# These sources are not in compile_commands.json, so they have their own lint target.
add_custom_target(
  tidy_firmware
  COMMAND clang-tidy --quiet ${uno_sources} -- --target=avr ${uno_flags} -Wno-unknown-attributes
          -nostdlibinc -isystem /usr/lib/avr/include
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
