#pragma once

// All that the layer needs of the checks inside kernels. The program's own objects are left as they are;
// beside each program stands a twin built from rewritten source, which is launched in its place.
//
// Everything here is thread-safe and throws only std::bad_alloc. It waits for compilers and kernels, so call
// it with no lock held.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "channel/call_stack.hpp"
#include "channel/signature.hpp"
#include "intercept/driver.hpp"

namespace clarion::check {

using namespace channel;

/// The checker's own queues and buffers in one context, released with the last owner.
class TwinContext;
std::shared_ptr<TwinContext> make_twin_context(cl_context context);

/// Reports on the launches that were left to run and have ended since. Call it after
/// every call that waits for the device or asks for an event's state. Quick where there are none.
void collect_finished_launches();

/// Waits for the queue's launches and reports on them.
void await_launches(cl_command_queue queue);

class TwinProgram;

/// What a successful clBuildProgram or clCompileProgram was given.
struct SourceBuild {
    std::string source;
    std::string options;
    std::vector<std::pair<std::string, std::string>> headers;  ///< Name and text.
    bool compile_only = false;
};

/// Call it before the build returns to the program, which may then remove its headers.
std::shared_ptr<TwinProgram> twin_of_source(const std::shared_ptr<TwinContext>& context,
                                            std::span<const cl_device_id> devices, const SourceBuild& build);

/// For clCreateProgramWithBinary: a binary for each device. They are known if remember_binary() saw them.
std::shared_ptr<TwinProgram> twin_of_binaries(const std::shared_ptr<TwinContext>& context,
                                              std::span<const cl_device_id> devices,
                                              std::span<const std::string_view> binaries);

/// For a successful clLinkProgram, of an executable or a library.
std::shared_ptr<TwinProgram> twin_of_link(const std::shared_ptr<TwinContext>& context,
                                          std::span<const cl_device_id> devices, std::string_view options,
                                          std::span<const std::shared_ptr<TwinProgram>> inputs);

/// For a program with no source, such as SPIR-V. `reason` completes "not checked, because ...".
std::shared_ptr<TwinProgram> no_twin(std::string reason);

/// Call it when the program asks for its binary, so that this or a later run can check what it reloads.
void remember_binary(const TwinProgram& program, cl_device_id device, std::string_view binary);

/// What kernels have written to a buffer, as evidence that a launch lacked a dimension by mistake. The
/// layer keeps one with each buffer.
class WriteHistory;
std::shared_ptr<WriteHistory> make_write_history();

/// Call it when the host reads or maps for reading that many bytes of the buffer.
void note_host_read(WriteHistory& history, std::size_t bytes);

/// Which bytes of a buffer anything has written. The layer keeps one with each buffer that starts undefined,
/// if uninitialised reads are looked for.
class WrittenBytes;
std::shared_ptr<WrittenBytes> make_written_bytes(std::size_t size);

/// Call it when the program queues anything but a checked kernel that may write those bytes.
void note_write(WrittenBytes& written, std::size_t begin, std::size_t end);

/// An argument as the program last set it.
struct Argument {
    enum class Form { bytes, local_memory, svm_pointer };

    Form form = Form::bytes;
    std::string bytes;  ///< For clSetKernelArg; a null buffer is a null cl_mem, however it was given.
    const void* svm_pointer = nullptr;

    /// Of the buffer, the local memory or the SVM allocation; 0 for a null buffer or an unknown allocation.
    std::size_t size = 0;
    std::size_t svm_offset = 0;  ///< From the allocation's start to the pointer.
    bool read_only = false;
    bool is_sub_buffer = false;
    CallStack created;                      ///< Of the buffer or the allocation.
    std::shared_ptr<WriteHistory> history;  ///< Of a buffer.

    /// The buffer or the allocation that holds the bytes, where the argument starts in it, and its record.
    const void* storage = nullptr;
    std::size_t storage_offset = 0;
    std::shared_ptr<WrittenBytes> written;
};

/// A clEnqueueNDRangeKernel whose objects are alive and, unless it has an obstacle, whose arguments are all
/// set.
struct Launch {
    cl_command_queue queue = nullptr;
    cl_device_id device = nullptr;
    std::string kernel;
    std::vector<Argument> arguments;
    std::vector<std::pair<cl_kernel_exec_info, std::string>> exec_info;  ///< From clSetKernelExecInfo.
    cl_uint dimensions = 0;
    const std::size_t* offset = nullptr;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
    std::span<const cl_event> wait_list;
    cl_event* event = nullptr;
    bool context_has_svm = false;  ///< Kernels may then follow pointers that are not arguments.
    bool may_wait = true;          ///< False where waiting for the launch could hang the program.
    bool may_miss_writes = false;  ///< Some that come before it may not have been noted.
    CallStack stack;

    std::size_t largest_group = 0;   ///< That the program's own kernel allows; set where `local` is null.
    std::string obstacle;            ///< Unless it is empty, why the twin cannot take this launch.
    bool expects_obstacles = false;  ///< The program has fetched functions that launch round the twin.
};

struct LaunchOutcome {
    /// If not, nothing was queued: launch the program's own kernel, and if the driver takes that, count it
    /// as unchecked for `reason`.
    bool queued = false;
    std::string reason;
};

/// Queues the twin's kernel, with only the bounds checks if the others cannot be had. The launch is counted
/// and its findings are recorded, now or once it is collected.
LaunchOutcome launch_twin(TwinProgram& program, const Launch& launch);

}  // namespace clarion::check
