# Sets PUGMARK_IO_FOUND if what pugmark::io needs is here. The installed package includes this too.

find_path(PUGMARK_CSV_INCLUDE_DIR csv.h)
find_library(PUGMARK_CSV_LIBRARY csv)
find_path(PUGMARK_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h)
find_path(PUGMARK_UTF8PROC_INCLUDE_DIR utf8proc.h)
find_library(PUGMARK_UTF8PROC_LIBRARY utf8proc)
find_package(date QUIET)
find_package(ZLIB QUIET)
find_package(Iconv QUIET)
find_package(nlohmann_json 3.10 QUIET)

# The compiled part of date links only with the standard library that it was built for.
option(PUGMARK_TIME_ZONES "Know time zones by name, through date-tz" ON)

set(PUGMARK_IO_FOUND FALSE)
if(PUGMARK_CSV_INCLUDE_DIR AND PUGMARK_CSV_LIBRARY AND PUGMARK_FAST_FLOAT_INCLUDE_DIR AND ZLIB_FOUND
   AND PUGMARK_UTF8PROC_INCLUDE_DIR AND PUGMARK_UTF8PROC_LIBRARY AND date_FOUND AND Iconv_FOUND AND nlohmann_json_FOUND)
  set(PUGMARK_IO_FOUND TRUE)
endif()

# Gives a target what pugmark::io needs.
function(pugmark_link_io target)
  target_include_directories(${target} SYSTEM INTERFACE ${PUGMARK_CSV_INCLUDE_DIR} ${PUGMARK_FAST_FLOAT_INCLUDE_DIR}
                             ${PUGMARK_UTF8PROC_INCLUDE_DIR})
  target_link_libraries(${target} INTERFACE pugmark::pugmark ${PUGMARK_CSV_LIBRARY} ZLIB::ZLIB
                        Iconv::Iconv nlohmann_json::nlohmann_json ${PUGMARK_UTF8PROC_LIBRARY} date::date)
  if(PUGMARK_TIME_ZONES AND TARGET date::date-tz)
    target_link_libraries(${target} INTERFACE date::date-tz)
    target_compile_definitions(${target} INTERFACE PUGMARK_TIME_ZONES)
  endif()
endfunction()
