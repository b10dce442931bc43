add_folder_library(protocols common media OpenCV::imgproc Boost::headers Threads::Threads)

# The kernel's termios2 cannot share a unit with the C library's termios, which Asio includes.
set_source_files_properties(serial_port.cpp open_link.cpp camera.cpp video_input.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
