// Hands the host `__clarion_answers`, a string that is defined after this text. See driver_macros.cpp.

#define __CLARION_QUOTE(text) #text
#define __CLARION_EXPANSION(macro) __CLARION_QUOTE(macro)

#define __CLARION_PROBE                                                     \
    __kernel void clarion_probe(__global char* answers, uint capacity) {    \
        for (uint i = 0; i < sizeof __clarion_answers && i < capacity; ++i) \
            answers[i] = __clarion_answers[i];                              \
    }
