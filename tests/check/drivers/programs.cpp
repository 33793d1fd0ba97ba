// check_driver_programs NAME
//
// Small OpenCL programs, which print their results.

#include <atomic>

#include "check/drivers/small_programs.hpp"

namespace {

using namespace small_programs;

constexpr const char* store_seven = "kernel void k(global int* out, int at) { out[at] = 7; }";

void drivers_groups() {
    constexpr std::size_t items = 65536;
    cl_mem counts = zeros(items);
    cl_program program = build(
        "kernel void k(global int* counts) { if (get_local_id(0) == 0) counts[get_group_id(0)] = "
        "get_num_groups(0); }");
    launch(kernel_of(program, "k", counts), items);
    print_first(counts);
}

void suggested_groups() {
    need_extension("cl_khr_suggested_local_work_size");
    const auto suggest =
        extension<cl_int(cl_command_queue, cl_kernel, cl_uint, const std::size_t*, const std::size_t*,
                         std::size_t*)>("clGetKernelSuggestedLocalWorkSizeKHR");
    constexpr std::size_t items = 65536;
    cl_mem out = zeros(items);
    cl_kernel kernel = kernel_of(build(R"(kernel void k(global int* out, local int* tile) {
        tile[get_local_id(0)] = get_local_size(0);
        out[get_global_id(0)] = tile[get_local_id(0)]; })"),
                                 "k", out);
    std::size_t group = 1;
    require(clSetKernelArg(kernel, 1, sizeof(cl_int), nullptr));
    const std::size_t offset = 0;
    require(suggest(queue(), kernel, 1, &offset, &items, &group));
    require(clSetKernelArg(kernel, 1, group * sizeof(cl_int), nullptr));
    launch(kernel, items);
    print_first(out);
}

/// `get` names a dimension that its launch lacks, for which the checker has a build of its own.
cl_program program_with_a_variable() {
    need(device_info<std::size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) != 0, "program-scope variables");
    return build(R"(global int state;
        kernel void set(int value) { state = value; }
        kernel void get(global int* out) { out[get_global_id(1)] = state; })",
                 "-cl-std=CL3.0");
}

void program_scope() {
    cl_program program = program_with_a_variable();
    cl_mem out = zeros(1);
    launch(kernel_of(program, "set", 42));
    launch(kernel_of(program, "get", out));
    print_first(out);
}

using UsmSetter = cl_int(cl_kernel, cl_uint, const void*);

UsmSetter* usm_setter() {
    need_extension("cl_intel_unified_shared_memory");
    return extension<UsmSetter>("clSetKernelArgMemPointerINTEL");
}

cl_int* usm_int() {
    const auto allocate = extension<void*(cl_context, cl_device_id, void*, std::size_t, cl_uint, cl_int*)>(
        "clSharedMemAllocINTEL");
    return static_cast<cl_int*>(allocate(context(), device(), nullptr, sizeof(cl_int), 0, nullptr));
}

void program_scope_with_usm() {
    UsmSetter* set_pointer = usm_setter();
    cl_program program = program_with_a_variable();
    launch(kernel_of(program, "set", 42));
    cl_kernel get = kernel_of(program, "get");
    cl_int* out = usm_int();
    require(set_pointer(get, 0, out));
    launch(get);
    require(clFinish(queue()));
    std::cout << *out << '\n';
}

/// One launch with a USM pointer, and then one of the same kernel past a buffer's end.
void usm_then_overrun() {
    UsmSetter* set_pointer = usm_setter();
    cl_mem buffer = zeros(1);
    cl_kernel kernel = kernel_of(build(store_seven), "k", buffer, 0);
    require(set_pointer(kernel, 0, usm_int()));
    launch(kernel);
    const cl_int past = 1;
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    require(clSetKernelArg(kernel, 1, sizeof past, &past));
    launch(kernel);
    require(clFinish(queue()));
}

