// What not every device has. `fault` is 1, or 0 for the mended form, and launches are of 8 work-items.

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

// `in` and `out` are one image, and only the third row of `pitched` is written.
kernel void optional(int fault, read_write image2d_t in, read_write image2d_t out, write_only image3d_t volume,
                     read_only image2d_depth_t depths, read_only image2d_t pitched) {
    const int x = get_global_id(0);
    write_imagef(out, (int2)(x, 0), read_imagef(depths, (int2)(x, 3 + fault)));  //! out-of-bounds 8 (0, 4) in 'depths'
    write_imagef(volume, (int4)(x, 0, 1 + fault, 9), 1);  //! out-of-bounds 8 (0, 0, 2) in 'volume'
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    float4 sum = read_imagef(in, (int2)(x, fault));  //! uninitialized 8 pixel (0, 1) of 'in'
    sum += read_imagef(pitched, (int2)(x, 2 + fault));  //! uninitialized 8 pixel (0, 3) of 'pitched'
    write_imagef(out, (int2)(x, 2), sum);
}
