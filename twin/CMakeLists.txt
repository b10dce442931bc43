add_folder_library(twin common language devices feeder_logic test_over_serial OpenCV::imgproc media Freetype::Freetype Boost::boost
                   Threads::Threads)

find_path(DEJAVU_FOLDER DejaVuSerif.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)
target_compile_definitions(twin PRIVATE SANS_FONT_FILE="${DEJAVU_FOLDER}/DejaVuSans.ttf"
                                        BOLD_FONT_FILE="${DEJAVU_FOLDER}/DejaVuSans-Bold.ttf"
                                        SERIF_FONT_FILE="${DEJAVU_FOLDER}/DejaVuSerif.ttf")
