add_folder_library(planning language)
