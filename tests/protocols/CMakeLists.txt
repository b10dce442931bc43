add_folder_tests(protocols protocols twin)