void system_pointer_in_a_buffer() {
    need_svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "system SVM");
    std::vector<cl_int> values(16, 7);
    cl_int* pointer = values.data();
    cl_mem holder = clCreateBuffer(context(), CL_MEM_COPY_HOST_PTR, sizeof pointer, &pointer, nullptr);
    cl_mem out = zeros(16);
    cl_program program = build(R"(typedef struct { global int* values; } Holder;
        kernel void k(global int* out, global Holder* holder) { out[get_global_id(0)] = holder->values[get_global_id(0)]; })",
                               "-cl-std=CL3.0");
    launch(kernel_of(program, "k", out, holder), 16);
    print_first(out);
}

/// The upload's queue is flushed only after the launch, and the process ends without waiting if
/// `is_abandoned`.
void late_flush(bool is_abandoned) {
    cl_command_queue uploads = clCreateCommandQueueWithProperties(context(), device(), nullptr, nullptr);
    cl_mem number = zeros(1);
    cl_kernel kernel = kernel_of(build("kernel void k(global int* number) { ++*number; }"), "k", number);
    const cl_int value = 41;
    const std::size_t items = 1;
    cl_event uploaded = nullptr;
    require(clEnqueueWriteBuffer(uploads, number, CL_FALSE, 0, sizeof value, &value, 0, nullptr, &uploaded));
    require(clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &items, nullptr, 1, &uploaded, nullptr));
    if (is_abandoned) std::_Exit(0);
    require(clFlush(uploads));
    print_first(number);
}

/// A launch waits for a user event. If `reads`, it adds to a number that the host writes meanwhile.
void behind_a_user_event(bool reads) {
    cl_mem number = clCreateBuffer(context(), 0, sizeof(cl_int), nullptr, nullptr);
    cl_program program =
        build("kernel void k(global int* number, int reads) { *number = reads ? *number + 1 : 42; }");
    cl_kernel kernel = kernel_of(program, "k", number, cl_int{reads});
    cl_event gate = clCreateUserEvent(context(), nullptr);
    const std::size_t items = 1;
    require(clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &items, nullptr, 1, &gate, nullptr));
    cl_command_queue uploads = clCreateCommandQueueWithProperties(context(), device(), nullptr, nullptr);
    const cl_int value = 41;
    if (reads)
        require(clEnqueueWriteBuffer(uploads, number, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr));
    require(clSetUserEventStatus(gate, CL_COMPLETE));
    print_first(number);
}

void kernel_waits_for_the_host() {
    need_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS, "SVM atomics");
    auto* signal = static_cast<cl_int*>(clSVMAlloc(
        context(), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, sizeof(cl_int), 0));
    *signal = 0;
    cl_mem out = zeros(1);
    cl_kernel kernel = kernel_of(build("kernel void k(global int* out, global int* signal) { do *out = "
                                       "atomic_add(signal, 0); while (*out == 0); }"),
                                 "k", out);
    require(clSetKernelArgSVMPointer(kernel, 1, signal));
    launch(kernel);
    require(clFlush(queue()));
    std::atomic_ref<cl_int>(*signal).store(7);
    print_first(out);
}

void empty_local_memory() {
    need(runtime().device().version >= "OpenCL 3.1", "OpenCL 3.1");
    cl_mem out = zeros(1);
    cl_kernel kernel =
        kernel_of(build("kernel void k(global int* out, local int* unused) { *out = 7; }"), "k", out);
    require(clSetKernelArg(kernel, 1, 0, nullptr));
    launch(kernel);
    print_first(out);
}

/// The last group has 15 work-items of 16.
void uneven_groups() {
    need(device_info<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) == CL_TRUE, "non-uniform groups");
    cl_mem out = zeros(47);
    cl_program program = build(R"(kernel void k(global int* out) {
        if (get_global_id(0) == 46) out[0] = get_local_size(0);
        if (get_global_id(0) == 17) out[1] = out[0]; })",
                               "-cl-std=CL3.0");
    launch(kernel_of(program, "k", out), 47, 16);
    print_first(out);
}

