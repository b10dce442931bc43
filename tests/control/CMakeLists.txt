add_folder_tests(control control reports simavr::simavr libzip::libzip nlohmann_json::nlohmann_json)
target_sources(control_tests PRIVATE ../end_to_end/lab.cpp ../firmware/simulated_uno.cpp)

add_library(test_fmu MODULE fmu/lag_loop.cpp)
target_compile_definitions(control_tests PRIVATE TEST_FMU_LIBRARY="$<TARGET_FILE:test_fmu>"
                                                 PID_ELF="${PROJECT_BINARY_DIR}/firmware/pid.elf"
                                                 FEEDER_ELF="${PROJECT_BINARY_DIR}/firmware/feeder.elf")
add_dependencies(control_tests orchestrator pid_firmware test_fmu)

add_executable(control_benchmark ../benchmarks/control.cpp)
target_link_libraries(control_benchmark PRIVATE control test_support nlohmann_json::nlohmann_json)
add_dependencies(control_benchmark orchestrator)
add_dependencies(all_tests control_benchmark)
