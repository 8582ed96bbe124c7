# Installing the component `core` gives the folder that both packages hold.

include(assets.cmake)
install(FILES ${assets}/shell.html ${assets}/figures.es5.js ${PROJECT_SOURCE_DIR}/examples/demo_model.json
        DESTINATION core COMPONENT core EXCLUDE_FROM_ALL)

# As in the command, one unit goes from files to tracks, and one passes over the tracks.
set(reading entry.cpp tables.cpp options.cpp replies.cpp inputs.cpp preparing.cpp)
set(analysing fitting.cpp applying.cpp analysing.cpp)
set_source_files_properties(${reading} PROPERTIES UNITY_GROUP reading)
set_source_files_properties(${analysing} PROPERTIES UNITY_GROUP analysing)

function(add_core name compiled)
  add_library(${name} MODULE ${reading} ${analysing})
  target_link_libraries(${name} PRIVATE ${compiled})
  target_precompile_headers(${name} REUSE_FROM ${compiled})
  set_target_properties(${name} PROPERTIES PREFIX "" DEFINE_SYMBOL "" UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  install(TARGETS ${name} DESTINATION core COMPONENT core EXCLUDE_FROM_ALL)
endfunction()

add_core(pugmark_core pugmark_compiled)
if(PUGMARK_EVERY_X86)
  target_compile_definitions(pugmark_core PRIVATE PUGMARK_EVERY_X86)
  pugmark_compiled_library(compiled_avx2 x86-64-v3)
  pugmark_compiled_library(compiled_avx512 x86-64-v4)
  add_core(pugmark_core_avx2 compiled_avx2)
  add_core(pugmark_core_avx512 compiled_avx512)
endif()
