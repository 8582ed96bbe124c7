cmake_minimum_required(VERSION 3.21)
project(pugmark VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Hidden Markov models for animal movement and behaviour")

option(PUGMARK_NATIVE "Build the project's own programs with this machine's vector instructions" ON)
option(PUGMARK_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(PUGMARK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PUGMARK_BENCHMARKS "Build the benchmarks" OFF)

include(cmake/library.cmake)

if(PUGMARK_EXAMPLES OR PUGMARK_TESTS OR PUGMARK_BENCHMARKS)
  include(cmake/programs.cmake)
endif()
if(PUGMARK_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PUGMARK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PUGMARK_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
