add_folder_tests(planning planning twin)
