add_folder_tests(lab lab)
