# An installed program lies with its modules, beside a link `share` to its resources, as it does in a build folder.
set(program_folder lib/orchestrator)
set(resource_folder share/orchestrator)

# Makes the current folder's sources one library that links ARGN.
function(add_folder_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# Makes the current folder's sources the Catch2 program NAME_tests, which links ARGN.
function(add_folder_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${ARGN})
  target_compile_options(${name}_tests PRIVATE -O0)
  add_dependencies(all_tests ${name}_tests)
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: " WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 900)
endfunction()

# Offers a source folder to common::resource_path() under the same relative path, and installs it.
function(add_resource_folder path)
  get_filename_component(parent ${PROJECT_BINARY_DIR}/share/${path} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${PROJECT_BINARY_DIR}/share/${path} SYMBOLIC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${path}/ DESTINATION ${resource_folder}/${path}
          PATTERN .eslintrc.json EXCLUDE PATTERN tsconfig.json EXCLUDE)
endfunction()
