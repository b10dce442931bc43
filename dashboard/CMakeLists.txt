add_folder_library(dashboard actors commissioning nlohmann_json::nlohmann_json)
# Beast is slow to compile, and its unit seldom changes.
set_source_files_properties(server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(dashboard PRIVATE -O1)
add_resource_folder(dashboard/pages)
