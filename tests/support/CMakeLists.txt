add_folder_library(test_support common OpenCV::imgcodecs Catch2::Catch2WithMain)
target_compile_definitions(test_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
