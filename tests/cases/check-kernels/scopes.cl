// OpenCL C 2.0's memory model. Marked as races.cl is, with two groups of 16. other[n] starts as 200 + n.

#define IS_LAST(n, order, scope) (atomic_fetch_add_explicit(&other[n], 1, order, scope) == 201 + n)

kernel void orders(global int* out, global atomic_int* other) {
    const int g = get_group_id(0);
    if (get_local_id(0) != 0) return;
    out[g] = 1;
    if (IS_LAST(0, memory_order_acq_rel, memory_scope_device)) out[2] = out[1 - g];

    out[4 + g] = 1;
    if (IS_LAST(1, memory_order_acquire, memory_scope_device)) out[6] = out[5 - g];  //! data-race 1 at line 11

    out[8 + g] = 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
    if (IS_LAST(2, memory_order_acquire, memory_scope_device)) out[10] = out[9 - g];  //! data-race 1 at line 14

    out[12 + g] = 1;
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    if (IS_LAST(3, memory_order_acquire, memory_scope_device)) out[14] = out[13 - g];

    for (int free = 204; !atomic_compare_exchange_strong_explicit(&other[4], &free, 0, memory_order_acquire,
                                                                  memory_order_relaxed, memory_scope_device);)
        free = 204;
    out[16] += 1;
    atomic_store_explicit(&other[4], 204, memory_order_release, memory_scope_device);
}

#define ADD(n, scope) atomic_fetch_add_explicit(&other[n], 1, memory_order_relaxed, scope)

kernel void scopes(global int* out, global atomic_int* other) {
    ADD(0, memory_scope_work_group);  //! data-race * the scope of one does not hold the other's work-item
    ADD(1 + get_group_id(0), memory_scope_work_group);
    if (get_global_id(0) == 20) atomic_init(&other[3], 0);
    ADD(3, memory_scope_device);  //! data-race * with atomic_init
}
