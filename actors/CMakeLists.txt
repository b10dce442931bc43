add_folder_library(actors messages)

# The network's actors are a unit of their own, so that both cores have one to compile.
file(GLOB rig_actors *.cpp)
file(GLOB lab_actors lab/*.cpp)
set_source_files_properties(${rig_actors} PROPERTIES UNITY_GROUP rig)
set_source_files_properties(${lab_actors} PROPERTIES UNITY_GROUP lab)
set_target_properties(actors PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_options(actors INTERFACE LINKER:-u,SSL_read)  # Only CAF's library calls lab/tls_errors.cpp.
