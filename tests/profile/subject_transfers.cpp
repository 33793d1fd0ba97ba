// Transfers that are wasted, and others that only look so. Each step goes round ten times. Element 100 lies
// outside what the profiler samples.

#include <sys/mman.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "subject.hpp"

namespace subject {

namespace {

using Floats = std::vector<float>;
using Triple = std::array<std::size_t, 3>;

Floats ramp(float first = 0) {
    Floats values(items);
    std::iota(values.begin(), values.end(), first);
    return values;
}

void upload(const Floats& values, cl_mem to = setup().buffer, cl_bool blocks = CL_TRUE) {
    clEnqueueWriteBuffer(setup().queue, to, blocks, 0, values.size() * sizeof(float), values.data(), 0,
                         nullptr, nullptr);
}

void download(Floats& values, cl_bool blocks = CL_TRUE) {
    clEnqueueReadBuffer(setup().queue, setup().buffer, blocks, 0, values.size() * sizeof(float),
                        values.data(), 0, nullptr, nullptr);
    if (blocks == CL_FALSE) clFinish(setup().queue);
}

void run(const char* kernel) {
    launch(kernel, setup().queue);
}

template <class Turn>
void go_round(Turn turn) {
    Floats values = ramp();
    for (int index = 0; index < 10; ++index) turn(values, static_cast<float>(index));
    clFinish(setup().queue);
}

void start_with_a_ramp() {
    upload(ramp());
    run("spin");
}

void upload_rectangles(bool changes_inside) {
    go_round([&](Floats& values, float turn) {
        constexpr Triple origin{16, 2, 0};
        constexpr Triple region{200, 40, 1};
        values[changes_inside ? 3 * 64 + 10 : 3 * 64 + 60] = turn;
        clEnqueueWriteBufferRect(setup().queue, setup().buffer, CL_TRUE, origin.data(), origin.data(),
                                 region.data(), 256, 0, 256, 0, values.data(), 0, nullptr, nullptr);
        run("idle");
    });
}

void upload_images() {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_mem image = clCreateImage2D(setup().context, 0, &format, 60, 64, 0, nullptr, nullptr);
    go_round([&](Floats& values, float) {
        constexpr Triple origin{};
        constexpr Triple region{60, 64, 1};
        clEnqueueWriteImage(setup().queue, image, CL_TRUE, origin.data(), region.data(), 256, 0,
                            values.data(), 0, nullptr, nullptr);
        clEnqueueCopyImageToBuffer(setup().queue, image, setup().buffer, origin.data(), region.data(), 0, 0,
                                   nullptr, nullptr);
    });
}

void upload_behind_a_user_event() {
    go_round([](Floats& values, float) {
        cl_event gate = clCreateUserEvent(setup().context, nullptr);
        clEnqueueWriteBuffer(setup().queue, setup().buffer, CL_FALSE, 0, bytes, values.data(), 1, &gate,
                             nullptr);
        run("idle");
        clSetUserEventStatus(gate, CL_COMPLETE);
    });
}

void upload_to_a_sub_buffer() {
    const cl_buffer_region half{bytes / 2, bytes / 2};
    cl_mem part = clCreateSubBuffer(setup().buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, nullptr);
    go_round([&](Floats&, float turn) {
        upload(Floats(items / 2, turn), part);
        run("idle");
    });
    clReleaseMemObject(part);
}

void make_and_drop_buffers() {
    go_round([](Floats& values, float turn) {
        values[0] = turn;
        clReleaseMemObject(
            clCreateBuffer(setup().context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr));
    });
}

void upload_to_new_buffers(bool releases) {
    go_round([&](Floats& values, float) {
        cl_mem copy = clCreateBuffer(setup().context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), nullptr);
        clEnqueueCopyBuffer(setup().queue, copy, setup().buffer, 0, 0, bytes, 0, nullptr, nullptr);
        if (releases) clReleaseMemObject(copy);
    });
}

std::atomic<bool> signal_given = false;

/// False where the device has no native kernels.
bool queue_on_host(void (*function)(void*)) {
    cl_device_exec_capabilities abilities = 0;
    clGetDeviceInfo(setup().device, CL_DEVICE_EXECUTION_CAPABILITIES, sizeof abilities, &abilities, nullptr);
    if ((abilities & CL_EXEC_NATIVE_KERNEL) == 0) return false;
    clEnqueueNativeKernel(setup().queue, function, &abilities, sizeof abilities, 0, nullptr, nullptr, 0,
                          nullptr, nullptr);
    clFlush(setup().queue);
    return true;
}

void await_signal(void* /*unused*/ = nullptr) {
    while (!signal_given) std::this_thread::yield();
}

/// The program knows that the download has ended, though the layer has seen no wait.
void unmap_a_download() {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    start_with_a_ramp();
    clEnqueueReadBuffer(setup().queue, setup().buffer, CL_FALSE, 0, bytes, memory, 0, nullptr, nullptr);
    if (queue_on_host([](void*) { signal_given = true; })) {
        await_signal();
        munmap(memory, bytes);
    }
    clFinish(setup().queue);
}

void upload_behind_a_native_kernel() {
    const Floats values = ramp();
    start_with_a_ramp();
    if (!queue_on_host(await_signal)) return;
    upload(values, setup().buffer, CL_FALSE);
    run("idle");
    signal_given = true;
    clFinish(setup().queue);
}

/// The host's memory still holds older bytes when each upload is queued.
void travel_in_the_queue() {
    start_with_a_ramp();
    go_round([](Floats& values, float) {
        clEnqueueReadBuffer(setup().queue, setup().buffer, CL_FALSE, 0, bytes, values.data(), 0, nullptr,
                            nullptr);
        upload(values, setup().buffer, CL_FALSE);
        run("nudge");
    });
}

/// The driver refuses it, and must get to do so.
void upload_too_much() {
    const Floats values = ramp();
    start_with_a_ramp();
    clEnqueueWriteBuffer(setup().queue, setup().buffer, CL_TRUE, 0, std::size_t{1} << 40, values.data(), 0,
                         nullptr, nullptr);
    clEnqueueWriteBuffer(setup().queue, setup().buffer, CL_TRUE, 0, bytes, nullptr, 0, nullptr, nullptr);
    clFinish(setup().queue);
}

void travel(cl_bool blocks, bool changes) {
    upload(ramp());
    go_round([&](Floats& values, float) {
        run("nudge");
        download(values, blocks);
        if (changes) values[100] += 1;
        upload(values);
    });
    run("idle");
}

}  // namespace

