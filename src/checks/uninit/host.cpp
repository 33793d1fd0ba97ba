#include <fmt/format.h>

#include <algorithm>

#include "checks/images/image.hpp"
#include "checks/uninit/pixel_layout.hpp"
#include "checks/uninit/private/findings.hpp"
#include "checks/uninit/written_bytes.hpp"
#include "instrumented/plugin.hpp"
#include "intercept/tool.hpp"
#include "kernels/uninit.hpp"
#include "kernels/unwritten_pixels.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace instrumented;
using channel::Finding;

using intercept::Api;
using intercept::Memory;
using intercept::Param;

constexpr std::string_view subject = "uninitialised reads";

/// Marks an image that started undefined, and whose pixels cannot be followed.
struct Unfollowed {
    const char* cause;
};

/// Null unless the argument lies in a buffer or an image that started undefined.
WrittenBytes* written_bytes_of(const intercept::KernelArgument& argument) {
    const intercept::Object* storage = Region(argument).storage;
    return storage != nullptr ? storage->find_state<WrittenBytes>() : nullptr;
}

void note_write(const Memory& memory, WrittenBytes& written, const intercept::MemoryUse& use) {
    const auto add_rows = [&](const intercept::MemoryUse& bytes, std::size_t offset) {
        bytes.for_each_row(
            [&](const intercept::Extent& row) { written.add(offset + row.begin, offset + row.end); });
    };
    if (memory.is_buffer()) return add_rows(use, memory.offset);
    if (const auto* layout = memory.find_state<PixelLayout>())
        add_rows(layout->as_bytes(use), layout->offset);
}

/// A kernel that does not mark its writes may write all that it is given.
void note_unmarked_launch(const intercept::Launch& launch) {
    for (const intercept::KernelArgument& argument : launch.arguments) {
        const auto* memory = dynamic_cast<Memory*>(argument.object.get());
        WrittenBytes* written = written_bytes_of(argument);
        if (memory == nullptr || written == nullptr) continue;
        note_write(
            *memory, *written,
            {.region = memory->is_image() ? memory->pixels : std::array<std::size_t, 3>{memory->size, 1, 1}});
    }
}

/// Memory that cannot be followed through one launch, for the `obstacle` or another, counts as written from
/// then on.
Owned<cl_mem> map_unless(const char* obstacle, Launch& launch, Setup& setup, std::size_t position) {
    WrittenBytes* written = written_bytes_of(launch.arguments[position]);
    if (written == nullptr || written->is_whole()) return nullptr;
    try {
        if (obstacle != nullptr) throw Uncheckable(obstacle);
        return written->map_for(launch, setup);
    } catch (const Uncheckable& cause) {
        written->add_all();
        launch.leave_out(subject, launch.opening_for(position) + ")", cause.what());
        return nullptr;
    }
}

Owned<cl_mem> map_for(Launch& launch, Setup& setup, std::size_t position) {
    if (!launch.facts->signature[position].is_pointer()) return nullptr;
    return map_unless(launch.recipe->aliasing().writes_opaquely
                          ? "assembly or a vendor's built-in function may write to it"
                          : nullptr,
                      launch, setup, position);
}

bool has_opaque_access(const Launch& launch) {
    const auto has_one = [](const rewrite::Unit& unit) { return !unit.opaque_access.empty(); };
    const std::vector<rewrite::Unit>& units = launch.recipe->units;
    return !launch.facts->opaque_access.empty() || (units.size() > 1 && std::ranges::any_of(units, has_one));
}

void bind_pixel_maps(Launch& launch, Setup& setup) {
    for (int position = 0; position < std::ssize(launch.arguments); ++position) {
        if (launch.facts->signature[position].role != channel::Parameter::Role::image) continue;
        const intercept::Object& image = *launch.arguments[position].object;
        if (const auto* unfollowed = image.find_state<Unfollowed>())
            launch.leave_out(subject, launch.opening_for(position) + ")", unfollowed->cause);
        const auto* layout = image.find_state<PixelLayout>();
        const char* obstacle = layout == nullptr           ? "an extension function made it"
                               : has_opaque_access(launch) ? "not all of the kernel's accesses are seen"
                                                           : nullptr;
        setup.bind("pixel_map",
                   launch.buffers.emplace_back(map_unless(obstacle, launch, setup, position)).get(),
                   position);
        const auto [offset, steps] = layout != nullptr ? *layout : PixelLayout{};
        setup.bind("pixel_layout", cl_ulong4{{offset, steps[0], steps[1], steps[2]}}, position);
    }
}

