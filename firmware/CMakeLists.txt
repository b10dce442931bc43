add_library(feeder_logic STATIC feeder_logic.cpp)
target_include_directories(feeder_logic PUBLIC ${PROJECT_SOURCE_DIR})
