add_folder_tests(common common)
