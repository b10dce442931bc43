add_folder_tests(vision vision)
