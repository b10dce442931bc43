add_folder_library(execution devices planning vision screens reports)
