find_package(benchmark REQUIRED)

function(pugmark_benchmark name source)
  pugmark_program(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

pugmark_benchmark(bench_kernels kernels.cpp benchmark::benchmark)
pugmark_benchmark(bench_peers peers/pugmark.cpp)
pugmark_benchmark(bench_search search.cpp)
pugmark_benchmark(bench_jobs jobs.cpp)
pugmark_benchmark(bench_simulated peers/simulated.cpp)
pugmark_benchmark(bench_movement peers/movement.cpp)
