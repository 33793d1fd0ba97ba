#include "kernels/provenance.hpp"

#include "instrumented/plugin.hpp"

namespace clarion::instrumented {

namespace {

/// As __clarion_from_argument() reads it: bytes before the pointer, in all, and writable; and the position.
cl_ulong4 provenance_of(const intercept::KernelArgument& argument, cl_ulong position) {
    const Region region(argument);
    if (region.is_unbounded)
        return {{intercept::to_word(argument.svm_pointer), CL_ULONG_MAX, CL_ULONG_MAX, position}};
    return {{region.pointer_offset, region.size, region.is_read_only ? 0 : region.size, position}};
}

void bind_provenances(Launch& launch, Setup& setup) {
    setup.bind("follows_any_pointer", cl_uint{setup.context_has_svm});
    for (int position = 0; position < std::ssize(launch.arguments); ++position) {
        if (launch.facts->signature[position].is_pointer())
            setup.bind("passed", provenance_of(launch.arguments[position], position), position);
    }
}

}  // namespace

Plugin provenance_plugin() {
    return {.device_code = std::string(kernels::provenance),
            .omissions =
                {{"__CLARION_LACKED_BOUNDS",
                  {"some accesses",
                   "a pointer of unknown origin led outside the arguments, where bounds are not known"}}},
            .prepare = bind_provenances};
}

}  // namespace clarion::instrumented
