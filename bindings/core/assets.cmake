# Makes the files that need npm, in the folder `assets`: the report's shell, and its figures' code for
# Python's JavaScript engine. Source packages hold that folder, so they install without npm.

set(assets ${CMAKE_CURRENT_LIST_DIR}/assets)
set(page ${PROJECT_SOURCE_DIR}/page)
set(inputs assets.cmake package-lock.json page.html page.css page.js figures.js es5/package-lock.json es5/translate.mjs)
list(TRANSFORM inputs PREPEND ${page}/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
set(stamp "")
foreach(input IN LISTS inputs)
  file(SHA1 ${input} hash)
  string(APPEND stamp "${hash}\n")
endforeach()
if(EXISTS ${assets}/stamp)
  file(READ ${assets}/stamp made)
endif()
if(stamp STREQUAL "${made}")
  return()
endif()

find_program(PUGMARK_NPM npm REQUIRED)
find_program(PUGMARK_NODE node REQUIRED)
set(work ${CMAKE_CURRENT_BINARY_DIR}/page)
execute_process(COMMAND ${CMAKE_COMMAND} -DSOURCE=${page} -DWORK=${work} -DNPM=${PUGMARK_NPM} -P ${page}/assets.cmake
                COMMAND_ERROR_IS_FATAL ANY)
file(COPY ${work}/shell.html DESTINATION ${assets})
file(COPY ${page}/es5 DESTINATION ${work})
execute_process(COMMAND ${PUGMARK_NPM} ci --engine-strict --ignore-scripts --no-audit --no-fund --loglevel=error --prefer-offline
                WORKING_DIRECTORY ${work}/es5 OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${PUGMARK_NODE} --no-experimental-webstorage ${work}/es5/translate.mjs ${page}/figures.js
                OUTPUT_FILE ${assets}/figures.es5.js COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${assets}/stamp "${stamp}")
