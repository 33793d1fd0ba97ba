// Hands the host `__clarion_answers`, a string that is defined after this text, behind one character that
// says whether pointers are generic. No macro tells that: PoCL claims OpenCL C 2.0 when asked to, and has
// none.

#define __CLARION_QUOTE(text) #text
#define __CLARION_EXPANSION(macro) __CLARION_QUOTE(macro)

#define __CLARION_PROBE                                                              \
    __kernel void clarion_probe(__global char* answers, uint capacity) {             \
        answers[0] = __builtin_types_compatible_p(int*, __private int*) ? '0' : '1'; \
        for (uint i = 0; i < sizeof __clarion_answers && i + 1 < capacity; ++i)      \
            answers[i + 1] = __clarion_answers[i];                                   \
    }
