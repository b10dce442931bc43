add_folder_tests(end_to_end nlohmann_json::nlohmann_json OpenCV::imgcodecs OpenCV::imgproc media)
add_dependencies(end_to_end_tests orchestrator)
