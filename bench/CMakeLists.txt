function(clarion_add_bench name)
    add_executable(bench_${name} ${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE clarion::clarion fmt::fmt)
endfunction()

clarion_add_bench(blur)
clarion_add_bench(idw)
clarion_add_bench(launch)
clarion_add_bench(square)
