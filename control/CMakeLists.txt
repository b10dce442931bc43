find_package(Eigen3 REQUIRED NO_MODULE)
find_package(pugixml REQUIRED)

add_folder_library(control language Threads::Threads)
target_link_libraries(control PRIVATE Eigen3::Eigen NLopt::NLopt libzip::libzip pugixml::pugixml
                                      nlohmann_json::nlohmann_json)
# Eigen takes longer to compile than all the rest, which changes more often.
set_source_files_properties(linear_algebra.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)

# The process in which an FMU runs. It links nothing of ours, so that no library can clash with the FMU's own.
add_executable(fmu_host fmu/host/main.cpp)
target_include_directories(fmu_host PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fmu_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(fmu_host PROPERTIES OUTPUT_NAME fmu-host)
add_dependencies(control fmu_host)
install(TARGETS fmu_host DESTINATION ${program_folder})
