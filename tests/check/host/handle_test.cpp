// Released, foreign and made-up handles, and objects that only their children keep alive.

#include <array>
#include <future>

#include "check/host/scenario.hpp"

namespace clarion::test {

namespace {

constexpr const char* dead = "released-object";

SCENARIO(Handle, ReleasedBuffer,
         finding(dead, "use of a released buffer",
                 "clEnqueueWriteBuffer was stopped with CL_INVALID_MEM_OBJECT", "'buffer'",
                 "called at; buffer created at; released at;")) {
    cl_mem buffer = new_buffer();
    const int value = 1;
    if (faulty) clReleaseMemObject(buffer);
    EXPECT_STATUS(clEnqueueWriteBuffer(queue(), buffer, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
                  CL_INVALID_MEM_OBJECT);
}

SCENARIO(Handle, ReleasedTwice, finding(dead, "kernel released too often")) {
    cl_kernel kernel = new_kernel("copy");
    if (!faulty) clRetainKernel(kernel);
    EXPECT_OK(clReleaseKernel(kernel));
    EXPECT_STATUS(clReleaseKernel(kernel), CL_INVALID_KERNEL);
}

SCENARIO(Handle, ReleasedNull, note("api-error", "release of a null handle")) {
    EXPECT_STATUS(clReleaseMemObject(faulty ? nullptr : new_buffer()), CL_INVALID_MEM_OBJECT);
}

SCENARIO(Handle, ReleasedFromUnderItsChild,
         finding(dead, "context released too often", "holds no reference")) {
    cl_context owner = new_context();
    cl_command_queue child = new_queue(owner);
    EXPECT_OK(clReleaseContext(owner));
    if (!faulty) clRetainContext(owner);
    EXPECT_STATUS(clReleaseContext(owner), CL_INVALID_CONTEXT);
    EXPECT_OK(clFinish(child));
}

SCENARIO(Handle, NeverCreated, finding(dead, "'command_queue' should be a queue, but is 0x1234")) {
    EXPECT_STATUS(clFinish(faulty ? reinterpret_cast<cl_command_queue>(0x1234) : queue()),
                  CL_INVALID_COMMAND_QUEUE);
}

SCENARIO(Handle, NeverCreatedDevice, finding(dead, "devices[0] should be a device")) {
    cl_device_id given = faulty ? reinterpret_cast<cl_device_id>(0x1234) : device();
    cl_int status = 1;
    EXPECT_EQ(clCreateContext(nullptr, 1, &given, nullptr, nullptr, &status) == nullptr, faulty);
    EXPECT_STATUS(status, CL_INVALID_DEVICE);
}

SCENARIO(Handle, WrongType, finding(dead, "'command_queue' should be a queue, but is a context")) {
    EXPECT_STATUS(clFlush(faulty ? reinterpret_cast<cl_command_queue>(context()) : queue()),
                  CL_INVALID_COMMAND_QUEUE);
}

SCENARIO(Handle, ForeignBuffer, finding(dead, "'dst_buffer' is a buffer of 64 bytes", "another context")) {
    cl_mem target = new_buffer(64, 0, faulty ? new_context() : context());
    EXPECT_STATUS(clEnqueueCopyBuffer(queue(), new_buffer(), target, 0, 0, 64, 0, nullptr, nullptr),
                  CL_INVALID_CONTEXT);
}

SCENARIO(Handle, ReleasedEventInWaitList,
         finding(dead, "event_wait_list[1] is an event that was already released")) {
    const std::array events{new_marker(), new_marker()};
    if (faulty) clReleaseEvent(events[1]);
    EXPECT_STATUS(clEnqueueBarrierWithWaitList(queue(), 2, events.data(), nullptr),
                  CL_INVALID_EVENT_WAIT_LIST);
}

SCENARIO(Handle, ForeignEvent, finding(dead, "event_list[1]", "another context")) {
    const std::array events{new_marker(), new_marker(faulty ? new_queue(new_context()) : queue())};
    EXPECT_STATUS(clWaitForEvents(2, events.data()), CL_INVALID_CONTEXT);
}

SCENARIO(Handle, ParentLivesAsLongAsItsSubBuffer, finding(dead, "use of a released buffer")) {
    cl_mem parent = new_buffer();
    cl_mem child = new_sub_buffer(parent, 0, 64);
    clReleaseMemObject(parent);
    if (faulty) clReleaseMemObject(child);
    std::size_t size = 0;
    EXPECT_STATUS(clGetMemObjectInfo(parent, CL_MEM_SIZE, sizeof size, &size, nullptr),
                  CL_INVALID_MEM_OBJECT);
}

SCENARIO(Handle, EventKeepsItsQueueAndContext, finding(dead, "use of a released context")) {
    cl_context owner = new_context();
    cl_command_queue line = new_queue(owner);
    cl_event event = new_marker(line);
    clReleaseContext(owner);
    clReleaseCommandQueue(line);
    EXPECT_OK(clFinish(line));
    if (faulty) clReleaseEvent(event);
    cl_uint count = 0;
    EXPECT_STATUS(clGetContextInfo(owner, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, nullptr),
                  CL_INVALID_CONTEXT);
}

SCENARIO(Handle, KernelsKeepTheirProgram, finding(dead, "use of a released program")) {
    cl_program owner = new_program("kernel void only(int unused) {}");
    EXPECT_OK(clBuildProgram(owner, 0, nullptr, nullptr, nullptr, nullptr));
    cl_kernel kernel = nullptr;
    EXPECT_OK(clCreateKernelsInProgram(owner, 1, &kernel, nullptr));
    clReleaseProgram(owner);
    if (faulty) clReleaseKernel(kernel);
    std::size_t count = 0;
    EXPECT_STATUS(clGetProgramInfo(owner, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, nullptr),
                  CL_INVALID_PROGRAM);
}

SCENARIO(Handle, EventLivesInItsCallback, silence()) {
    static std::promise<cl_int> answer;
    cl_event gate = clCreateUserEvent(context(), nullptr);
    cl_event marker = nullptr;
    EXPECT_OK(clEnqueueMarkerWithWaitList(queue(), 1, &gate, &marker));
    const auto ask_state = [](cl_event event, cl_int, void* data) {
        cl_command_type type = 0;
        static_cast<std::promise<cl_int>*>(data)->set_value(
            clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr));
    };
    EXPECT_OK(clSetEventCallback(marker, CL_COMPLETE, ask_state, &answer));
    clReleaseEvent(marker);
    EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(answer.get_future().get());
}

SCENARIO(Handle, ReleasedSubDevice, finding(dead, "use of a released sub-device")) {
    const std::array<cl_device_partition_property, 4> one_unit{CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_device_id part = nullptr;
    ASSERT_EQ(clCreateSubDevices(device(), one_unit.data(), 1, &part, nullptr), CL_SUCCESS);
    if (faulty) clReleaseDevice(part);
    EXPECT_OK(clReleaseDevice(device()));
    cl_uint units = 0;
    EXPECT_STATUS(clGetDeviceInfo(part, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr),
                  CL_INVALID_DEVICE);
}

SCENARIO(Handle, ImageOfAReleasedBuffer, finding(dead, "image_desc->buffer")) {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D_BUFFER, 16};
    shape.buffer = new_buffer();
    if (faulty) clReleaseMemObject(shape.buffer);
    cl_int status = 1;
    clCreateImage(context(), 0, &format, &shape, nullptr, &status);
    EXPECT_STATUS(status, CL_INVALID_IMAGE_DESCRIPTOR);
}

SCENARIO(Handle, SvmCopiedAfterFree, finding(dead, "clEnqueueSVMMemcpy was stopped", "'src_ptr'")) {
    if (has_system_svm()) GTEST_SKIP();
    void* memory = clSVMAlloc(context(), CL_MEM_READ_WRITE, 1 << 20, 0);
    if (faulty) clSVMFree(context(), memory);
    int value = 0;
    EXPECT_STATUS(clEnqueueSVMMemcpy(queue(), CL_TRUE, &value, memory, sizeof value, 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
}

SCENARIO(Handle, SvmFreedTwice, finding(dead, "clSVMFree was stopped", "already released")) {
    void* memory = clSVMAlloc(context(), CL_MEM_READ_WRITE, 64, 0);
    ASSERT_NE(memory, nullptr);
    if (faulty) clEnqueueSVMFree(queue(), 1, &memory, nullptr, nullptr, 0, nullptr, nullptr);
    EXPECT_OK(clFinish(queue()));
    clSVMFree(context(), memory);
}

}  // namespace

}  // namespace clarion::test
