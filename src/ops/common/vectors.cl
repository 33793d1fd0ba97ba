// Vectors whose types and width are parameters.
//
// LANES  elements in a vector

// Without AVX-512, Clang would print a note for every call with a wide vector.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)

// VECTOR(float) is float4, and VECTOR(vload) is vload4.
#define VECTOR(name) JOIN(name, LANES)
#define CONVERT(type, vector) VECTOR(JOIN(convert_, type))(vector)
