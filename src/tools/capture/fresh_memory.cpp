#include "tools/capture/fresh_memory.hpp"

#include <algorithm>
#include <cstdlib>

#include "intercept/mirror/bypass.hpp"
#include "intercept/query.hpp"
#include "intercept/waiting.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

/// glibc takes a larger block straight from the kernel, which clears it.
constexpr std::size_t largest_reused_block = std::size_t{32} << 20;
constexpr std::size_t largest_pixel = 16;

/// The state of a call that is given zeros as the contents.
struct Zeros {
    std::unique_ptr<void, decltype(&std::free)> bytes{nullptr, &std::free};
};

/// The state of memory that the program made without contents.
struct Fresh {
    bool is_cleared = false;
    std::atomic<bool> is_unused = true;
};

bool is_all_cpus(cl_context context) {
    return std::ranges::all_of(devices_of(context), is_cpu);
}

/// Properties may import another API's memory.
bool makes_empty_memory(const Call& call) {
    if (!call.has(Param::host_ptr) || !call.objects[0] || call.get(Param::host_ptr) != 0) return false;
    constexpr cl_mem_flags plain = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY |
                                   CL_MEM_ALLOC_HOST_PTR | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY |
                                   CL_MEM_HOST_NO_ACCESS;
    const auto* properties =
        call.has(Param::properties) ? call.get<const cl_ulong*>(Param::properties) : nullptr;
    const auto* image =
        call.has(Param::image_desc) ? call.get<const cl_image_desc*>(Param::image_desc) : nullptr;
    return (call.get(Param::flags) & ~plain) == 0 && (properties == nullptr || *properties == 0) &&
           (image == nullptr || image->buffer == nullptr);
}

/// Those of an image, in the lengths that its type uses. Zeros unless its contents can be given packed.
std::array<std::size_t, 3> pixels_asked_for(const Call& call) {
    if (!call.has(Param::image_desc)) {
        const bool is_3d = call.has(Param::image_depth);
        if (call.get(Param::image_row_pitch) != 0 || (is_3d && call.get(Param::image_slice_pitch) != 0))
            return {};
        return {call.get(Param::image_width), call.get(Param::image_height),
                is_3d ? call.get(Param::image_depth) : 1};
    }
    const auto* image = call.get<const cl_image_desc*>(Param::image_desc);
    if (image == nullptr || image->image_row_pitch != 0 || image->image_slice_pitch != 0 ||
        image->num_mip_levels != 0)
        return {};
    switch (image->image_type) {
        case CL_MEM_OBJECT_IMAGE1D: return {image->image_width, 1, 1};
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: return {image->image_width, image->image_array_size, 1};
        case CL_MEM_OBJECT_IMAGE2D: return {image->image_width, image->image_height, 1};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return {image->image_width, image->image_height, image->image_array_size};
        case CL_MEM_OBJECT_IMAGE3D: return {image->image_width, image->image_height, image->image_depth};
        default: return {};
    }
}

/// Contents that come with the creation need no queue, and so no place in the program's order.
void give_zeros(Call& call) {
    const bool is_buffer = call.has(Param::size);
    std::size_t count = 1;
    for (const std::size_t length :
         is_buffer ? std::array<std::size_t, 3>{call.get(Param::size), 1, 1} : pixels_asked_for(call)) {
        if (length == 0 || length > largest_reused_block / count) return;
        count *= length;
    }
    if (!is_all_cpus(call.objects[0]->context)) return;
    auto& zeros = call.state<Zeros>().bytes;
    zeros.reset(std::calloc(count, is_buffer ? 1 : largest_pixel));
    if (!zeros) throw std::bad_alloc();
    call.substitute(Param::flags, call.get(Param::flags) | CL_MEM_COPY_HOST_PTR);
    call.substitute(Param::host_ptr, zeros.get());
}

void hide_copy_flag(Call& call) {
    auto* memory = call.object<Memory>(Param::memobj);
    const Fresh* fresh = memory != nullptr ? memory->storage().find_state<Fresh>() : nullptr;
    auto* flags = call.get<cl_mem_flags*>(Param::param_value);
    if (fresh != nullptr && fresh->is_cleared && flags != nullptr &&
        call.get(Param::param_name) == CL_MEM_FLAGS)
        *flags &= ~cl_mem_flags{CL_MEM_COPY_HOST_PTR};
}

bool allocates_shared_memory(Api api) {
    return api == Api::clSVMAlloc || api == Api::clHostMemAllocINTEL || api == Api::clSharedMemAllocINTEL ||
           api == Api::clDeviceMemAllocINTEL;
}

class MemoryClearer final : public Tool {
    void before_call(Call& call) override {
        if (makes_empty_memory(call)) give_zeros(call);
    }

    void object_created(Call& call, Object& object) override {
        if (makes_empty_memory(call)) object.state<Fresh>().is_cleared = call.find_state<Zeros>() != nullptr;
    }

    void command_queued(Call& /*call*/, const Command& command) override {
        for (const MemoryUse& use : command.uses) {
            if (Fresh* fresh =
                    use.memory() != nullptr ? use.memory()->storage().find_state<Fresh>() : nullptr)
                fresh->is_unused.store(false, std::memory_order_relaxed);
        }
    }

    void after_call(Call& call) override {
        if (call.status != CL_SUCCESS || !call.objects[0]) return;
        if (call.function.api == Api::clGetMemObjectInfo) hide_copy_flag(call);
        if (allocates_shared_memory(call.function.api) && call.result != 0 &&
            call.get(Param::size) <= largest_reused_block && is_all_cpus(call.objects[0]->context))
            std::memset(from_word<void*>(call.result), 0, call.get(Param::size));
    }
};

}  // namespace

bool is_unwritten(const Object& memory) {
    // Behind a user event, a command that is queued later may run earlier.
    const Fresh* fresh = memory.find_state<Fresh>();
    return fresh != nullptr && fresh->is_unused && !unseen().writes && !is_any_user_event_unset();
}

std::unique_ptr<Tool> make_memory_clearer() {
    return std::make_unique<MemoryClearer>();
}

}  // namespace clarion::tools::capture
