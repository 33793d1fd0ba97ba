#include "intercept/writes.hpp"

#include "intercept/handlers.hpp"
#include "intercept/ranges.hpp"
#include "intercept/registry.hpp"
#include "rewrite/shadow_checks.hpp"

namespace clarion::intercept {

namespace {

/// The name of the parameter; empty if the call writes to no buffer.
std::string_view written_buffer(const Call& call) {
    if (call.has("dst_buffer")) return "dst_buffer";
    const bool writes = call.has("map_flags") ? call.get<cl_map_flags>("map_flags") != CL_MAP_READ
                                              : !call.has("blocking_read");
    return writes && call.has("buffer") ? "buffer" : "";
}

}  // namespace

/// Properties can name memory that another API owns.
void create_buffer(Call& call) {
    if (!call.forward() || !requested_checks().uninit) return;
    const auto* properties =
        call.has("properties") ? call.get<const cl_mem_properties*>("properties") : nullptr;
    if (call.get("host_ptr") != 0 || (properties != nullptr && *properties != 0)) return;
    auto& memory = static_cast<Memory&>(*mirror_result(call));
    memory.written = make_written_bytes(memory.size);
}

void launch_native_kernel(Call& call) {
    if (!call.forward()) return;
    journal::count_unchecked_launch("", "it is a native kernel, which runs the host's code");
    for (cl_mem buffer : call.list<cl_mem>("mem_list")) note_unseen_writes(find_object(buffer).get());
}

void note_writes_of(const Call& call) {
    const std::string_view name = requested_checks().uninit ? written_buffer(call) : "";
    Memory* memory = name.empty() ? nullptr : call.object<Memory>(name);
    if (memory == nullptr || !memory->storage().written) return;
    for_each_row(call, name, [&](const Extent& row) {
        note_write(*memory->storage().written, memory->offset + row.begin, memory->offset + row.end);
    });
}

void note_unseen_writes(Object* object) {
    auto* memory = dynamic_cast<Memory*>(object);
    if (memory != nullptr && memory->storage().written)
        note_write(*memory->storage().written, memory->offset, memory->extent().end);
}

}  // namespace clarion::intercept
