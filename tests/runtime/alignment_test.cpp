#include "runtime/program/program_state.hpp"
#include "support/support.hpp"

namespace clarion::test {
namespace {

TEST(AssumedAlignment, IsThatOfTheLargestTypeThatASourceCanName) {
    using detail::alignment_assumed_in;
    EXPECT_EQ(alignment_assumed_in("kernel void k(global float* x) { x[0] = vload8(0, x).s1; }"), 8);
    EXPECT_EQ(alignment_assumed_in("*(global float3*)x"), 16);
    EXPECT_EQ(alignment_assumed_in("-DT=double8 kernel void k(global T* x);"), 64);
    EXPECT_EQ(alignment_assumed_in("#define VECTOR(n) float##n"), 128);
    EXPECT_EQ(alignment_assumed_in("typedef float wide __attribute__((ext_vector_type(8)));"), 128);
}

}  // namespace
}  // namespace clarion::test
