add_folder_tests(firmware feeder_logic protocols simavr::simavr)
add_dependencies(firmware_tests feeder_firmware)
target_compile_definitions(firmware_tests PRIVATE FEEDER_ELF="${PROJECT_BINARY_DIR}/firmware/feeder.elf")
