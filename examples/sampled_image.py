# sampled_image.py
"""Enlarges frames through a linear sampler, while the next is uploaded and the last downloaded."""

import clarion
import numpy as np

SOURCE = """
    kernel void enlarge(read_only image2d_t frame, sampler_t sampler, global float* large) {
        const int x = get_global_id(0), y = get_global_id(1);
        large[y * get_global_size(0) + x] = read_imagef(frame, sampler, (float2)(x + 0.5f, y + 0.5f) / 2).x;
    }
"""
COUNT, HEIGHT, WIDTH = 8, 256, 512

context = clarion.Context()
uploads, downloads = context.new_queue(), context.new_queue()
enlarge = context.build(SOURCE).kernel("enlarge")
linear = clarion.Sampler("linear", "clamp_to_edge")
pixels = clarion.Range(2 * WIDTH, 2 * HEIGHT).in_groups_of(32, 8)

frames = context.pinned((COUNT, HEIGHT, WIDTH), np.float32)
results = context.pinned((COUNT, 2 * HEIGHT, 2 * WIDTH), np.float32)
np.random.default_rng(0).random(dtype=np.float32, out=frames.host())

# Two of each, so that a transfer can use one while the kernel uses the other.
textures = [context.texture(frames.shape[1:], np.float32, access="read_only") for _ in range(2)]
buffers = [context.allocate(results.shape[1:], np.float32) for _ in range(2)]
for n in range(COUNT):
    uploads.copy(frames[n], textures[n % 2])
    enlarge(pixels, frame=textures[n % 2], sampler=linear, large=buffers[n % 2])
    downloads.copy(buffers[n % 2], results[n])

# Along each axis, a new pixel is three quarters of the nearest old one and a quarter of the next.
expected = frames.host()
for axis in (1, 2):
    new = np.arange(2 * expected.shape[axis])
    nearest, second = (expected.take(old, axis, mode="clip") for old in (new // 2, new // 2 + 2 * (new % 2) - 1))
    expected = 0.75 * nearest + 0.25 * second
assert np.allclose(results.host(), expected, rtol=0, atol=1e-5)
print(f"enlarged {COUNT} frames on {context.device.name}")
