#include "rewrite/touch.hpp"

#include "rewrite/block.hpp"
#include "rewrite/sites.hpp"

namespace clarion::check {

std::string watch(const Touch& touch, const Tree& tree, Unit& unit) {
    // These names must differ from a Block's, which the touch's own strings use.
    Block block;
    block.run(fmt::format("const size_t __clarion_address = {}", touch.address));
    block.run(
        fmt::format("const __clarion_origin __clarion_within = __CLARION_RESOLVE({}, __clarion_address)",
                    touch.origin.text));
    const std::string site = add_site(unit, touch.site);
    std::uint64_t earlier = 0;
    for (const Run& run : touch.runs) {
        const std::string place =
            fmt::format("__clarion_watching, {}, __clarion_within, __clarion_address + {}, {}", site,
                        run.offset, run.size);
        if (tree.checks().uninit) block.run(uninit_check(touch, place));
        if (tree.checks().races) block.run(race_check(touch, place, earlier));
        earlier += run.size;
    }
    return block.giving("1");
}

}  // namespace clarion::check
