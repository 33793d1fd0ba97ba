// cl_intel_subgroups' block reads and writes, in one group of 16. Correct; with -DFAULTY, marked as faults.cl is.

#ifdef FAULTY
#define SLIP 4
#else
#define SLIP 0
#endif

#define IN_EIGHTS __attribute__((intel_reqd_sub_group_size(8)))

IN_EIGHTS kernel void to_the_very_end(global uint* out, global const uint* in) {
    const int start = 32 * get_sub_group_id();
    const uint4 values = intel_sub_group_block_read4(in + start + SLIP);  //! out-of-bounds 8 of 'in'
    intel_sub_group_block_write4(out + start + SLIP, values);             //! out-of-bounds 8 of 'out'
}

IN_EIGHTS kernel void reads_what_was_written(global uint* out, global uint* fresh) {
    global uint* own = fresh + 32 * get_sub_group_id();
    intel_sub_group_block_write2(own, (uint2)(1, 2));
    out[get_global_id(0)] = intel_sub_group_block_read(own + 8 + 2 * SLIP);  //! uninitialized 16 of 'fresh'
}

IN_EIGHTS kernel void aligned_to_write(global uint* out, global const uint* in) {
    const int start = 16 * get_sub_group_id();
    const uint value = intel_sub_group_block_read(in + start + 1);
    intel_sub_group_block_write(out + start + SLIP / 2, value);  //! misaligned 16 not aligned to 16 bytes
}

#ifdef cl_intel_subgroups_short
IN_EIGHTS kernel void shorts(global ushort* out, global const ushort* in) {
    const int start = 64 * get_sub_group_id();
    const ushort8 values = intel_sub_group_block_read_us8(in + start + SLIP);  //! out-of-bounds 8 of 'in'
    intel_sub_group_block_write_us8(out + start + 2 * SLIP, values);           //! out-of-bounds 8 of 'out'
}
#endif
