add_folder_tests(vision vision twin)

foreach(name reading_photos reading_twin)
  add_executable(${name}_benchmark ../benchmarks/${name}.cpp)
  target_link_libraries(${name}_benchmark PRIVATE vision twin OpenCV::imgcodecs nlohmann_json::nlohmann_json)
  add_dependencies(all_tests ${name}_benchmark)
endforeach()
