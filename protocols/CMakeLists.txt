add_folder_library(protocols common OpenCV::core)
