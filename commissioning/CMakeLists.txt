add_folder_library(commissioning language planning protocols vision screens yaml-cpp)
target_compile_options(commissioning PRIVATE -O1)  # It mostly waits for the rig.
