add_folder_tests(dashboard dashboard twin)
target_sources(dashboard_tests PRIVATE ../end_to_end/lab.cpp)
add_dependencies(dashboard_tests orchestrator)
