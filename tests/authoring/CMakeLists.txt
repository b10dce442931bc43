add_folder_tests(authoring devices nlohmann_json::nlohmann_json)
target_sources(authoring_tests PRIVATE ../end_to_end/lab.cpp)
target_compile_definitions(authoring_tests PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
add_dependencies(authoring_tests orchestrator manual_and_completions all_firmware)
