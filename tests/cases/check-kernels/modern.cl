// OpenCL C 3.0, with whichever of its features the device has.

int sum_of(global atomic_int* counter) {
    return atomic_load_explicit(counter, memory_order_relaxed, memory_scope_work_group);  //! out-of-bounds 16 with atomic_load_explicit
}

#ifdef __opencl_c_generic_address_space
int pick(const int* values, int index) { return values[index]; }
#else
#define pick(values, index) (values)[index]
#endif

kernel void modern(global int* out, global atomic_int* other, local int* scratch) {
    const int i = get_global_linear_id();
    scratch[i] = i;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    int expected = 200 + i;
    atomic_compare_exchange_strong_explicit(other + i, &expected, 5, memory_order_relaxed, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_add_explicit(other + 49 + i, 1, memory_order_relaxed, memory_scope_work_group);  //! out-of-bounds 1 wrote element 64 of 'other'
    out[i] = sum_of(other - 1) + pick(scratch, 15 - i) + pick(&expected, 0) + pick(out, i);
}
