add_folder_library(app actors authoring commissioning dashboard twin CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(app PRIVATE ORCHESTRATOR_VERSION="${PROJECT_VERSION}")
target_compile_options(app PRIVATE -O1)  # Nothing here is hot, and CLI11 is slow to optimize.

add_executable(orchestrator main.cpp)
target_link_libraries(orchestrator PRIVATE app)
add_resource_folder(config)
add_resource_folder(scenarios)
add_resource_folder(examples)
add_resource_folder(app/manual)
