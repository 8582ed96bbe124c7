# The header-only targets. They set no compiler flag but the language standard.

include(GNUInstallDirs)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(pugmark INTERFACE)
add_library(pugmark::pugmark ALIAS pugmark)
target_include_directories(pugmark INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pugmark INTERFACE cxx_std_20)
target_link_libraries(pugmark INTERFACE Eigen3::Eigen Boost::headers Threads::Threads)

# pugmark::io exists where its own dependencies do.
include(${CMAKE_CURRENT_LIST_DIR}/io_dependencies.cmake)
if(PUGMARK_IO_FOUND)
  add_library(pugmark_io INTERFACE)
  add_library(pugmark::io ALIAS pugmark_io)
  pugmark_link_io(pugmark_io)
endif()
