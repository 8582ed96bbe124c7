# Sets PUGMARK_IO_FOUND if what pugmark::io needs is here. The installed package includes this too.

find_path(PUGMARK_CSV_INCLUDE_DIR csv.h)
find_library(PUGMARK_CSV_LIBRARY csv)
find_path(PUGMARK_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h)
find_package(ZLIB QUIET)
find_package(Iconv QUIET)
find_package(nlohmann_json 3.10 QUIET)

set(PUGMARK_IO_FOUND FALSE)
if(PUGMARK_CSV_INCLUDE_DIR AND PUGMARK_CSV_LIBRARY AND PUGMARK_FAST_FLOAT_INCLUDE_DIR AND ZLIB_FOUND
   AND Iconv_FOUND AND nlohmann_json_FOUND)
  set(PUGMARK_IO_FOUND TRUE)
endif()

# Gives a target what pugmark::io needs.
function(pugmark_link_io target)
  target_include_directories(${target} SYSTEM INTERFACE ${PUGMARK_CSV_INCLUDE_DIR} ${PUGMARK_FAST_FLOAT_INCLUDE_DIR})
  target_link_libraries(${target} INTERFACE pugmark::pugmark ${PUGMARK_CSV_LIBRARY} ZLIB::ZLIB
                        Iconv::Iconv nlohmann_json::nlohmann_json)
endfunction()
