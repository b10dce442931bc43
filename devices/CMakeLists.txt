find_package(OpenSSL REQUIRED)
add_folder_library(devices control language protocols reports screens OpenSSL::Crypto nlohmann_json::nlohmann_json)
