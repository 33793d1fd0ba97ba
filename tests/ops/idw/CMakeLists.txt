clarion_add_test(idw accuracy_test.cpp arrays_test.cpp cases_test.cpp cross_validation_test.cpp fast_test.cpp
    kd_tree_test.cpp limits_test.cpp long_jobs_test.cpp neighbours_test.cpp scene.cpp stages_test.cpp
    # Each compiles many programs.
    SLOW *.AnyPower/*float64 *.FortyTwoColumnsInThreeDimensions/* *.AnyNumberOfThem/* *.AMillionSamples/*
        */gpu_float64 *.MeuseLeavingOneOut*/* Stages/1.* IdwOnTheSphere.*InDouble IdwOnALesserDevice.WorkIsSplit*
        *.HoldsOnEveryLayout/*Solid* *.HoldsOnEveryLayout/*InDouble *.ProxiesHideNoPlace* *.HundredsOfRepeats*
        *.NoPowerOfAFineScan*)
