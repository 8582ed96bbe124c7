# A project outside the checkout. With PUGMARK_URL it fetches pugmark; otherwise it finds it installed.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(PUGMARK_URL)
  include(FetchContent)
  FetchContent_Declare(pugmark GIT_REPOSITORY ${PUGMARK_URL} GIT_TAG ${PUGMARK_TAG})
  FetchContent_MakeAvailable(pugmark)
else()
  find_package(pugmark 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp truth.cpp)
target_link_libraries(consumer PRIVATE pugmark::pugmark)

get_target_property(flags pugmark::pugmark INTERFACE_COMPILE_OPTIONS)
if(flags OR CLI11_FOUND OR TARGET pugmark_command OR TARGET pugmark_tests OR TARGET pugmark_compiled OR CPACK_GENERATOR)
  message(FATAL_ERROR "pugmark's own flags, programs or packaging have reached its consumer")
endif()
