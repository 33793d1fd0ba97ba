#include "check/host/scenario.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>

#include "check/support/checked_run.hpp"

namespace clarion::test {

namespace {

constexpr const char* kernels = R"(
typedef float real;
kernel void copy(global const int* in, global int* out) { out[get_global_id(0)] = in[get_global_id(0)]; }
kernel void numbers(global float* out, int count, float gain, float2 shift, real bias, float mask) {
    out[0] = count * gain + shift.x + bias + as_int(mask);
}
kernel void scratch(local int* tile) { tile[0] = 1; }
kernel void pixels(read_only image2d_t image, sampler_t sampler) {}
kernel __attribute__((reqd_work_group_size(16, 1, 1))) void fixed_group(int unused) {}
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void precise(double gain) {}
#endif
)";

constexpr const char* role_variable = "CLARION_TEST_SCENARIOS";
constexpr std::string_view mark_prefix = "start of ";

struct Scenario {
    std::string name;
    bool is_alone;
    Expected expected;
    void (*run)(bool faulty);
};

std::string& shared_filter() {
    static std::string filter;
    return filter;
}

/// Reports keep the order of events, so a finding and a note that name a scenario show where its own begin.
void mark_start(const std::string& name) {
    const std::string mark = std::string(mark_prefix) + name + ";";
    clGetExtensionFunctionAddressForPlatform(platform(), mark.c_str());
    clCreateKernel(program(), mark.c_str(), nullptr);
}

std::vector<Reported> reports_of(const Scenario& scenario, const std::vector<Reported>& all) {
    if (scenario.is_alone) return all;
    std::vector<Reported> own;
    bool is_inside = false;
    for (const Reported& reported : all) {
        if (reported.message.find(mark_prefix) != std::string::npos) {
            is_inside =
                reported.message.find(std::string(mark_prefix) + scenario.name + ";") != std::string::npos;
        } else if (is_inside) {
            own.push_back(reported);
        }
    }
    return own;
}

const CheckedRun& run_of(const Scenario& scenario, const std::string& role) {
    static std::map<std::string, CheckedRun> runs;
    const std::string& filter = scenario.is_alone ? scenario.name : shared_filter();
    const auto [entry, is_new] = runs.try_emplace(role + filter);
    if (is_new) {
        entry->second = run_checked({built_program("test_check_host"), "--gtest_filter=" + filter},
                                    {std::string(role_variable) + "=" + role});
    }
    return entry->second;
}

bool matches(const Reported& reported, const Expected& expected) {
    std::string text =
        reported.title + "\n" + reported.message + "\n" + reported.source + "\n" + reported.log;
    text += "\nkernel " + reported.kernel + "\nfile " + reported.file + "\n";
    for (const ReportedPlace& place : reported.places) text += place.role + " at; ";
    return reported.kind == expected.kind && reported.line == expected.line &&
           std::ranges::all_of(expected.parts,
                               [&](const std::string& part) { return text.find(part) != std::string::npos; });
}

void verify(const Scenario& scenario, const std::string& role) {
    SCOPED_TRACE("the " + role + " run");
    const CheckedRun& run = run_of(scenario, role);
    if (run.out.find("SKIPPED ] " + scenario.name + " ") != std::string::npos)
        GTEST_SKIP() << "the driver does not tell what the checker needs for this";
    ASSERT_NE(run.out.find("OK ] " + scenario.name + " "), std::string::npos)
        << run.out.substr(std::min(run.out.find("] " + scenario.name + "\n"), run.out.size()), 1000);
    const Expected& expected = scenario.expected;
    const bool is_due = role == "faulty" && !expected.kind.empty();
    const auto findings = reports_of(scenario, run.findings);
    const auto notes = reports_of(scenario, run.notes);
    EXPECT_THAT(findings, testing::SizeIs(is_due && !expected.is_note ? 1 : 0));
    const auto& candidates = expected.is_note ? notes : findings;
    EXPECT_EQ(
        std::ranges::count_if(candidates, [&](const Reported& each) { return matches(each, expected); }),
        is_due ? 1 : 0)
        << testing::PrintToString(candidates);
    EXPECT_THAT(run.json, testing::Not(testing::HasSubstr("the checker itself failed")));
    EXPECT_LT(run.program_status, 128) << run.err;
}

class ScenarioTest : public testing::Test {
public:
    explicit ScenarioTest(Scenario scenario) : scenario_(std::move(scenario)) {}

    void TestBody() override {
        if (const char* role = std::getenv(role_variable)) {
            if (!scenario_.is_alone) mark_start(scenario_.name);
            scenario_.run(std::string_view(role) == "faulty");
            return;
        }
        verify(scenario_, "faulty");
        if (!scenario_.expected.kind.empty() || !scenario_.is_alone) verify(scenario_, "correct");
    }

private:
    Scenario scenario_;
};

template <class Handle>
Handle made(Handle handle) {
    if (handle == nullptr) throw std::runtime_error("the scenario could not be set up");
    return handle;
}

}  // namespace