/// Runs a command buffer with one launch twice.
void command_buffer() {
    need_extension("cl_khr_command_buffer");
    cl_mem out = zeros(1);
    cl_kernel kernel = kernel_of(build(store_seven), "k", out, 0);
    cl_command_queue only = queue();
    const std::size_t items = 1;
    // The extension is provisional, and headers differ in whether and how they declare it.
    void* commands = extension<void*(cl_uint, cl_command_queue*, void*, void*)>("clCreateCommandBufferKHR")(
        1, &only, nullptr, nullptr);
    using Record = cl_int(void*, void*, void*, cl_kernel, cl_uint, void*, const std::size_t*,
                          const std::size_t*, cl_uint, void*, void*, void*);
    require(extension<Record>("clCommandNDRangeKernelKHR")(commands, nullptr, nullptr, kernel, 1, nullptr,
                                                           &items, &items, 0, nullptr, nullptr, nullptr));
    require(extension<cl_int(void*)>("clFinalizeCommandBufferKHR")(commands));
    const auto enqueue =
        extension<cl_int(cl_uint, void*, void*, cl_uint, void*, void*)>("clEnqueueCommandBufferKHR");
    for (int turn = 0; turn < 2; ++turn) {
        require(enqueue(0, nullptr, commands, 0, nullptr, nullptr));
        require(clFinish(queue()));
    }
    print_first(out);
}

void spirv() {
    need_extension("cl_khr_il_program");
    std::vector<cl_uint> words{0x07230203, 0x10000, 0, 5, 0};
    const auto add = [&](cl_uint operation, std::initializer_list<cl_uint> operands) {
        words.push_back(static_cast<cl_uint>(operands.size() + 1) << 16U | operation);
        words.insert(words.end(), operands);
    };
    add(17, {4});           // OpCapability Addresses
    add(17, {6});           // OpCapability Kernel
    add(14, {2, 2});        // OpMemoryModel Physical64 OpenCL
    add(15, {6, 3, 'k'});   // OpEntryPoint Kernel %3 "k"
    add(19, {1});           // %1 = OpTypeVoid
    add(33, {2, 1});        // %2 = OpTypeFunction %1
    add(54, {1, 3, 0, 2});  // %3 = OpFunction %1 None %2
    add(248, {4});          // %4 = OpLabel
    add(253, {});           // OpReturn
    add(56, {});            // OpFunctionEnd
    launch(kernel_of(
        built(clCreateProgramWithIL(context(), words.data(), words.size() * sizeof(cl_uint), nullptr)), "k"));
    require(clFinish(queue()));
}

void native_kernel() {
    need((device_info<cl_bitfield>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0,
         "native kernels");
    int unused = 0;
    require(clEnqueueNativeKernel(
        queue(), [](void*) {}, &unused, sizeof unused, 0, nullptr, nullptr, 0, nullptr, nullptr));
    require(clFinish(queue()));
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> programs{
        {"command-buffer", command_buffer},
        {"drivers-groups", drivers_groups},
        {"empty-local-memory", empty_local_memory},
        {"gated-read", [] { behind_a_user_event(true); }},
        {"gated-write", [] { behind_a_user_event(false); }},
        {"kernel-waits-for-the-host", kernel_waits_for_the_host},
        {"late-flush", [] { late_flush(false); }},
        {"native-kernel", native_kernel},
        {"no-flush", [] { late_flush(true); }},
        {"program-scope", program_scope},
        {"program-scope-with-usm", program_scope_with_usm},
        {"spirv", spirv},
        {"sub-groups", [] { need_extension("cl_intel_subgroups"); }},
        {"suggested-groups", suggested_groups},
        {"system-pointer-in-a-buffer", system_pointer_in_a_buffer},
        {"uneven-groups", uneven_groups},
        {"usm-then-overrun", usm_then_overrun},
        {"usm", [] { usm_setter(); }},
    };
    return run(programs, argc > 1 ? argv[1] : "");
}
