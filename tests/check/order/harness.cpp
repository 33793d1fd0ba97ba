#include "check/order/harness.hpp"

#include <clarion/device.hpp>

#include <cstdlib>

namespace clarion::test::order {

namespace {

constexpr const char* source = R"(
kernel void spread(global int* out, int first, int step) { out[first + step * get_global_id(0)] = 1; }

int twice(global int* p) { return 2 * *p; }
kernel void copy(global int* restrict out, global int* restrict in, int to, int from) {
    global int* source = in + from;
    if (to >= 0) out[to + get_global_id(0)] = twice(source + get_global_id(0));
}

// Each mode does one thing with the first 16 ints, or with `other`.
kernel void mixed(global int* data, int mode, constant int* other) {
    const int i = get_global_id(0);
    switch (mode) {
        case 0: atomic_inc(data + i); break;
        case 1: ((global uchar*)data)[4 * i] = 1; break;
        case 2: ((global uchar*)data)[4 * i + 1] = 1; break;
        case 3: vstore3((int3)(1), i, data); break;
        case 4: data[i] = other[i]; break;
    }
}

kernel void obscure(global int* data, int zero) {
    if (zero == 0) ((global int*)((size_t)data ^ zero))[get_global_id(0)] = 1;
}

#ifdef __IMAGE_SUPPORT__
constant sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
void put(int2 at, write_only image2d_t image, int4 value) { write_imagei(image, at, value); }
kernel void paint(read_only image2d_t in, write_only image2d_t out, int left, int width, int is_scaled) {
    const int2 at = (int2)(left + get_global_id(0) % width, get_global_id(0) / width);
    put(at, out, is_scaled ? read_imagei(in, scaled, convert_float2(at) / 32) : read_imagei(in, at));
}
#endif
)";

constexpr const char* playing_variable = "CLARION_TEST_PLAYS";
constexpr std::string_view mark = "start of ";

bool is_playing() {
    return std::getenv(playing_variable) != nullptr;
}

cl_device_id device() {
    return default_device().handle;
}

template <class Value>
Value ask_device(cl_device_info name) {
    Value value{};
    clGetDeviceInfo(device(), name, sizeof value, &value, nullptr);
    return value;
}

template <class Handle>
Handle made(Handle handle) {
    if (handle == nullptr) throw std::runtime_error("the case could not be set up");
    return handle;
}

cl_context context() {
    static cl_device_id only = device();
    static cl_context shared = made(clCreateContext(nullptr, 1, &only, nullptr, nullptr, nullptr));
    return shared;
}

cl_program program() {
    static cl_program shared = [] {
        const char* text = source;
        cl_program built = made(clCreateProgramWithSource(context(), 1, &text, nullptr, nullptr));
        require(clBuildProgram(built, 0, nullptr, "", nullptr, nullptr));
        return built;
    }();
    return shared;
}

cl_uint count_of(const Events& events) {
    return static_cast<cl_uint>(events.size());
}

const cl_event* list_of(const Events& events) {
    return events.empty() ? nullptr : events.data();
}

CheckedRun run_playing(const std::string& filter) {
    return run_checked({built_program("test_check_order"), "--gtest_filter=" + filter},
                       {std::string(playing_variable) + "=1"});
}

std::string& filter_of_cases() {
    static std::string filter;
    return filter;
}

/// Findings keep their order, so a failed call that names a part shows where the part's own begin.
std::vector<Reported> findings_in(const CheckedRun& run, const std::string& part) {
    std::vector<Reported> own;
    bool is_inside = false;
    for (const Reported& finding : run.findings) {
        if (finding.message.find(mark) != std::string::npos) {
            is_inside = finding.message.find(std::string(mark) + part + ";") != std::string::npos;
        } else if (is_inside) {
            own.push_back(finding);
        }
    }
    return own;
}

class Case : public testing::Test {
public:
    Case(std::string name, Expected expected, void (*play)(Stage&, bool))
        : name_(std::move(name)), expected_(std::move(expected)), play_(play) {}

    void TestBody() override { is_playing() ? play_both() : verify(); }

private:
    void play_both() const try {
        for (const bool faulty : {false, true}) {
            const std::string part = std::string(mark) + (faulty ? "faulty " : "mended ") + name_ + ";";
            clCreateKernel(program(), part.c_str(), nullptr);
            Stage stage;
            play_(stage, faulty);
        }
    } catch (const Unsupported&) {
        GTEST_SKIP();
    }

    void verify() const {
        static const CheckedRun run = run_playing(filter_of_cases());
        if (run.out.find("SKIPPED ] " + name_ + " ") != std::string::npos)
            GTEST_SKIP() << "the device lacks it";
        ASSERT_THAT(run.out, mentions("OK ] " + name_ + " ")) << run.err;
        EXPECT_THAT(run.unchecked_reasons, testing::IsEmpty());
        EXPECT_THAT(findings_in(run, "mended " + name_), testing::IsEmpty());
        const std::vector<Reported> findings = findings_in(run, "faulty " + name_);
        ASSERT_THAT(findings, testing::SizeIs(1));
        EXPECT_EQ(findings[0].kind, expected_.kind);
        std::string text = findings[0].message;
        for (const ReportedPlace& place : findings[0].places) text += "; " + place.role + " at";
        for (const std::string& part : expected_.parts) EXPECT_THAT(text, mentions(part));
    }

    std::string name_;
    Expected expected_;
    void (*play_)(Stage&, bool);
};

}  // namespace

