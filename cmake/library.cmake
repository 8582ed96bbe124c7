# The header-only targets. They set no compiler flag but the language standard.

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(pugmark INTERFACE)
add_library(pugmark::pugmark ALIAS pugmark)
target_include_directories(pugmark INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(pugmark INTERFACE cxx_std_20)
target_link_libraries(pugmark INTERFACE Eigen3::Eigen Boost::headers Threads::Threads)

# pugmark::io exists where its own dependencies do.
find_path(PUGMARK_CSV_INCLUDE_DIR csv.h)
find_library(PUGMARK_CSV_LIBRARY csv)
find_package(ZLIB QUIET)
find_package(Iconv QUIET)
find_package(nlohmann_json 3.10 QUIET)
if(PUGMARK_CSV_INCLUDE_DIR AND PUGMARK_CSV_LIBRARY AND ZLIB_FOUND AND Iconv_FOUND AND nlohmann_json_FOUND)
  add_library(pugmark_io INTERFACE)
  add_library(pugmark::io ALIAS pugmark_io)
  target_include_directories(pugmark_io SYSTEM INTERFACE ${PUGMARK_CSV_INCLUDE_DIR})
  target_link_libraries(pugmark_io INTERFACE pugmark::pugmark ${PUGMARK_CSV_LIBRARY} ZLIB::ZLIB
                        Iconv::Iconv nlohmann_json::nlohmann_json)
endif()
