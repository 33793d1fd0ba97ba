// Devices read images through caches that writes go round, so one launch may not do both unless the image is
// read_write. Programs often give an image a second time for a parameter that goes unused, so only the
// kernel can tell.

#include "checks/images/aliases.hpp"

#include <algorithm>

#include "checks/images/image.hpp"

namespace clarion::checks::images {

namespace {

using namespace instrumented;

/// An argument whose image another has too, and the buffer in which the kernel marks its uses.
struct Alias {
    int position = 0;
    cl_mem uses = nullptr;
};

/// Two images over one buffer count if they start at the same byte. Others may interleave their rows.
bool share_pixels(const Launch& launch, int one, int other) {
    const intercept::Memory& first = image_of(launch.arguments[one])->memory;
    const intercept::Memory& second = image_of(launch.arguments[other])->memory;
    const bool share_buffer = first.root && first.root->is_buffer() && first.root == second.root;
    return one != other && (&first == &second || (share_buffer && first.offset == second.offset));
}

/// Null for a mark that no site has left.
const rewrite::Site* marked_site(const Launch& launch, std::size_t mark) {
    return mark != 0 ? site_in(*launch.recipe, mark - 1) : nullptr;
}

void report_conflicts(const Launch& launch, const std::vector<Alias>& aliases) {
    std::vector<__clarion_image_uses> uses(launch.arguments.size());
    for (const auto& [position, buffer] : aliases)
        launch.context->read(launch.device, buffer, 0, sizeof(__clarion_image_uses), &uses[position]);
    for (const Alias& reader : aliases) {
        for (const Alias& writer : aliases) {
            const rewrite::Site* read = marked_site(launch, uses[reader.position].read);
            const rewrite::Site* write = marked_site(launch, uses[writer.position].written);
            if (read == nullptr || write == nullptr ||
                !share_pixels(launch, reader.position, writer.position))
                continue;
            if (read->constant != 0 && write->constant != 0) continue;  // Both are read_write.
            const auto& image = launch.arguments[writer.position].object;
            const bool is_same = image == launch.arguments[reader.position].object;
            channel::journal::record(
                {.kind = "arg-alias",
                 .title = "image both read and written",
                 .kernel = launch.kernel,
                 .line = write->line,
                 .message = fmt::format("the launch read {}) {} and wrote {}), which are {}",
                                        launch.opening_for(reader.position), at_line(read->line),
                                        launch.opening_for(writer.position),
                                        is_same ? "the same image" : "images of the same buffer"),
                 .launch = launch.number},
                {{"launched", launch.stack}, {"image created", image->created}});
        }
    }
}

}  // namespace

void watch_aliases(Launch& launch, Setup& setup, std::span<const int> positions) {
    std::vector<Alias> aliases;
    for (const int position : positions) {
        cl_mem uses = nullptr;
        if (std::ranges::any_of(positions,
                                [&](int other) { return share_pixels(launch, position, other); })) {
            uses = launch.buffers.emplace_back(launch.context->zeroed_buffer(sizeof(__clarion_image_uses)))
                       .get();
            aliases.push_back({position, uses});
        }
        setup.bind("image_uses", uses, position);
    }
    if (!aliases.empty())
        launch.when_ended.emplace_back([aliases](const Launch& ended) { report_conflicts(ended, aliases); });
}

}  // namespace clarion::checks::images
