clarion_add_test(blur
    blur_test.cpp cpu_test.cpp gaps_test.cpp gpu_plan_test.cpp property_test.cpp reference_test.cpp
    specialisation_test.cpp strips_test.cpp
    # Each compiles 6 to 12 programs.
    SLOW *.Is16BitExact/* *.IsExactForSigned* *.KeepsDoubles* *.LeavesOutMissingIntegers/* *.LeavesOutMissingSamplesOf*
        *.TakesWindowsLarger* Specialisation.*Other* Specialisation.NoRadius* Specialisation.KeepsEveryBit*
        *.HoldsAtTheLimitsOfItsSums/ForGpu *.KeepsAFlatFloatImageFlat/ForGpu *.LeavesOutMissingFloats/ForGpu
        *.Is8BitExact/ForGpu)
