# The header-only targets. They set no compiler flag but the language standard.

include(GNUInstallDirs)
# Eigen 3.4 and Eigen 5 accept no request for a version in common.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "pugmark needs Eigen 3.4 or later, and found ${Eigen3_VERSION}")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Threads REQUIRED)

add_library(pugmark INTERFACE)
add_library(pugmark::pugmark ALIAS pugmark)
target_include_directories(pugmark INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(pugmark INTERFACE cxx_std_20)
target_link_libraries(pugmark INTERFACE Eigen3::Eigen Boost::headers Threads::Threads)

# pugmark::io exists where its own dependencies do.
if(PUGMARK_IO)
  include(${CMAKE_CURRENT_LIST_DIR}/io_dependencies.cmake)
endif()
if(PUGMARK_IO_FOUND)
  add_library(pugmark_io INTERFACE)
  add_library(pugmark::io ALIAS pugmark_io)
  pugmark_link_io(pugmark_io)
endif()