void require(cl_int status) {
    if (status != CL_SUCCESS) throw std::runtime_error("a call failed with status " + std::to_string(status));
}

bool add_case(const char* suite, const char* name, Expected expected, void (*play)(Stage&, bool)) {
    const std::string full_name = std::string(suite) + "." + name;
    filter_of_cases() += full_name + ":";
    testing::RegisterTest(suite, name, nullptr, nullptr, __FILE__, __LINE__,
                          [full_name, expected = std::move(expected), play]() -> testing::Test* {
                              return new Case(full_name, expected, play);
                          });
    return true;
}

std::optional<CheckedRun> play_alone(const std::function<void()>& play) {
    if (is_playing()) {
        play();
        return std::nullopt;
    }
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    CheckedRun run = run_playing(std::string(test.test_suite_name()) + "." + test.name());
    EXPECT_EQ(run.program_status, 0) << run.out << run.err;
    return run;
}

Stage::~Stage() {
    for (cl_command_queue queue : queues_) clFlush(queue);
    for (cl_command_queue queue : queues_) clFinish(queue);
    for (cl_event event : events_) clReleaseEvent(event);
    for (const auto& release : releases_) release();
    for (cl_command_queue queue : queues_) clReleaseCommandQueue(queue);
}

cl_command_queue Stage::new_queue(cl_command_queue_properties properties) {
    if (!has_queues_with(properties)) throw Unsupported{};
    return queues_.emplace_back(
        made(clCreateCommandQueue(context(), device(), properties | CL_QUEUE_PROFILING_ENABLE, nullptr)));
}

bool has_queues_with(cl_command_queue_properties properties) {
    return (ask_device<cl_command_queue_properties>(CL_DEVICE_QUEUE_PROPERTIES) & properties) == properties;
}

cl_command_queue Stage::queue() {
    return new_queue(0);
}

cl_command_queue Stage::out_of_order_queue() {
    return new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

cl_mem Stage::keep(cl_mem memory) {
    releases_.emplace_back([kept = made(memory)] { clReleaseMemObject(kept); });
    return memory;
}

cl_mem Stage::buffer(std::size_t count) {
    std::vector<int> zeros(count);
    return keep(clCreateBuffer(context(), CL_MEM_COPY_HOST_PTR, count * sizeof(int), zeros.data(), nullptr));
}

cl_mem Stage::sub_buffer(cl_mem parent, std::size_t first, std::size_t count) {
    const cl_buffer_region region{first * sizeof(int), count * sizeof(int)};
    return keep(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
}

cl_mem Stage::image(cl_mem buffer) {
    if (ask_device<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_FALSE) throw Unsupported{};
    const cl_image_format format{CL_RGBA, CL_SIGNED_INT8};
    cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 32, ints / 32};
    if (buffer != nullptr) shape = {CL_MEM_OBJECT_IMAGE1D_BUFFER, ints};
    shape.buffer = buffer;
    return keep(clCreateImage(context(), 0, &format, &shape, nullptr, nullptr));
}

int* Stage::svm() {
    if (ask_device<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) == 0) throw Unsupported{};
    void* memory = made(clSVMAlloc(context(), CL_MEM_READ_WRITE, ints * sizeof(int), 0));
    releases_.emplace_back([memory] { clSVMFree(context(), memory); });
    return static_cast<int*>(memory);
}

cl_event Stage::user_event() {
    return events_.emplace_back(made(clCreateUserEvent(context(), nullptr)));
}

int* Stage::host_memory(std::size_t count) {
    return host_.emplace_back(count).data();
}

cl_kernel Stage::new_kernel(const char* name) {
    cl_kernel kernel = made(clCreateKernel(program(), name, nullptr));
    releases_.emplace_back([kernel] { clReleaseKernel(kernel); });
    return kernel;
}

void Stage::set(cl_kernel kernel, cl_uint index, int value) {
    require(clSetKernelArg(kernel, index, sizeof value, &value));
}

void Stage::set(cl_kernel kernel, cl_uint index, cl_mem memory) {
    require(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
}

void Stage::set(cl_kernel kernel, cl_uint index, int* svm) {
    require(clSetKernelArgSVMPointer(kernel, index, svm));
}

cl_event Stage::launch(cl_command_queue queue, cl_kernel kernel, std::size_t items, const Events& after,
                       std::size_t offset) {
    const std::size_t group = 4;  // PoCL compiles again for each size.
    require(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &items, &group, count_of(after), list_of(after),
                                   new_event()));
    return events_.back();
}

cl_event Stage::write(cl_command_queue queue, cl_mem buffer, std::size_t first, std::size_t count,
                      const Events& after) {
    require(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, first * sizeof(int), count * sizeof(int),
                                 host_memory(count), count_of(after), list_of(after), new_event()));
    return events_.back();
}

cl_event Stage::read(cl_command_queue queue, cl_mem buffer, std::size_t first, std::size_t count,
                     const Events& after) {
    require(clEnqueueReadBuffer(queue, buffer, CL_FALSE, first * sizeof(int), count * sizeof(int),
                                host_memory(count), count_of(after), list_of(after), new_event()));
    return events_.back();
}

cl_event Stage::marker(cl_command_queue queue, const Events& after) {
    require(clEnqueueMarkerWithWaitList(queue, count_of(after), list_of(after), new_event()));
    return events_.back();
}

cl_event Stage::barrier(cl_command_queue queue, const Events& after) {
    require(clEnqueueBarrierWithWaitList(queue, count_of(after), list_of(after), new_event()));
    return events_.back();
}

}  // namespace clarion::test::order
