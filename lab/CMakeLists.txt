find_package(OpenSSL REQUIRED)
add_folder_library(lab execution Boost::headers OpenSSL::SSL nlohmann_json::nlohmann_json)
target_compile_definitions(lab PRIVATE ORCHESTRATOR_VERSION="${PROJECT_VERSION}")
target_compile_options(lab PRIVATE -O1)  # JSON and Asio are slow to optimize, and not hot here.
