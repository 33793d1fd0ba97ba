#include "rewrite/bounds_check.hpp"

#include <fmt/core.h>

#include "rewrite/sites.hpp"

namespace clarion::check {

std::string BoundsCheck::guard(const PointerAccess& access) {
    std::string flags = access.site.writes ? "__CLARION_WRITES" : "__CLARION_READS";
    if (access.by_whole_group) flags += " | __CLARION_BY_GROUP";
    if (survey_.knows_all_of(access.space)) flags += " | __CLARION_SPACE_IS_KNOWN";
    // On a GPU the addresses of the other spaces overlap.
    if (access.space == clang::LangAS::opencl_global || access.space == clang::LangAS::opencl_generic)
        flags += " | __CLARION_HAS_BASE";
    const std::string misalignment =
        survey_.may_be_misaligned(access.space, access.alignment)
            ? fmt::format("({}) & {}", access.aligned_address, access.alignment - 1)
            : "0";
    return fmt::format("__CLARION_ALLOWS({}, {}, {}, {}, {}, {}, {})", add_site(unit_, access.site),
                       access.origin.text, access.base, access.address, access.size, misalignment, flags);
}

std::string BoundsCheck::guard(const IndexAccess& access) {
    return fmt::format("__clarion_allows_index(__clarion, {}, {}, {}, {}, {})", add_site(unit_, access.site),
                       origins_.identify(access.array), access.index, access.length,
                       access.array.element_size);
}

}  // namespace clarion::check
