include(Catch)
add_custom_target(all_tests)

foreach(folder support common firmware language planning protocols vision screens reports control devices twin execution
               actors commissioning authoring lab dashboard end_to_end nodes real_time benchmarks)
  add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
