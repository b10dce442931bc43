add_folder_tests(language language)
