add_folder_library(actors messages)
