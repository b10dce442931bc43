add_folder_tests(real_time commissioning twin nlohmann_json::nlohmann_json)
target_sources(real_time_tests PRIVATE ../end_to_end/lab.cpp)
add_dependencies(real_time_tests orchestrator)

add_executable(real_time_benchmark ../benchmarks/real_time.cpp)
target_link_libraries(real_time_benchmark PRIVATE test_support)
add_dependencies(real_time_benchmark orchestrator)
add_dependencies(all_tests real_time_benchmark)