bool add_scenario(const char* suite, const char* name, bool is_alone, const Expected& expected,
                  void (*run)(bool)) {
    const Scenario scenario{std::string(suite) + "." + name, is_alone, expected, run};
    if (!is_alone) shared_filter() += scenario.name + ":";
    testing::RegisterTest(suite, name, nullptr, nullptr, __FILE__, __LINE__,
                          [scenario]() -> testing::Test* { return new ScenarioTest(scenario); });
    return true;
}

/// PoCL's if it is there: drivers differ in which bad calls they refuse, and the scenarios expect its
/// answers.
cl_platform_id platform() {
    std::array<cl_platform_id, 16> all{};
    clGetPlatformIDs(all.size(), all.data(), nullptr);
    const auto* pocl = std::ranges::find_if(all, [](cl_platform_id each) {
        std::array<char, 256> name{};
        if (each != nullptr) clGetPlatformInfo(each, CL_PLATFORM_NAME, name.size(), name.data(), nullptr);
        return std::string_view(name.data()) == "Portable Computing Language";
    });
    return made(pocl != all.end() ? *pocl : all[0]);
}

bool has_system_svm() {
    cl_device_svm_capabilities abilities = 0;
    clGetDeviceInfo(device(), CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, nullptr);
    return (abilities & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
}

cl_device_id device() {
    cl_device_id first = nullptr;
    clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
    return made(first);
}

cl_context context() {
    static cl_context shared = new_context();
    return shared;
}

cl_command_queue queue() {
    static cl_command_queue shared = new_queue(context());
    return shared;
}

cl_program program() {
    static cl_program shared = [] {
        cl_program built = new_program(kernels);
        EXPECT_OK(clBuildProgram(built, 0, nullptr, "-cl-kernel-arg-info", nullptr, nullptr));
        return built;
    }();
    return shared;
}

cl_context new_context() {
    cl_device_id only = device();
    return made(clCreateContext(nullptr, 1, &only, nullptr, nullptr, nullptr));
}

cl_command_queue new_queue(cl_context owner, cl_command_queue_properties properties) {
    return made(clCreateCommandQueue(owner, device(), properties, nullptr));
}

cl_mem new_buffer(std::size_t bytes, cl_mem_flags flags, cl_context owner) {
    std::vector<char> zeros(bytes);
    return made(clCreateBuffer(owner, flags | CL_MEM_COPY_HOST_PTR, bytes, zeros.data(), nullptr));
}

cl_mem new_sub_buffer(cl_mem parent, std::size_t origin, std::size_t size) {
    const cl_buffer_region region{origin, size};
    return made(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
}

cl_mem new_image(std::size_t width, std::size_t height) {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, height};
    return made(clCreateImage(context(), CL_MEM_READ_WRITE, &format, &shape, nullptr, nullptr));
}

cl_program new_program(const char* source) {
    return made(clCreateProgramWithSource(context(), 1, &source, nullptr, nullptr));
}

cl_kernel new_kernel(const char* name) {
    return made(clCreateKernel(program(), name, nullptr));
}

cl_event new_marker(cl_command_queue on) {
    cl_event marker = nullptr;
    clEnqueueMarkerWithWaitList(on, 0, nullptr, &marker);
    clFinish(on);
    return made(marker);
}

cl_kernel new_copy(cl_mem in, cl_mem out) {
    cl_kernel kernel = new_kernel("copy");
    EXPECT_OK(set(kernel, 0, in));
    EXPECT_OK(set(kernel, 1, out));
    return kernel;
}

cl_int launch(cl_kernel kernel, std::size_t global, std::size_t local) {
    const cl_int status =
        clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr);
    return status != CL_SUCCESS ? status : clFinish(queue());
}

void write_seven(cl_mem buffer) {
    const int seven = 7;
    EXPECT_OK(clEnqueueWriteBuffer(queue(), buffer, CL_TRUE, 0, sizeof seven, &seven, 0, nullptr, nullptr));
}

int first_int(cl_mem buffer) {
    int value = 0;
    EXPECT_OK(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    return value;
}

const cl_icd_dispatch& dispatch_of(const void* handle) {
    return **static_cast<const cl_icd_dispatch* const*>(handle);
}

cl_icd_dispatch& own_dispatch(void* handle) {
    return *(*static_cast<cl_icd_dispatch**>(handle) = new cl_icd_dispatch(dispatch_of(handle)));
}

}  // namespace clarion::test
