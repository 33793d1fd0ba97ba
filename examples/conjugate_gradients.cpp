// Solves Poisson's equation on a square grid, with the boundary held at 0.

#include <clarion/clarion.hpp>

#include <iostream>

namespace {

constexpr int side = 128;

constexpr const char* source = R"(
kernel void laplacian(global float* out, global const float* u, int side) {
    const int x = get_global_id(0), y = get_global_id(1), i = y * side + x;
    out[i] = 4 * u[i] - (x > 0 ? u[i - 1] : 0) - (x < side - 1 ? u[i + 1] : 0)
                      - (y > 0 ? u[i - side] : 0) - (y < side - 1 ? u[i + side] : 0);
})";

}  // namespace

int main() {
    const clarion::Context context;
    const clarion::Kernel laplacian = context.build(source).kernel("laplacian");
    const clarion::Range grid{side, side};

    // The right-hand side is made from a known answer.
    std::vector<float> answer(std::size_t{side} * side);
    for (std::size_t i = 0; i < answer.size(); ++i) answer[i] = static_cast<float>(i * i % 101) / 100;
    const auto r = context.allocate<float>(answer.size());
    laplacian.submit(grid, r, context.upload(answer), side);

    const auto u = context.allocate<float>(r.size());
    const auto p = context.allocate<float>(r.size());
    const auto q = context.allocate<float>(r.size());
    u.fill(0);
    r.copy_to(p);

    clarion::DeviceScalar<float> rr = clarion::reduce(context, "x * x", r);
    clarion::DeviceScalar<float> pq(context);
    clarion::DeviceScalar<float> previous(context);
    const float goal = 1e-12F * rr.download();
    int steps = 0;
    while (steps % 50 != 0 || rr.download() > goal) {  // Only this waits for the device.
        laplacian.submit(grid, q, p, side);
        clarion::reduce_into(context, pq, "x * y", p, q);
        clarion::map_into(context, u, "z > 0 ? x + y / z * w : x", u, rr, pq, p);
        clarion::map_into(context, r, "z > 0 ? x - y / z * w : x", r, rr, pq, q);
        std::swap(rr, previous);
        clarion::reduce_into(context, rr, "x * x", r);
        clarion::map_into(context, p, "z > 0 ? x + y / z * w : x", r, rr, previous, p);
        ++steps;
    }

    clarion::validate(u.download(), answer, {.absolute = 1e-3});
    std::cout << "solved in " << steps << " steps\n";
}
