// The programs that profile_cost.py runs with and without `clarion profile`. Their queue has no profiling, as
// most programs' have none.
//
//     bench_profile calibrate | queued TURNS | awaited TURNS | fresh | same | round-trip | calls COUNT
//     BETWEEN_WAITS

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <ctime>
#include <numeric>

#include "harness.hpp"

namespace {

using namespace clarion;

void require(cl_int status) {
    if (status != CL_SUCCESS) throw Error(fmt::format("an OpenCL call gave status {}", status));
}

class PlainProgram {
public:
    explicit PlainProgram(std::size_t count)
        : values(count),
          buffer_(context_.upload(values)),
          queue_(clCreateCommandQueue(context_.handle(), context_.device().handle, 0, nullptr)),
          kernel_(clCreateKernel(program_.handle(), "count", nullptr)) {
        cl_mem memory = buffer_.handle();
        require(clSetKernelArg(kernel_, 0, sizeof(cl_mem), static_cast<void*>(&memory)));
        bench::report("device", context_.device().name);
    }

    /// Adds 1 to each of the first `items` values.
    void launch(std::size_t items, cl_int turns) {
        constexpr std::size_t group = 64;
        require(clSetKernelArg(kernel_, 1, sizeof turns, &turns));
        require(clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &items, &group, 0, nullptr, nullptr));
    }

    void finish() { require(clFinish(queue_)); }

    void upload() {
        require(clEnqueueWriteBuffer(queue_, buffer_.handle(), CL_TRUE, 0, bytes(), values.data(), 0, nullptr,
                                     nullptr));
    }

    void download() {
        require(clEnqueueReadBuffer(queue_, buffer_.handle(), CL_TRUE, 0, bytes(), values.data(), 0, nullptr,
                                    nullptr));
    }

    void expect_first(std::size_t expected) {
        download();
        validate(std::span(values).first(1), std::array{expected});
    }

    /// In a full queue, where no core has to wake.
    double kernel_ms(std::size_t items, cl_int turns) {
        constexpr int launches = 100;
        const auto fill_queue = [&] {
            for (int index = 0; index < launches; ++index) launch(items, turns);
            finish();
        };
        return bench::host_ms(fill_queue, 3) / launches;
    }

    std::vector<cl_uint> values;

private:
    [[nodiscard]] std::size_t bytes() const { return values.size() * sizeof(cl_uint); }

    Context context_;
    Program program_ = context_.build(R"(
        kernel void count(global uint* values, int turns) {
            uint odd = 2 * get_global_id(0) + 1;
            for (int turn = 0; turn < turns; ++turn) odd = odd * odd + 2 * turn;
            values[get_global_id(0)] += odd * odd % 8;
        })");
    Buffer<cl_uint> buffer_;
    cl_command_queue queue_;
    cl_kernel kernel_;
};

constexpr std::size_t kernel_items = 1 << 14;

void calibrate() {
    PlainProgram program(kernel_items);
    cl_int turns = 1;
    while (program.kernel_ms(kernel_items, turns) < 0.05) turns *= 2;
    while (program.kernel_ms(kernel_items, turns) < 0.1) turns += turns / 10 + 1;
    bench::report("turns", turns);
    bench::report("ms", program.kernel_ms(kernel_items, turns));
}

void launch_kernels(cl_int turns, bool awaits_each) {
    constexpr std::size_t launches = 4000;
    PlainProgram program(kernel_items);
    program.launch(kernel_items, turns);
    program.finish();
    bench::report("ms", bench::time_once_ms([&] {
                      for (std::size_t launch = 0; launch < launches; ++launch) {
                          program.launch(kernel_items, turns);
                          if (awaits_each) program.finish();
                      }
                      program.finish();
                  }));
    program.expect_first(launches + 1);
}

/// "fresh" wastes nothing, and the other two have the profiler compare bytes.
void transfer(const std::string& job) {
    constexpr cl_uint rounds = 100;
    PlainProgram program(1 << 22);
    std::iota(program.values.begin(), program.values.end(), 0);
    program.launch(64, 0);
    program.finish();
    bench::report("ms", bench::time_once_ms([&] {
                      for (cl_uint round = 0; round < rounds; ++round) {
                          if (job == "fresh") ++program.values[1];
                          program.upload();
                          if (job == "same") {
                              program.upload();
                          } else {
                              program.launch(64, 0);
                              program.download();
                          }
                      }
                  }));
    program.expect_first(job == "same" ? 0 : rounds);
}

double thread_microseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e6 * static_cast<double>(time.tv_sec) + 1e-3 * static_cast<double>(time.tv_nsec);
}

void call(std::size_t launches, std::size_t between_waits) {
    PlainProgram program(64);
    program.launch(64, 0);
    program.finish();
    const double start = thread_microseconds();
    for (std::size_t launch = 1; launch <= launches; ++launch) {
        program.launch(64, 0);
        if (launch % between_waits == 0) program.finish();
    }
    bench::report("us", (thread_microseconds() - start) / static_cast<double>(launches));
    program.expect_first(launches + 1);
}

}  // namespace

int main(int argc, char** argv) {
    return bench::run(argc, argv, [](const std::vector<std::string>& words) {
        const std::string& job = words.at(0);
        if (job == "calibrate") return calibrate();
        if (job == "queued" || job == "awaited")
            return launch_kernels(std::stoi(words.at(1)), job == "awaited");
        if (job == "calls") return call(std::stoul(words.at(1)), std::stoul(words.at(2)));
        transfer(job);
    });
}
