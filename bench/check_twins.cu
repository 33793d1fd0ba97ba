// check_twins SIDE RUNS NAME: times one CUDA twin of check_kernels.cl on the inputs and ranges of check.cpp,
// for check.py to run with and without compute-sanitizer. SIDE is a multiple of 64.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

constexpr int tile = 16;
constexpr int group = 256;

__device__ unsigned global_x() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned global_y() {
    return blockIdx.y * blockDim.y + threadIdx.y;
}

__global__ void saxpy(const float* x, const float* y, float* out, float a) {
    const size_t i = global_x();
    out[i] = a * x[i] + y[i];
}

__global__ void stencil(const float* in, float* out, int width, int height) {
    const int x = global_x(), y = global_y();
    const int left = max(x - 1, 0), right = min(x + 1, width - 1);
    const int up = max(y - 1, 0), down = min(y + 1, height - 1);
    out[y * width + x] = 4 * in[y * width + x] - in[y * width + left] - in[y * width + right] -
                         in[up * width + x] - in[down * width + x];
}

__global__ void matrix_product(const float* a, const float* b, float* c, int n) {
    __shared__ float tile_a[tile][tile], tile_b[tile][tile];
    const int x = threadIdx.x, y = threadIdx.y;
    const int column = global_x(), row = global_y();
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < tile; ++k) sum += tile_a[y][k] * tile_b[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void reduction(const float* in, float* sums) {
    extern __shared__ float partial[];
    const int item = threadIdx.x;
    partial[item] = in[global_x()];
    __syncthreads();
    for (int half_size = blockDim.x / 2; half_size > 0; half_size /= 2) {
        if (item < half_size) partial[item] += partial[item + half_size];
        __syncthreads();
    }
    if (item == 0) sums[blockIdx.x] = partial[0];
}

__global__ void histogram(const float* in, unsigned* counts, int n) {
    __shared__ unsigned bins[group];
    const int item = threadIdx.x;
    bins[item] = 0;
    __syncthreads();
    for (int i = global_x(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[static_cast<int>(in[i])], 1);
    __syncthreads();
    atomicAdd(&counts[item], bins[item]);
}

__global__ void n_body(const float4* bodies, float4* forces, int n) {
    const float4 own = bodies[global_x()];
    float4 force{};
    for (int j = 0; j < n; ++j) {
        const float4 other = bodies[j];
        const float3 apart{other.x - own.x, other.y - own.y, other.z - own.z};
        const float closeness = rsqrtf(apart.x * apart.x + apart.y * apart.y + apart.z * apart.z + 1);
        const float pull = other.w * closeness * closeness * closeness;
        force = {force.x + apart.x * pull, force.y + apart.y * pull, force.z + apart.z * pull, 0};
    }
    forces[global_x()] = force;
}

namespace {

[[noreturn]] void fail(const char* cause) {
    std::fprintf(stderr, "check_twins: %s\n", cause);
    std::exit(1);
}

void require(cudaError_t status) {
    if (status != cudaSuccess) fail(cudaGetErrorString(status));
}

float* upload(const std::vector<float>& values) {
    float* copy = nullptr;
    require(cudaMalloc(&copy, values.size() * sizeof(float)));
    require(cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
    return copy;
}

/// A launch, and what it leaves first in its output.
struct Twin {
    std::function<void()> launch;
    double first = 0;
};

Twin twin_called(const std::string& name, int side, const std::vector<float>& values, float* out) {
    const int count = side * side;
    const float* in = upload(values);
    if (name == "saxpy") {
        const float* y = upload(values);
        return {[=] { saxpy<<<count / group, group>>>(in, y, out, 2); }, 3 * values[0]};
    }
    if (name == "stencil")
        return {[=] { stencil<<<dim3(side / 64, side / 4), dim3(64, 4)>>>(in, out, side, side); },
                2 * values[0] - values[1] - values[side]};
    if (name == "reduction")
        return {[=] { reduction<<<count / group, group, group * sizeof(float)>>>(in, out); },
                std::accumulate(values.begin(), values.begin() + group, 0.0)};
    if (name == "histogram")
        return {[=] {
                    histogram<<<std::max(count / 64 / group, 1), group>>>(
                        in, reinterpret_cast<unsigned*>(out), count);
                },
                static_cast<double>(std::count(values.begin(), values.end(), 0.0F))};
    double sum = 0;
    if (name == "matrix_product") {
        const int n = side / 4;
        for (int k = 0; k < n; ++k) sum += values[k] * values[k * n];
        return {[=] { matrix_product<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(in, in, out, n); }, sum};
    }
    if (name != "n_body") fail("there is no such kernel");
    const int n = 4 * side;
    for (int j = 0; j < 4 * n; j += 4) {
        const auto apart = [&](int axis) { return double{values[j + axis] - values[axis]}; };
        sum +=
            apart(0) * values[j + 3] / std::pow(std::hypot(std::hypot(apart(0), apart(1), apart(2)), 1), 3);
    }
    return {[=] {
                n_body<<<n / 64, 64>>>(reinterpret_cast<const float4*>(in), reinterpret_cast<float4*>(out),
                                       n);
            },
            sum};
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) fail("give it SIDE RUNS NAME");
    const int side = std::atoi(argv[1]);
    const std::string name = argv[3];
    std::vector<float> values(side * side);
    float* out = upload(values);
    std::minstd_rand random(1);
    std::generate(values.begin(), values.end(), [&] { return static_cast<float>(random() % group); });
    const Twin twin = twin_called(name, side, values, out);

    cudaEvent_t start = nullptr;
    cudaEvent_t end = nullptr;
    require(cudaEventCreate(&start));
    require(cudaEventCreate(&end));
    std::vector<float> times(1 + std::atoi(argv[2]));  // The first is a warm-up.
    for (float& time : times) {
        require(cudaMemset(out, 0, group * sizeof(unsigned)));
        require(cudaEventRecord(start));
        twin.launch();
        require(cudaGetLastError());
        require(cudaEventRecord(end));
        require(cudaEventSynchronize(end));
        require(cudaEventElapsedTime(&time, start, end));
    }

    float number = 0;
    unsigned count = 0;
    require(cudaMemcpy(&number, out, sizeof number, cudaMemcpyDeviceToHost));
    require(cudaMemcpy(&count, out, sizeof count, cudaMemcpyDeviceToHost));
    const double first = name == "histogram" ? count : double{number};
    if (!(std::abs(first - twin.first) <= 1e-2 + 1e-4 * std::abs(twin.first))) fail("its result is wrong");
    std::sort(times.begin() + 1, times.end());
    std::printf("%s\t%g\n", name.c_str(), times[times.size() / 2]);
}