Steps transfer_steps() {
    // clang-format off
    return {
        {"same_upload", [] { go_round([](Floats& values, float) { upload(values); run("idle"); }); }},
        {"same_upload_without_blocking", [] { go_round([](Floats& values, float) { upload(values, setup().buffer, CL_FALSE); run("idle"); }); }},
        {"same_rectangle", [] { upload_rectangles(false); }},
        {"same_image", upload_images},
        {"host_changes_one", [] { go_round([](Floats& values, float turn) { values[100] = turn; upload(values); run("idle"); }); }},
        {"host_changes_rectangle", [] { upload_rectangles(true); }},
        {"kernel_changes_one", [] { go_round([](Floats& values, float) { upload(values); run("nudge"); }); }},
        {"reset_flag", [] { go_round([](Floats&, float) { upload(Floats(1)); run("idle"); }); }},
        {"behind_user_event", upload_behind_a_user_event},
        {"sub_buffer", upload_to_a_sub_buffer},
        {"same_download", [] { start_with_a_ramp(); go_round([](Floats& values, float) { download(values); }); }},
        {"download_after_kernel", [] { start_with_a_ramp(); go_round([](Floats& values, float) { run("idle"); download(values); }); }},
        {"download_over_changes", [] { start_with_a_ramp(); go_round([](Floats& values, float) { download(values); values[0] = -1; }); }},
        {"round_trip", [] { travel(CL_TRUE, false); }},
        {"round_trip_without_blocking", [] { travel(CL_FALSE, false); }},
        {"changed_on_the_way", [] { travel(CL_TRUE, true); }},
        {"overwritten", [] { go_round([](Floats&, float turn) { upload(ramp(turn)); }); run("idle"); }},
        {"never_read", [] { upload(ramp()); }},
        {"dropped", make_and_drop_buffers},
        {"unmapped_download", unmap_a_download},
        {"same_coefficients", [] { go_round([](Floats&, float) { upload({1, 2, 3, 4, 5, 6, 7, 8, 9}); run("idle"); }); }},
        {"changes_after_a_while", [] { go_round([](Floats& values, float turn) { values[100] = std::max(turn, 2.0F); upload(values); run("idle"); }); }},
        {"same_to_new_buffers", [] { upload_to_new_buffers(true); }},
        {"same_start_for_all", [] { upload_to_new_buffers(false); }},
        {"round_trip_in_the_queue", travel_in_the_queue},
        {"behind_native_kernel", upload_behind_a_native_kernel},
        {"refused", upload_too_much},
    };
    // clang-format on
}

}  // namespace subject
