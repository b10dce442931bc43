add_folder_tests(devices devices twin OpenCV::imgcodecs simavr::simavr nlohmann_json::nlohmann_json)
target_sources(devices_tests PRIVATE ../end_to_end/lab.cpp ../firmware/simulated_uno.cpp)
target_compile_definitions(devices_tests PRIVATE EXAMPLE_ELF="${PROJECT_BINARY_DIR}/firmware/serial_test_example.elf"
                                                 FEEDER_ELF="${PROJECT_BINARY_DIR}/firmware/feeder.elf")
add_dependencies(devices_tests orchestrator serial_test_example_firmware)

add_executable(devices_benchmark ../benchmarks/devices.cpp)
target_link_libraries(devices_benchmark PRIVATE devices test_over_serial test_support)
target_compile_options(devices_benchmark PRIVATE -O1)
add_dependencies(devices_benchmark orchestrator)
add_dependencies(all_tests devices_benchmark)

# Only compiled and linted here; tests/fuzz/run links it with libFuzzer.
add_library(fuzz_target OBJECT ../fuzz/fuzz.cpp ../fuzz/typed_files.cpp)
set_target_properties(fuzz_target PROPERTIES UNITY_BUILD OFF)
target_link_libraries(fuzz_target PRIVATE devices test_over_serial nlohmann_json::nlohmann_json)
add_dependencies(all_tests fuzz_target)
