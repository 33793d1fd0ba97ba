#pragma once

// What the layer knows of each OpenCL object. Fields are fixed before the registry sees the object, unless
// they are atomic or marked as guarded, which means by lock_objects().

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "channel/call_stack.hpp"
#include "channel/signature.hpp"
#include "intercept/driver.hpp"
#include "intercept/mirror/tool_state.hpp"

namespace clarion::intercept {

enum class ObjectType {
    platform,
    device,
    context,
    queue,
    memory,
    sampler,
    program,
    kernel,
    event,
    svm,
    command_buffer
};

/// How the layer came to know an object.
enum class Tracking {
    counted,    ///< Made by a call that the layer saw, so its references are counted.
    permanent,  ///< A platform or a root device.
    adopted,    ///< Made by a call that went round the layer, so its references are unknown.
};

struct Object : ToolState {
    virtual ~Object() = default;

    ObjectType type{};
    const char* noun = "";  ///< "sub-buffer"
    void* handle = nullptr;
    cl_context context = nullptr;  ///< Null for platforms and devices; a context's is itself.
    Tracking tracking = Tracking::counted;
    channel::CallStack created;
    std::uint64_t created_at = 0;  ///< On the registry's clock.
    unsigned process = 0;          ///< How many forks lie between the first process and its maker.

    std::atomic<bool> alive = true;
    std::atomic<unsigned> references = 1;  ///< The program's own.
    std::atomic<std::uint64_t> used_at = 0;
    channel::CallStack released;                   ///< Guarded.
    unsigned keepers = 0;                          ///< Guarded. Living children and callbacks still to run.
    std::vector<std::shared_ptr<Object>> parents;  ///< Guarded. What this one keeps alive.
};

struct Context : Object {
    std::atomic<bool> has_svm = false;  ///< It has allocated some, or all of the host's memory is.
};

struct Queue : Object {
    cl_device_id device = nullptr;
    cl_command_queue_properties properties = 0;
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
    channel::CallStack mapped;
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
    std::vector<Mapping> mappings;  ///< Guarded. A root holds those of its whole family.

    [[nodiscard]] bool is_buffer() const { return shape == CL_MEM_OBJECT_BUFFER; }
    [[nodiscard]] bool is_image() const { return !is_buffer() && shape != CL_MEM_OBJECT_PIPE; }
    [[nodiscard]] Extent extent() const { return {offset, offset + size}; }
    Memory& storage() { return root ? *root : *this; }
};

/// Of shared virtual memory, or of Intel's unified shared memory.
struct SvmAllocation : Object {
    static constexpr const char* usm_noun = "USM allocation";

    std::size_t size = 0;

    [[nodiscard]] bool is_usm() const { return std::string_view(noun) == usm_noun; }
};

/// A program's code. A kernel keeps the one it was made from.
struct Code : ToolState {
    std::string source;
    std::vector<std::size_t> string_starts;  ///< In the source, of each string that it was joined from.
    channel::CallStack source_given;
    bool has_source = false;
    bool build_failed = false;
    std::size_t identity = 0;  ///< Equal where the same code was built the same way.
    /// By kernel, where a tool has parsed the source. Drivers tell less.
    std::map<std::string, channel::Signature, std::less<>> signatures;
};

struct Program : Object {
    std::shared_ptr<const Code> code = std::make_shared<Code>();  ///< Guarded.
};

/// As the program last set it.
struct KernelArgument {
    enum class Form { unset, bytes, local_memory, svm_pointer, set_by_extension };

    Form form = Form::unset;
    std::string bytes;  ///< A null buffer is a null cl_mem, however it was given.
    std::size_t local_size = 0;
    const void* svm_pointer = nullptr;
    std::shared_ptr<Object> object;  ///< The very object, so that another at its address is told apart.
    std::string extension;           ///< The function's name.
    decltype(driver.clSetKernelArgSVMPointer) usm_setter =
        nullptr;  ///< The driver's function, if it set the pointer.
};

/// A kernel's arguments at one time. Launches share them until the program changes one.
class SharedArguments : public std::span<const KernelArgument> {
public:
    SharedArguments() = default;
    explicit SharedArguments(std::shared_ptr<const std::vector<KernelArgument>> all)
        : span(*all), owner_(std::move(all)) {}

    /// To know them again, without keeping their objects.
    [[nodiscard]] std::weak_ptr<const void> identity() const { return owner_; }
    [[nodiscard]] bool has(const std::weak_ptr<const void>& identity) const {
        return !owner_.owner_before(identity) && !identity.owner_before(owner_);
    }

private:
    std::shared_ptr<const std::vector<KernelArgument>> owner_;
};

using ExecInfo = std::vector<std::pair<cl_kernel_exec_info, std::string>>;

struct Kernel : Object {
    std::string name;
    std::shared_ptr<const Code> code = std::make_shared<Code>();
    channel::Signature parameters;          ///< One for each, nameless where nothing is known of it.
    std::vector<KernelArgument> arguments;  ///< Guarded.
    SharedArguments launched_with;          ///< Guarded. A copy of those, which set_argument() empties.
    ExecInfo exec_info;                     ///< Guarded.
    std::string extension;  ///< Guarded. A function, not OpenCL's own, that changed anything but an argument.

    /// Takes the lock itself.
    void set_argument(std::size_t index, KernelArgument argument);
};

struct Event : Object {
    std::shared_ptr<Queue> queue;  ///< Null for a user event.
    std::atomic<bool> is_unset = false;
    std::atomic<bool> is_awaited = false;
};

}  // namespace clarion::intercept
