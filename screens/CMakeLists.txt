add_folder_library(screens vision media Boost::headers)
target_compile_definitions(screens PRIVATE BOOST_ALLOW_DEPRECATED_HEADERS)  # Boost.Geometry 1.74 includes one.
target_compile_options(screens PRIVATE -O3 -fopenmp-simd)  # Its loops over pixels need the vectorizer.
