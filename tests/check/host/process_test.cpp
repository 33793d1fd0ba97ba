// What concerns the whole process: leaks, exit, fork, threads, and calls that go round the layer.

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "channel/environment.hpp"
#include "check/host/scenario.hpp"
#include "support/support.hpp"

namespace clarion::test {

namespace {

constexpr int many = 50;

/// Releases its buffers when static objects are destroyed.
struct LateOwner {
    std::vector<cl_mem> buffers;
    ~LateOwner() {
        for (cl_mem buffer : buffers) clReleaseMemObject(buffer);
    }
} late_owner;

LONE_SCENARIO(Leak, BuffersUnlessAStaticDestructorReleasesThem,
              finding("leak", "50 buffers from one place", "12800 bytes", "created at")) {
    for (int step = 0; step < many; ++step) {
        cl_mem buffer = new_buffer();
        write_seven(buffer);
        if (!faulty) late_owner.buffers.push_back(buffer);
    }
}

LONE_SCENARIO(Leak, ProgramsUnlessTheyAreACache, finding("leak", "50 programs from one place")) {
    for (int step = 0; step < many; ++step) new_program(("// " + std::to_string(faulty ? 0 : step)).c_str());
}

LONE_SCENARIO(Leak, PoolIsANote, note("leak", "50 buffers")) {
    std::vector<cl_mem> pool(many);
    for (cl_mem& buffer : pool) buffer = new_buffer();
    for (cl_mem buffer : pool) write_seven(buffer);
    if (!faulty) late_owner.buffers = pool;
}

LONE_SCENARIO(Leak, ForkedChildIgnoresItsParentsEvents, finding("leak", "50 events")) {
    std::vector<cl_event> events(many);
    for (cl_event& event : events) event = new_marker();
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) std::exit(0);
    int status = 1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    if (faulty) return;
    for (cl_event event : events) clReleaseEvent(event);
}

SCENARIO(Threads, ShareAddressesWithoutConfusion, silence()) {
    const auto churn = [] {
        cl_command_queue own = new_queue(context());
        for (int step = 0; step < 500; ++step) {
            cl_mem buffer = new_buffer();
            cl_event filled = nullptr;
            EXPECT_OK(clEnqueueFillBuffer(own, buffer, &step, sizeof step, 0, 64, 0, nullptr, &filled));
            EXPECT_OK(clWaitForEvents(1, &filled));
            EXPECT_OK(clReleaseEvent(filled));
            EXPECT_OK(clReleaseMemObject(buffer));
        }
    };
    const std::jthread first(churn);
    const std::jthread second(churn);
    churn();
}

/// Makes the platform offer one of the driver's own functions under a vendor's name, and fetches it.
template <class Function>
Function as_extension(const char* name, Function function) {
    static void* offered = nullptr;
    offered = reinterpret_cast<void*>(function);
    own_dispatch(platform()).clGetExtensionFunctionAddressForPlatform = [](cl_platform_id, const char*) {
        return offered;
    };
    return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform(), name));
}

LONE_SCENARIO(Extension, MakesBuffersAndSetsArguments, finding("transfer-range", "a buffer of 64 bytes")) {
    const auto create = as_extension("clCreateBufferACME", dispatch_of(context()).clCreateBuffer);
    clReleaseMemObject(new_buffer());
    cl_mem in = create(context(), CL_MEM_READ_WRITE, 64, nullptr, nullptr);
    cl_mem out = new_buffer();
    write_seven(in);
    EXPECT_OK(launch(new_copy(in, out)));
    EXPECT_EQ(first_int(out), 7);

    const auto set_unseen = as_extension("clSetKernelArgACME", dispatch_of(context()).clSetKernelArg);
    cl_kernel kernel = new_kernel("copy");
    cl_mem other = new_buffer();
    EXPECT_OK(set(kernel, 1, out));
    EXPECT_OK(set_unseen(kernel, 0, sizeof(cl_mem), &in));
    EXPECT_OK(set_unseen(kernel, 1, sizeof(cl_mem), &other));
    EXPECT_OK(launch(kernel));
    EXPECT_EQ(first_int(other), 7);

    EXPECT_STATUS(clEnqueueCopyBuffer(queue(), in, out, 0, 0, faulty ? 128 : 64, 0, nullptr, nullptr),
                  CL_INVALID_VALUE);
    EXPECT_OK(clFinish(queue()));
    EXPECT_OK(clReleaseMemObject(in));
}

LONE_SCENARIO(Extension, ExcusesOnlyTheObjectsThatItMade, finding("released-object", "already released")) {
    const auto create = as_extension("clCreateBufferACME", dispatch_of(context()).clCreateBuffer);
    EXPECT_OK(clRetainMemObject(create(context(), CL_MEM_READ_WRITE, 64, nullptr, nullptr)));
    cl_mem own = new_buffer();
    if (faulty) clReleaseMemObject(own);
    EXPECT_STATUS(clRetainMemObject(own), CL_INVALID_MEM_OBJECT);
}

LONE_SCENARIO(Loader, SecondOneIsCheckedToo, finding("api-error", "'size' is 0")) {
    cl_device_id only = device();
    const TempDir folder;
    std::filesystem::copy_file(SYSTEM_LOADER, folder / "private_loader.so");
    void* loader = dlopen((folder / "private_loader.so").c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    ASSERT_NE(loader, nullptr);
    const auto own = [&]<class Function>(Function*, const char* name) {
        return reinterpret_cast<Function*>(dlsym(loader, name));
    };
    cl_uint platforms = 0;
    EXPECT_OK(own(clGetPlatformIDs, "clGetPlatformIDs")(0, nullptr, &platforms));
    cl_context made = own(clCreateContext, "clCreateContext")(nullptr, 1, &only, nullptr, nullptr, nullptr);
    cl_int status = 1;
    own(clCreateBuffer, "clCreateBuffer")(made, 0, faulty ? 0 : 64, nullptr, &status);
    EXPECT_STATUS(status, CL_INVALID_BUFFER_SIZE);
    EXPECT_OK(clReleaseContext(made));
}

LONE_SCENARIO(Loader, OutsideARunTheLayerIsIdle, silence()) {
    unsetenv("CLARION_CHECK_RUN");
    EXPECT_EQ(clCreateBuffer(context(), 0, 0, nullptr, nullptr), nullptr);
    const std::string layers = std::getenv("OPENCL_LAYERS");
    void* layer = dlopen(layers.c_str(), RTLD_NOW | RTLD_NOLOAD);
    if (layer == nullptr) return;  // The CUDA toolkit's loader has no layers.
    const auto is_in_loader =
        reinterpret_cast<bool (*)(const void*)>(dlsym(layer, "clarion_layer_is_in_loader"));
    const auto is_in = [&](const char* library) {
        return is_in_loader(dlsym(dlopen(library, RTLD_NOW | RTLD_NOLOAD), "clFinish"));
    };
    // The shim adds the layer only where the loader has not.
    EXPECT_NE(is_in(std::getenv(channel::variable::usual_loader)), is_in("libOpenCL.so.1"));
}

}  // namespace

}  // namespace clarion::test
