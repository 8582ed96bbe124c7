find_package(CLI11 REQUIRED)
find_program(PUGMARK_NPM npm REQUIRED)

set(page ${PROJECT_SOURCE_DIR}/page)
set(work ${CMAKE_CURRENT_BINARY_DIR}/page)
set(assets assets.cmake package-lock.json page.html page.css page.js figures.js)
list(TRANSFORM assets PREPEND ${page}/)
add_custom_command(OUTPUT ${work}/shell.cpp ${work}/npm_notices.txt DEPENDS ${assets} VERBATIM
  COMMENT "Embedding Vega-Lite from npm"
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${page} -DWORK=${work} -DNPM=${PUGMARK_NPM} -P ${page}/assets.cmake)
set(notices ${PROJECT_BINARY_DIR}/NOTICES)
add_custom_command(OUTPUT ${notices} DEPENDS ${PROJECT_SOURCE_DIR}/cmake/notices.cmake ${work}/npm_notices.txt VERBATIM
  COMMAND ${CMAKE_COMMAND} -DNPM_NOTICES=${work}/npm_notices.txt -DOUTPUT=${notices}
          -DLICENCES=${PUGMARK_LICENCES} -DREQUIRED=$<NOT:$<BOOL:${PUGMARK_NATIVE}>>
          -P ${PROJECT_SOURCE_DIR}/cmake/notices.cmake)
# Not our code: a long string, with characters that set text direction.
set_source_files_properties(${work}/shell.cpp PROPERTIES COMPILE_OPTIONS -w)

# The library's inline code is compiled in each unit that uses it. So there are two, of about the same
# cost: one from flags and files to tracks, and one for all that passes over the tracks.
set(reading commands.cpp flags.cpp terminal.cpp outputs.cpp gis.cpp loading.cpp preparing.cpp)
set(analysing fitting.cpp applying.cpp reporting.cpp)
set_source_files_properties(${reading} PROPERTIES UNITY_GROUP reading)
set_source_files_properties(${analysing} PROPERTIES UNITY_GROUP analysing)
add_custom_target(pugmark_assets DEPENDS ${work}/shell.cpp ${notices})

function(add_command_to target)
  target_sources(${target} PRIVATE ${reading} ${analysing} ${work}/shell.cpp)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE CLI11::CLI11)
  target_compile_definitions(${target} PRIVATE PUGMARK_VERSION="${PROJECT_VERSION}")
  add_dependencies(${target} pugmark_assets)
endfunction()

if(PUGMARK_EVERY_X86)
  include(every_x86.cmake)
else()
  pugmark_program(pugmark_command main.cpp)
  add_command_to(pugmark_command)
endif()
set_target_properties(pugmark_command PROPERTIES OUTPUT_NAME pugmark)
