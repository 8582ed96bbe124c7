find_package(CLI11 REQUIRED)

pugmark_program(pugmark_command main.cpp terminal.cpp input.cpp data_set.cpp models.cpp prepare.cpp dives.cpp
                fit.cpp select.cpp decode.cpp simulate.cpp)
set_target_properties(pugmark_command PROPERTIES OUTPUT_NAME pugmark)
target_link_libraries(pugmark_command PRIVATE CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
                            COMPILE_DEFINITIONS PUGMARK_VERSION="${PROJECT_VERSION}")
