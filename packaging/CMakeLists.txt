set(built ${CMAKE_CURRENT_BINARY_DIR})

# The program finds its modules and resources beside itself, so bin/ holds only a link. Resources install themselves.
install(TARGETS orchestrator RUNTIME DESTINATION ${program_folder})
file(CREATE_LINK ../${program_folder}/orchestrator ${built}/orchestrator SYMBOLIC)
file(CREATE_LINK ../../${resource_folder} ${built}/share SYMBOLIC)
install(FILES ${built}/orchestrator DESTINATION bin)
install(FILES ${built}/share DESTINATION ${program_folder})

add_custom_command(
  OUTPUT manual.1.gz completion.bash completion.zsh
  COMMAND orchestrator manual > manual.1
  COMMAND gzip -9nf manual.1
  COMMAND orchestrator completion bash > completion.bash
  COMMAND orchestrator completion zsh > completion.zsh
  DEPENDS orchestrator ../app/manual/orchestrator.1.in)
add_custom_target(manual_and_completions ALL DEPENDS manual.1.gz)
install(FILES ${built}/manual.1.gz DESTINATION share/man/man1 RENAME orchestrator.1.gz)
install(FILES ${built}/completion.bash DESTINATION share/bash-completion/completions RENAME orchestrator)
install(FILES ${built}/completion.zsh DESTINATION share/zsh/vendor-completions RENAME _orchestrator)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/orchestrator)
install(FILES ../LICENSE DESTINATION share/doc/orchestrator RENAME copyright)
install(DIRECTORY ../docs DESTINATION share/doc/orchestrator)
file(GLOB rules CONFIGURE_DEPENDS *.rules)
file(GLOB units CONFIGURE_DEPENDS *.service)
install(FILES ${rules} DESTINATION lib/udev/rules.d)
install(FILES ${units} DESTINATION lib/systemd/system)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The orchestrator contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tests sealed devices from the outside")
set(CPACK_PACKAGE_DESCRIPTION "Runs YAML suites on a rig: a CNC gantry that presses keys, servos that feed
cards, cameras that read screens, and boards on serial links and sockets.
A simulated rig is built in.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond the libraries that it links: what the reader and the twin's displays load; then what only some options use.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "tesseract-ocr-eng, tesseract-ocr-fin, tesseract-ocr-swe, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "curl, gstreamer1.0-plugins-base")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "avrdude")
include(CPack)
