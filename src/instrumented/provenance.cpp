#include "instrumented/provenance.hpp"

#include "instrumented/plugin.hpp"
#include "kernels/provenance.hpp"

namespace clarion::instrumented {

namespace {

/// As __clarion_from_argument() reads it: bytes before the pointer, in all, and writable; and the position,
/// with a bit above it for a write-only buffer.
cl_ulong4 provenance_of(const intercept::KernelArgument& argument, cl_ulong position) {
    const Region region(argument);
    if (region.is_unbounded)
        return {{intercept::to_word(argument.svm_pointer), CL_ULONG_MAX, CL_ULONG_MAX, position}};
    return {{region.pointer_offset, region.size, region.is_read_only ? 0 : region.size,
             position | cl_ulong{is_write_only(argument)} << 32U}};
}

void bind_provenances(Launch& launch, Setup& setup) {
    setup.bind("follows_any_pointer", cl_uint{setup.context_has_svm});
    for (int position = 0; position < std::ssize(launch.arguments); ++position) {
        if (launch.facts->signature[position].is_pointer())
            setup.bind("passed", provenance_of(launch.arguments[position], position), position);
    }
}

}  // namespace

bool is_write_only(const intercept::KernelArgument& argument) {
    const intercept::Object* object = argument.object.get();
    if (object == nullptr || object->type != intercept::ObjectType::memory) return false;
    const auto& memory = static_cast<const intercept::Memory&>(*object);
    return memory.is_buffer() && (memory.flags & CL_MEM_WRITE_ONLY) != 0;
}

Plugin provenance_plugin() {
    return {.device_code = std::string(kernels::provenance),
            .omissions =
                {{"__CLARION_LACKED_BOUNDS",
                  {"some accesses",
                   "a pointer of unknown origin led outside the arguments, where bounds are not known"}}},
            .prepare = bind_provenances};
}

}  // namespace clarion::instrumented
