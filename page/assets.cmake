# Builds the page's shell, with Vega and Vega-Lite from npm at the locked versions: shell.html, which
# report::page() takes, and shell.cpp, which holds it as the string pugmark_page_shell.
# Also writes npm_notices.txt, the licences of those two and of all that they bundle.
# Run as a script, with SOURCE (this folder), WORK (a folder to install in) and NPM.

file(COPY ${SOURCE}/package.json ${SOURCE}/package-lock.json DESTINATION ${WORK})
execute_process(COMMAND ${NPM} ci --engine-strict --ignore-scripts --no-audit --no-fund --loglevel=error --prefer-offline
                WORKING_DIRECTORY ${WORK} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

# Packages with the same notice share one copy of it.
file(GLOB licences RELATIVE ${WORK}/node_modules ${WORK}/node_modules/*/[Ll][Ii][Cc][Ee][Nn][Ss][Ee]*)
set(distinct "")
foreach(licence IN LISTS licences)
  cmake_path(GET licence PARENT_PATH package)
  file(SHA1 ${WORK}/node_modules/${licence} hash)
  list(APPEND distinct ${hash})
  list(APPEND packages_${hash} ${package})
  file(READ ${WORK}/node_modules/${licence} text_${hash})
endforeach()
list(REMOVE_DUPLICATES distinct)
set(notices "")
foreach(hash IN LISTS distinct)
  list(JOIN packages_${hash} ", " packages)
  string(APPEND notices "== ${packages} ==\n\n${text_${hash}}\n\n")
endforeach()
file(WRITE ${WORK}/npm_notices.txt "${notices}")
file(READ ${SOURCE}/../LICENSE own)
string(REPLACE "&" "&amp;" notices "== pugmark ==\n\n${own}\n\n${notices}")
string(REPLACE "<" "&lt;" notices "${notices}")

file(READ ${SOURCE}/page.css style)
set(scripts "")
foreach(library vega vega-lite)
  file(READ ${WORK}/node_modules/${library}/build/${library}.min.js code)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" code "${code}")
  string(APPEND scripts "${code}\n;")
endforeach()
foreach(name figures.js page.js)
  file(READ ${SOURCE}/${name} code)
  string(APPEND scripts "${code}\n")
endforeach()
string(REPLACE "</script" "<\\/script" scripts "${scripts}")

file(READ ${SOURCE}/page.html page)
string(REPLACE "/*STYLE*/" "${style}" page "${page}")
string(REPLACE "/*NOTICES*/" "${notices}" page "${page}")
string(REPLACE "/*SCRIPTS*/" "${scripts}" page "${page}")
file(WRITE ${WORK}/shell.html "${page}")
file(WRITE ${WORK}/shell.cpp "extern const char* const pugmark_page_shell;\n"
     "const char* const pugmark_page_shell = R\"pugmark_page(${page})pugmark_page\";\n")
