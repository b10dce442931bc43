add_folder_tests(twin twin)
