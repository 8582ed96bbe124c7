# Builds the page's shell, with Vega and Vega-Lite from npm at the locked versions, as a C++ string.
# Run as a script, with SOURCE (this folder), WORK (a folder to install in) and NPM.

file(COPY ${SOURCE}/package.json ${SOURCE}/package-lock.json DESTINATION ${WORK})
execute_process(COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error --prefer-offline
                WORKING_DIRECTORY ${WORK} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

file(READ ${SOURCE}/page.css style)
set(scripts "")
foreach(library vega vega-lite)
  file(READ ${WORK}/node_modules/${library}/LICENSE licence)
  file(READ ${WORK}/node_modules/${library}/build/${library}.min.js code)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" code "${code}")
  string(APPEND scripts "/* ${library}: ${licence} */\n${code}\n;")
endforeach()
foreach(name figures.js page.js)
  file(READ ${SOURCE}/${name} code)
  string(APPEND scripts "${code}\n")
endforeach()
string(REPLACE "</script" "<\\/script" scripts "${scripts}")

file(READ ${SOURCE}/page.html page)
string(REPLACE "/*STYLE*/" "${style}" page "${page}")
string(REPLACE "/*SCRIPTS*/" "${scripts}" page "${page}")
file(WRITE ${WORK}/shell.cpp "namespace cli {\nextern const char* const page_shell;\n"
     "const char* const page_shell = R\"pugmark_page(${page})pugmark_page\";\n}\n")
