#pragma once

// What the layer knows of each OpenCL object. Fields are fixed before the registry sees the object, unless
// they are atomic or marked as guarded, which means by lock_objects().

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "instrumented/twin.hpp"

namespace clarion::intercept {

using namespace check;

enum class ObjectType { platform, device, context, queue, memory, sampler, program, kernel, event, svm };

enum class Origin {
    created,    ///< By a call that the layer saw, so its references are counted.
    permanent,  ///< A platform or a root device.
    adopted,    ///< By a call that went round the layer, so its references are unknown.
};

struct Object {
    virtual ~Object() = default;

    ObjectType type{};
    const char* noun = "";  ///< "sub-buffer"
    void* handle = nullptr;
    cl_context context = nullptr;  ///< Null for platforms and devices; a context's is itself.
    Origin origin = Origin::created;
    CallStack created;
    std::uint64_t created_at = 0;  ///< On the registry's clock.
    unsigned process = 0;          ///< How many forks lie between the first process and its maker.

    std::atomic<bool> alive = true;
    std::atomic<unsigned> references = 1;  ///< The program's own.
    std::atomic<std::uint64_t> used_at = 0;
    CallStack released;                            ///< Guarded.
    unsigned keepers = 0;                          ///< Guarded. Living children and callbacks still to run.
    std::vector<std::shared_ptr<Object>> parents;  ///< Guarded. What this one keeps alive.
};

struct Context : Object {
    std::shared_ptr<TwinContext> twin;  ///< Guarded. Made at the first build.
    std::atomic<bool> has_svm = false;  ///< It has allocated some, or all of the host's memory is.
};

struct Queue : Object {
    cl_device_id device = nullptr;
    cl_command_queue_properties properties = 0;
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest_group_size = nullptr;  ///< Null where the driver cannot.
};

/// Bytes `begin` to `end` of a buffer that has no parent.
struct Extent {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
};

struct Mapping {
    const void* memory = nullptr;  ///< The handle that was mapped.
    const void* pointer = nullptr;
    Extent extent;
    bool for_writing = false;
    CallStack mapped;
    std::weak_ptr<const Object> owner;

    [[nodiscard]] bool owner_is_alive() const {
        const auto object = owner.lock();
        return object && object->alive;
    }
};

struct Memory : Object {
    cl_mem_object_type shape = CL_MEM_OBJECT_BUFFER;
    cl_mem_flags flags = 0;
    std::size_t size = 0;
    std::shared_ptr<Memory> root;         ///< The buffer that holds the bytes, where that is another.
    std::size_t offset = 0;               ///< In the root.
    std::array<std::size_t, 3> pixels{};  ///< Of an image, along the axes of an origin or a region.
    std::size_t pixel_size = 0;
    std::shared_ptr<WriteHistory> history;
    std::shared_ptr<WrittenBytes> written;  ///< A root's. Set before the program gets the handle.
    std::vector<Mapping> mappings;          ///< Guarded. A root holds those of its whole family.

    [[nodiscard]] bool is_buffer() const { return shape == CL_MEM_OBJECT_BUFFER; }
    [[nodiscard]] bool is_image() const { return !is_buffer() && shape != CL_MEM_OBJECT_PIPE; }
    [[nodiscard]] Extent extent() const { return {offset, offset + size}; }
    Memory& storage() { return root ? *root : *this; }
};

struct SvmAllocation : Object {
    std::size_t size = 0;
};

/// A program's code. A kernel keeps the one it was made from.
struct Code {
    std::string source;
    bool has_source = false;
    bool build_failed = false;
    std::size_t identity = 0;  ///< Equal where the same code was built the same way.
    std::vector<std::pair<cl_device_id, std::shared_ptr<TwinProgram>>> twins;  ///< The latest comes first.

    /// Null before the first build.
    [[nodiscard]] std::shared_ptr<TwinProgram> twin_for(cl_device_id device) const {
        for (const auto& [built_for, twin] : twins) {
            if (built_for == device) return twin;
        }
        return twins.empty() ? nullptr : twins.front().second;
    }
};

struct Program : Object {
    std::shared_ptr<const Code> code = std::make_shared<Code>();  ///< Guarded.
};

struct KernelArgument {
    bool is_set = false;
    bool was_refused = false;
    Argument value;
    std::shared_ptr<Object> object;  ///< The very object, so that another at its address is told apart.
    std::string extension;  ///< The function that set it, if not OpenCL's own; `value` is then unknown.
};

struct Kernel : Object {
    std::string name;
    std::shared_ptr<const Code> code = std::make_shared<Code>();
    Signature parameters;                   ///< One for each, nameless where nothing is known of it.
    std::vector<KernelArgument> arguments;  ///< Guarded.
    std::vector<std::pair<cl_kernel_exec_info, std::string>> exec_info;  ///< Guarded.
    std::string extension;  ///< Guarded. A function, not OpenCL's own, that changed anything but an argument.
};

struct Event : Object {
    std::shared_ptr<Queue> queue;  ///< Null for a user event.
    std::atomic<bool> is_unset = false;
    std::atomic<bool> is_awaited = false;
};

}  // namespace clarion::intercept
