find_package(Catch2 REQUIRED)

set(all_suites numeric emission transition inference input fit search selection groups uncertainty
               diagnostics coverage preparation io times model_file docs reference movehmm effects families dwell constraints
               chains clock progress smooths levels zeros curves checks forecast scale random_models fuzz study stretches sparse
               continuous location)
if(NOT TARGET pugmark::io)
  list(REMOVE_ITEM all_suites io times model_file docs chains clock reference movehmm random_models fuzz study continuous)
endif()
set(PUGMARK_SUITES "" CACHE STRING "The test suites to build, if not all")
set(suites ${PUGMARK_SUITES})
if(NOT suites)
  set(suites ${all_suites})
endif()
list(TRANSFORM suites APPEND _test.cpp OUTPUT_VARIABLE sources)
pugmark_program(pugmark_tests support/main.cpp support/allocations.cpp support/families.cpp
                ${sources})
target_include_directories(pugmark_tests PRIVATE .)
target_link_libraries(pugmark_tests PRIVATE Catch2::Catch2)
# Lets the sanitizer build, which has assertions, catch an allocation by Eigen inside a pass.
target_compile_definitions(pugmark_compiled PUBLIC $<$<CONFIG:None>:EIGEN_RUNTIME_NO_MALLOC>)

# Compiling the library's inline code takes most of a file's time, so the suites share two files.
set_target_properties(pugmark_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set(group 0)
foreach(source IN LISTS sources)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP library_${group})
  math(EXPR group "(${group} + 1) % 2")
endforeach()

# A test case carries one tag, its suite's.
function(add_suites)
  foreach(suite IN LISTS ARGN)
    add_test(NAME ${suite} COMMAND pugmark_tests "[${suite}]" --warn NoAssertions
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77
                         FAIL_REGULAR_EXPRESSION "No tests ran")
  endforeach()
endfunction()
add_suites(${suites})
if(reference IN_LIST suites)
  target_sources(pugmark_tests PRIVATE support/reference.cpp)
  add_suites(whales)
endif()

add_test(NAME docs_show_tested_code
         COMMAND ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/cmake/check_docs.cmake
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# A policy that lacks something, or an impossible composition, must be refused with a message that names it.
# The target is never built; it gives the file its flags for that test and for clang-tidy.
add_library(incomplete_policies OBJECT EXCLUDE_FROM_ALL compile_errors/incomplete_policies.cpp)
target_link_libraries(incomplete_policies PRIVATE pugmark_compiled)

function(expect_output name pattern)
  add_test(NAME ${name} COMMAND ${ARGN} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}")
endfunction()

if(CMAKE_CROSSCOMPILING)
  return()  # the rest builds and runs programs of its own
endif()

if(PUGMARK_COMMAND)
  set(command_suites command command_models outputs mishaps raw_files cases recipe reading herds gis irregular)
  list(TRANSFORM command_suites APPEND _test.cpp OUTPUT_VARIABLE command_sources)
  target_sources(pugmark_tests PRIVATE ${command_sources})
  set_source_files_properties(${command_sources} PROPERTIES UNITY_GROUP command)
  target_compile_definitions(pugmark_tests PRIVATE PUGMARK_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pugmark")
  add_dependencies(pugmark_tests pugmark_command)
  add_suites(${command_suites})
  add_test(NAME browser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser/run.sh
           ${CMAKE_CURRENT_BINARY_DIR}/browser $<TARGET_FILE:pugmark_command>
           ${PROJECT_SOURCE_DIR}/examples/demo_model.json)
  set_tests_properties(browser PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(PUGMARK_EXAMPLES)
  expect_output(example_first "1 1 1 1 2 2 2 2 1 1 1 2" first)
  expect_output(example_own_policies "converged.*: +(19|20)[.0-9]* +(29|30)[0-9]" own_policies)
  expect_output(example_own_chain "converged.*: +-(0\\.9|1\\.0)[0-9]* +(0\\.9|1\\.0)" own_chain)
  expect_output(example_online_filter "0.000\n.*0.[1-8].*1.000" online_filter)
endif()

if(NOT PUGMARK_ALL_TESTS)
  return()  # the rest takes minutes to compile, and seldom changes
endif()

set(messages "needs a template `log_density" "needs `basis" "needs `sample" "needs a template `row"
    "two or more states" "cannot be stationary" "unbounded counts" "cannot be one" "groups only once"
    "Rounded wraps" "one value for each state" "no parameter of this name" "no state of this index")
set(includes "-I$<JOIN:$<TARGET_PROPERTY:incomplete_policies,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
add_test(NAME compile_errors COMMAND_EXPAND_LISTS
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compile_errors/run.sh ${messages} --
                 ${CMAKE_CXX_COMPILER} -std=c++20 "${includes}")

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_test(NAME instruction_sets COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/instruction_sets/run.sh ${CMAKE_CXX_COMPILER} -std=c++20 "${includes}")
  set_tests_properties(instruction_sets PROPERTIES SKIP_RETURN_CODE 77)
endif()

add_test(NAME consumer COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumer/run.sh installed
         -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})

if(PUGMARK_EXAMPLES)
  expect_output(example_panther_figure_1 "none +sinusoidal +2 +0 +0" panther --figure 1 --replicates 2)
  expect_output(example_panther_figure_2 "weibull . wrapped_cauchy +2 " panther --figure 2 --max-states 2)
  expect_output(example_panther_figure_4 "rms from simulation( +0\\.00[0-9])+\n" panther --figure 4 --max-states 2)
  expect_output(example_panther_figure_5 "rms from simulation( +0\\.00[0-9])+\n" panther --figure 5 --max-states 2)
  expect_output(example_panther_figure_6 "sinusoidal.hour. +3 +(2\\.9|3\\.0)" panther --figure 6 --max-states 3)
  expect_output(example_panther_dwell "negative_binomial dwell +lognormal +2 " panther --figure 7 --max-states 2)
  expect_output(example_tuna "lambda2 +2 +(1\\.9|2\\.0).*simulated.*Figure 5.*shared" tuna --replicates 6)
  expect_output(example_whale "simulated.*BIC chooses 4 states and 1 group.*Figure 6" whale)
  expect_output(example_panther "simulated.*\nsinusoidal.hour. +lognormal +3 +0\\.0 " panther --max-states 3)
endif()
