add_library(messages INTERFACE)
target_link_libraries(messages INTERFACE execution lab protocols CAF::core CAF::openssl)
