add_folder_library(protocols common OpenCV::imgcodecs OpenCV::imgproc OpenCV::videoio Boost::headers Threads::Threads)

# The kernel's termios2 cannot share a unit with the C library's termios, which Asio includes. The camera stands apart
# so that programs without one do not load videoio's hundred shared libraries.
set_source_files_properties(serial_port.cpp open_link.cpp camera.cpp video_input.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
