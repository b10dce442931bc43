add_folder_library(language common yaml-cpp)
