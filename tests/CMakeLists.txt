include(Catch)
add_custom_target(all_tests)

foreach(folder support common firmware language planning protocols vision reports twin execution end_to_end benchmarks)
  add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
