add_folder_tests(reports control reports)

add_executable(reports_benchmark ../benchmarks/reports.cpp sample_run.cpp)
target_link_libraries(reports_benchmark PRIVATE reports)
add_dependencies(all_tests reports_benchmark)
