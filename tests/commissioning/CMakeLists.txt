add_folder_tests(commissioning commissioning twin nlohmann_json::nlohmann_json)
target_sources(commissioning_tests PRIVATE ../end_to_end/lab.cpp)
add_dependencies(commissioning_tests orchestrator)
