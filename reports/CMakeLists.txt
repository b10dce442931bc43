add_folder_library(reports common SQLite::SQLite3 nlohmann_json::nlohmann_json)
add_resource_folder(reports/pages)
