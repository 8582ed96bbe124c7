# How the project builds its own programs. None of this reaches a consumer.

if(NOT TARGET pugmark::io AND (PUGMARK_IO OR PUGMARK_COMMAND OR PUGMARK_CORE OR PUGMARK_EXAMPLES OR PUGMARK_BENCHMARKS))
  message(FATAL_ERROR "pugmark's programs need libcsv, zlib, fast_float, date, utf8proc and nlohmann-json; scripts/packages.sh lists what to install")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(PUGMARK_LICENCES /usr/share/doc CACHE PATH "Where each library's licence is, as PACKAGE/copyright")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The run-time kernels and the fitting code are compiled once, not in every program's every file.
# `march` is the processor to compile for, or empty for the compiler's own choice.
function(pugmark_compiled_library name march)
  set(sources recursions.cpp fitting.cpp curvature.cpp families.cpp levels.cpp location.cpp)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${name} PUBLIC pugmark::pugmark $<TARGET_NAME_IF_EXISTS:pugmark::io>)
  target_compile_definitions(${name} PUBLIC PUGMARK_COMPILED)
  # The loops that matter are vectorised and unrolled by hand, so -O3 adds only build time.
  target_compile_options(${name} PUBLIC -Wall -Wextra -Wpedantic -Wshadow $<$<CONFIG:Release>:-O2>)
  # Shared libraries take this code too, and a precompiled header holds only under the same flags.
  target_compile_options(${name} PUBLIC -fPIC -fvisibility=hidden -fvisibility-inlines-hidden)
  if(march)
    # A precompiled header loses the pragmas of numeric/intrinsics.hpp. The baseline build keeps these.
    target_compile_options(${name} PUBLIC -march=${march}
      $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized -Wno-array-bounds>)
  endif()
  # Other projects' headers take most of the time of a small file, so they are parsed once.
  target_precompile_headers(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src/dependencies.hpp)
endfunction()

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native PUGMARK_HAS_MARCH_NATIVE)
if(PUGMARK_NATIVE AND PUGMARK_HAS_MARCH_NATIVE)
  pugmark_compiled_library(pugmark_compiled native)
else()
  pugmark_compiled_library(pugmark_compiled "")
endif()

function(pugmark_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pugmark_compiled)
  target_precompile_headers(${name} REUSE_FROM pugmark_compiled)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
endfunction()
