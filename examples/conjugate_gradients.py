"""Solves Poisson's equation on a square grid, with the boundary held at 0."""

import clarion
import numpy as np

SOURCE = """
kernel void laplacian(global float* out, global const float* u, int side) {
    const int x = get_global_id(0), y = get_global_id(1), i = y * side + x;
    out[i] = 4 * u[i] - (x > 0 ? u[i - 1] : 0) - (x < side - 1 ? u[i + 1] : 0)
                      - (y > 0 ? u[i - side] : 0) - (y < side - 1 ? u[i + side] : 0);
}"""

side = 128
context = clarion.Context()
laplacian = context.build(SOURCE).kernel("laplacian")

# The right-hand side is made from a known answer.
answer = np.random.default_rng(1).random((side, side), np.float32)
u, r, p, q = (context.allocate(answer.shape, np.float32) for _ in range(4))
laplacian((side, side), r, context.upload(answer), side)
u.fill(0)
r.copy_to(p)

rr = clarion.reduce("x * x", r)
goal = 1e-12 * float(rr)
steps = 0
while steps % 50 != 0 or float(rr) > goal:  # Only this waits for the device.
    laplacian((side, side), q, p, side)
    pq = clarion.reduce("x * y", p, q)
    clarion.map("z > 0 ? x + y / z * w : x", u, rr, pq, p, out=u)
    clarion.map("z > 0 ? x - y / z * w : x", r, rr, pq, q, out=r)
    previous, rr = rr, clarion.reduce("x * x", r)
    clarion.map("z > 0 ? x + y / z * w : x", r, rr, previous, p, out=p)
    steps += 1

np.testing.assert_allclose(u.download(), answer, atol=1e-3)
print(f"solved in {steps} steps")
