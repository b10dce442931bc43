add_folder_tests(nodes nlohmann_json::nlohmann_json Threads::Threads)
target_sources(nodes_tests PRIVATE ../end_to_end/lab.cpp)
add_dependencies(nodes_tests orchestrator)

add_executable(nodes_benchmark ../benchmarks/nodes.cpp node_process.cpp slow_network.cpp)
target_link_libraries(nodes_benchmark PRIVATE test_support nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(nodes_benchmark PRIVATE -O0)
add_dependencies(nodes_benchmark orchestrator)
add_dependencies(all_tests nodes_benchmark)
