add_folder_library(execution planning vision reports)
