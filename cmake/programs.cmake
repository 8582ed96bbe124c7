# How the project builds its own programs. None of this reaches a consumer.

if(NOT TARGET pugmark::io AND (PUGMARK_IO OR PUGMARK_COMMAND OR PUGMARK_EXAMPLES OR PUGMARK_BENCHMARKS))
  message(FATAL_ERROR "pugmark's programs need libcsv, zlib, fast_float, date, utf8proc and nlohmann-json; scripts/packages.sh lists what to install")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# The run-time kernels and the fitting code are compiled once, not in every program's every file.
add_library(pugmark_compiled STATIC src/recursions.cpp src/fitting.cpp
            src/curvature.cpp src/families.cpp src/levels.cpp)
target_link_libraries(pugmark_compiled PUBLIC pugmark::pugmark $<TARGET_NAME_IF_EXISTS:pugmark::io>)
target_compile_definitions(pugmark_compiled PUBLIC PUGMARK_COMPILED)
# The loops that matter are vectorised and unrolled by hand, so -O3 adds only build time.
target_compile_options(pugmark_compiled PUBLIC
  -Wall -Wextra -Wpedantic -Wshadow $<$<CONFIG:Release>:-O2>)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native PUGMARK_HAS_MARCH_NATIVE)
if(PUGMARK_NATIVE AND PUGMARK_HAS_MARCH_NATIVE)
  target_compile_options(pugmark_compiled PUBLIC -march=native)
  # A precompiled header loses the pragmas of numeric/intrinsics.hpp. The baseline build keeps these.
  target_compile_options(pugmark_compiled PUBLIC
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized -Wno-array-bounds>)
endif()

# Other projects' headers take most of the time of a small file, so they are parsed once.
target_precompile_headers(pugmark_compiled PRIVATE src/dependencies.hpp)

function(pugmark_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pugmark_compiled)
  target_precompile_headers(${name} REUSE_FROM pugmark_compiled)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/examples)
endfunction()