/// "pixel (3, 4) of 'in' (argument 0, a 2D image of 8 x 8 pixels)", or as Fault::part_of_object().
std::string part_read(const Fault& fault) {
    const images::Image* image = fault.argument != nullptr ? images::image_of(*fault.argument) : nullptr;
    if (image == nullptr) return fault.part_of_object();
    const std::array at{fault.record.offset, fault.record.size, fault.record.object_size};
    return fmt::format("pixel ({}) of {}", fmt::join(std::span(at).first(image->lanes), ", "),
                       image->describe(fault.opening));
}

std::optional<Finding> describe(const Fault& fault) {
    Launch& launch = fault.launch;
    if (launch.may_follow_unseen_writes && fault.argument != nullptr &&
        written_bytes_of(*fault.argument) != nullptr) {
        const std::string reason = fmt::format(
            "it read bytes of {}) that seem unwritten, but a user event or an extension function may have "
            "put a write before it",
            fault.opening);
        if (std::ranges::find(launch.omissions, reason, &channel::Omission::reason) == launch.omissions.end())
            launch.omissions.push_back({std::string(subject), reason});
        return std::nullopt;
    }
    return Finding{.kind = "uninitialized",
                   .title = "uninitialised read",
                   .line = fault.site.line,
                   .message = fmt::format("{} read {}{}, which nothing had written",
                                          fault.item_numbered(fault.item_number()), part_read(fault),
                                          means_of(fault.site))};
}

/// Properties can name memory that another API owns.
bool starts_undefined(const intercept::Call& call) {
    const auto* properties =
        call.has(Param::properties) ? call.get<const cl_mem_properties*>(Param::properties) : nullptr;
    return call.has(Param::host_ptr) && call.get(Param::host_ptr) == 0 &&
           (properties == nullptr || *properties == 0);
}

void follow_image(const intercept::Call& call, Memory& image) {
    const cl_image_desc given =
        call.has(Param::image_desc) ? *call.get<const cl_image_desc*>(Param::image_desc) : cl_image_desc{};
    if (!image.root) {
        if (!starts_undefined(call)) return;
        if (given.num_mip_levels > 1) {
            image.state<Unfollowed>(Unfollowed{"it has mipmaps"});
            return;
        }
        image.state<PixelLayout>(PixelLayout::packed(image));
        image.state<WrittenBytes>(image.pixels[0] * image.pixels[1] * image.pixels[2]);
        return;
    }
    auto* written = image.root->find_state<WrittenBytes>();
    if (written == nullptr || written->is_whole()) return;
    const Memory* parent = call.has(Param::image_desc) ? call.object<Memory>(Param::image_desc) : nullptr;
    const auto* inherited = parent != nullptr ? parent->find_state<PixelLayout>() : nullptr;
    if (inherited != nullptr && parent->pixels == image.pixels && parent->pixel_size == image.pixel_size) {
        image.state<PixelLayout>(*inherited);
    } else if (image.root->is_buffer() && (parent == nullptr || parent->is_buffer())) {
        image.state<PixelLayout>(PixelLayout::over_buffer(image, given));
    } else {
        written->add_all();
        image.state<Unfollowed>(Unfollowed{"it is a part of another image"});
    }
}

/// Follows the writes that no instrumented kernel makes.
class HostWrites final : public intercept::Tool {
    void object_created(intercept::Call& call, intercept::Object& object) override {
        auto* memory = dynamic_cast<Memory*>(&object);
        if (memory == nullptr) return;
        if (memory->is_image()) return follow_image(call, *memory);
        const Api api = call.function.api;
        if ((api == Api::clCreateBuffer || api == Api::clCreateBufferWithProperties) &&
            starts_undefined(call))
            memory->state<WrittenBytes>(memory->size);
    }

    void command_queued(intercept::Call& call, const intercept::Command& command) override {
        if (!call.reached_driver) return;
        if (command.launch) return note_unmarked_launch(*command.launch);
        for (const intercept::MemoryUse& use : command.uses) {
            Memory* memory = use.memory();
            if (memory == nullptr || !use.writes) continue;
            if (auto* written = memory->storage().find_state<WrittenBytes>())
                note_write(*memory, *written, use);
        }
    }
};

}  // namespace

instrumented::Plugin make_host_plugin() {
    Plugin plugin{.subject = subject,
                  .device_code = std::string(kernels::uninit).append(kernels::unwritten_pixels),
                  .faults = {{"__CLARION_UNINITIALIZED", describe}},
                  .prepare = bind_pixel_maps,
                  .left_out = note_unmarked_launch,
                  .shadow = {.map_for = map_for}};
    add_private_memory(plugin);
    return plugin;
}

std::unique_ptr<intercept::Tool> make_tool() {
    return std::make_unique<HostWrites>();
}

}  // namespace clarion::checks::uninit
