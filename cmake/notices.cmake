# Writes OUTPUT: the notices of other projects' code that the command holds, or without NPM_NOTICES, the
# packages' core. The texts are those of the copies that it was built with, from LICENCES and NPM_NOTICES.
# A build that can be packaged sets REQUIRED, and is warned of any that it cannot find.

set(notices "This build of pugmark holds code of the projects below. Each keeps its own licence.
It also links to the system's libcsv (LGPL 2.1 or later), utf8proc (MIT) and zlib (zlib licence).

== Boost (https://www.boost.org) ==

Boost Software License 1.0, https://www.boost.org/LICENSE_1_0.txt

")

function(add_notice title package)
  set(text "Its licence comes with its source code.")
  if(EXISTS ${LICENCES}/${package}/copyright)
    file(READ ${LICENCES}/${package}/copyright text)
  elseif(REQUIRED)
    message(WARNING "There is no ${LICENCES}/${package}/copyright; set PUGMARK_LICENCES before you pass this build on")
  endif()
  set(notices "${notices}== ${title} ==\n\n${text}\n\n" PARENT_SCOPE)
endfunction()

add_notice("Eigen, unchanged (MPL 2.0; its source code is at https://gitlab.com/libeigen/eigen)" libeigen3-dev)
add_notice("nlohmann-json (MIT; https://github.com/nlohmann/json)" nlohmann-json3-dev)
add_notice("fast_float (MIT or Apache 2.0; https://github.com/fastfloat/fast_float)" libfast-float-dev)
add_notice("date (MIT; https://github.com/HowardHinnant/date)" libhowardhinnant-date-dev)

if(NPM_NOTICES)
  add_notice("CLI11 (BSD 3-clause; https://github.com/CLIUtils/CLI11)" libcli11-dev)
  file(READ ${NPM_NOTICES} npm)
  string(APPEND notices "Each report holds Vega and Vega-Lite, which are built from these packages.\n\n${npm}")
endif()
file(WRITE ${OUTPUT} "${notices}")
