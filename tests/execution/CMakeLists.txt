add_folder_tests(execution execution)
