add_folder_tests(twin twin)

add_executable(twin_benchmark ${PROJECT_SOURCE_DIR}/tests/benchmarks/twin.cpp)
target_link_libraries(twin_benchmark PRIVATE twin test_support)
add_dependencies(all_tests twin_benchmark)
