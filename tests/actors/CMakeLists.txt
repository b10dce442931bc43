add_folder_tests(actors actors twin)
