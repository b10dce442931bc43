add_folder_library(authoring language devices nlohmann_json::nlohmann_json)
target_compile_options(authoring PRIVATE -O0)  # It writes a few small files.
add_resource_folder(authoring/outlines)
add_resource_folder(authoring/lab)
