add_library(drawn_screens STATIC drawn/match_cases.cpp drawn/pages.cpp)
target_link_libraries(drawn_screens PUBLIC screens twin)
target_compile_definitions(drawn_screens PRIVATE DEJAVU_FOLDER="${DEJAVU_FOLDER}")
target_compile_options(drawn_screens PRIVATE -O1)

add_folder_tests(screens drawn_screens nlohmann_json::nlohmann_json)

foreach(name matching parsing)
  add_executable(${name}_benchmark ../benchmarks/${name}.cpp)
  target_link_libraries(${name}_benchmark PRIVATE drawn_screens)
  add_dependencies(all_tests ${name}_benchmark)
endforeach()
