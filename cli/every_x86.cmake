# The command as three libraries of one name, for any x86-64, for AVX2 and for AVX-512. From glibc 2.33
# the loader takes the best that the processor has; an older one takes the first.

set(libraries ${CMAKE_INSTALL_LIBDIR}/pugmark)

foreach(level x86-64 x86-64-v3 x86-64-v4)
  set(folder ${libraries})
  if(NOT level STREQUAL x86-64)
    string(APPEND folder /glibc-hwcaps/${level})
  endif()
  pugmark_compiled_library(compiled_${level} ${level})
  add_library(command_${level} SHARED)
  target_link_libraries(command_${level} PRIVATE compiled_${level})
  add_command_to(command_${level})
  set_target_properties(command_${level} PROPERTIES OUTPUT_NAME pugmark_command
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  if(PUGMARK_INSTALL)
    install(TARGETS command_${level} LIBRARY DESTINATION ${folder})
  endif()
endforeach()

add_executable(pugmark_command main.cpp)
target_link_libraries(pugmark_command PRIVATE command_x86-64)
add_dependencies(pugmark_command command_x86-64-v3 command_x86-64-v4)
file(RELATIVE_PATH from_bin /${CMAKE_INSTALL_BINDIR} /${libraries})
set_target_properties(pugmark_command PROPERTIES INSTALL_RPATH $ORIGIN/${from_bin})
