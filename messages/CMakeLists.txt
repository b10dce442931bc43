add_library(messages INTERFACE)
target_link_libraries(messages INTERFACE execution protocols CAF::core)
