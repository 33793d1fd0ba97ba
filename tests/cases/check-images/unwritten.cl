// Launches are of 8 work-items. Images are 8 wide and 4 high.

const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

void put(write_only image2d_t to, int x, int y) {
    write_imagef(to, (int2)(x, y), 1);
}

kernel void draw(int count, write_only image2d_t drawn, write_only image1d_buffer_t line, global float4* cells) {
    const int x = get_global_id(0);
    if (x >= count) return;
    for (int y = 0; y < 4; ++y) put(drawn, x, y);
    write_imagef(line, x, 1);
    cells[x] = 1;
}

// Each lacks its last column in the faulty form.
kernel void look(global float4* out, read_only image2d_t written, read_only image2d_t filled,
                 read_only image2d_t copied, read_only image2d_t unpacked, read_only image2d_t mapped,
                 read_only image2d_t drawn, global float4* under_line, read_only image1d_buffer_t over_cells) {
    const int x = get_global_id(0);
    const int2 at = (int2)(x, 3);
    float4 sum = read_imagef(written, border, at + 100);
    sum += read_imagef(written, at);  //! uninitialized 1 (7, 0, 0) read pixel (7, 3) of 'written' (argument 1, a 2D image of 8 x 4 pixels)
    sum += read_imagef(filled, at);  //! uninitialized 1 pixel (7, 3) of 'filled'
    sum += read_imagef(copied, at);  //! uninitialized 1 pixel (7, 3) of 'copied'
    sum += read_imagef(unpacked, at);  //! uninitialized 1 pixel (7, 3) of 'unpacked'
    sum += read_imagef(mapped, at);  //! uninitialized 1 pixel (7, 3) of 'mapped'
    sum += read_imagef(drawn, border, at);  //! uninitialized 1 pixel (7, 3) of 'drawn'
    sum += under_line[x];  //! uninitialized 1 element 7 of 'under_line'
    sum += read_imagef(over_cells, x);  //! uninitialized 1 pixel (7) of 'over_cells'
    out[x] = sum;
}
