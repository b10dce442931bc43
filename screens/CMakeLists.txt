add_folder_library(screens vision Boost::headers)
target_compile_options(screens PRIVATE -O3)  # Its loops over pixels need the vectorizer.
