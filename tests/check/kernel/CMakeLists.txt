if(NOT CLARION_WITH_CLANG)
    return()
endif()

add_executable(check_kernel_runner runner.cpp)
target_link_libraries(check_kernel_runner PRIVATE clarion)
add_executable(check_random_writes random_writes.cpp)
target_link_libraries(check_random_writes PRIVATE clarion)
target_compile_options(check_random_writes PRIVATE -O0)
clarion_add_check_test(kernel kernel_test.cpp misuse_test.cpp numeric_test.cpp provenance_test.cpp shadow_test.cpp
    sweep_test.cpp
    SLOW NumericCheck.Follows* NumericCheck.Leaves* PointerInStruct.Is* PointerInStruct.Leaves*
    ExtraDimension.IsNone* RunawayLoop.IsEndedAmongVotes RunawayLoop.IsEndedInEachOfManyGroups
    RunawayLoop.IsEndedWhere* NumericCheck.FindsNansThat* WriteOnly.ReadsAreTold* ShadowCheck.Says*
    ShadowCheck.FindsTheSame* ShadowCheck.FindsARaceExactly* ShadowCheck.Leaves* ShadowCheck.Tells*
    ShadowCheck.JudgesOrders* ShadowCheck.FindsEachDivergent* ShadowCheck.FallsBack*
    ShadowCheck.ChecksAKernelThatHasNoLocal* KernelCheck.TakesOpenClC2* KernelCheck.TakesTheDevicesOwn*
    KernelCheck.Dumps* KernelCheck.NamesTheHeader* KernelCheck.AMissingDimension* KernelCheck.SaysWhichAccess*)
set(prover interval.cpp prover.cpp prover_flow.cpp slice.cpp state.cpp)
list(TRANSFORM prover PREPEND ${PROJECT_SOURCE_DIR}/src/checks/bounds/proof/)
clarion_add_check_test(proof proof_test.cpp prover_test.cpp ${prover}
    SLOW Proof.LosesNoBadReadOfMany* Proof.TakesOut*)
add_dependencies(test_check_proof check_kernel_runner)
target_include_directories(test_check_proof PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_check_proof PRIVATE clarion_check_rows clarion_process clarion_unit fmt::fmt)
target_compile_definitions(test_check_proof PRIVATE CLARION_PARTS_FROM_BIN="${bin_to_lib}/clarion")
add_dependencies(test_check_kernel check_kernel_runner check_random_writes gpu_layer)
target_link_libraries(test_check_kernel PRIVATE clarion_process clarion_unit)
target_compile_definitions(test_check_kernel PRIVATE CLARION_PARTS_FROM_BIN="${bin_to_lib}/clarion")

clarion_add_check_test(copies copies_test.cpp SLOW AsyncCopy.Finds* AsyncCopy.Leaves* AsyncCopy.Bars* AsyncCopy.Says*)
add_dependencies(test_check_copies check_kernel_runner)
