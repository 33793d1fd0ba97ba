#include "intercept/command.hpp"

#include <cstdint>

#include "channel/journal.hpp"
#include "intercept/call.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/self_tests.hpp"

namespace clarion::intercept {

namespace {

// Both stop at the largest size: a negative offset must not wrap round into the buffer.
std::size_t plus(std::size_t a, std::size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

std::size_t times(std::size_t a, std::size_t b) {
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

/// The parameters that place a transfer in one of its objects. A function has the offset or the origin.
struct Side {
    enum Role { only, source, destination };

    Role role;
    Param object;
    Param origin = Param::end;
    Param offset = Param::end;
    Param row_pitch = Param::end;
    Param slice_pitch = Param::end;
};

constexpr auto sides = [] {
    using enum Param;
    return std::array{
        Side{Side::only, buffer, buffer_origin, offset, buffer_row_pitch, buffer_slice_pitch},
        Side{Side::source, src_buffer, src_origin, src_offset, src_row_pitch, src_slice_pitch},
        Side{Side::destination, dst_buffer, dst_origin, dst_offset, dst_row_pitch, dst_slice_pitch},
        Side{Side::only, image, origin},
        Side{Side::source, src_image, src_origin},
        Side{Side::destination, dst_image, dst_origin},
        Side{Side::only, svm_ptr},
        Side{Side::destination, dst_ptr},
        Side{Side::source, src_ptr},
    };
}();

std::size_t transferred_bytes(const Call& call) {
    if (call.has(Param::size)) return call.get(Param::size);
    const auto* region = call.get<const std::size_t*>(Param::region);
    if (region == nullptr) return 0;
    std::size_t element = 1;
    for (const auto& object : call.objects) {
        const auto* memory = dynamic_cast<const Memory*>(object.get());
        if (memory != nullptr && memory->is_image()) element = memory->pixel_size;
    }
    return times(times(region[0], region[1]), times(region[2], element));
}

/// False where the call does not say which part of the object it means.
bool place(MemoryUse& use, const Call& call, const Side& side) {
    const Memory* memory = use.memory();
    if (memory == nullptr) {
        use.origin[0] = call.get(side.object) - to_word(use.object->handle);
        return true;
    }
    if (side.offset == Param::end ? !memory->is_image() : !memory->is_buffer()) return false;
    use.placed_by = call.has(side.offset) ? side.offset : side.origin;
    if (use.placed_by == side.offset) {
        use.origin[0] = call.get(side.offset);
        return true;
    }
    const auto* origin = call.get<const std::size_t*>(side.origin);
    const auto* region = call.get<const std::size_t*>(Param::region);
    if (origin == nullptr || region == nullptr) return false;
    use.origin = {origin[0], origin[1], origin[2]};
    use.region = {region[0], region[1], region[2]};
    use.shape = memory->is_image() ? MemoryUse::Shape::pixels : MemoryUse::Shape::rectangle;
    if (memory->is_image()) return true;
    const std::size_t row = call.get(side.row_pitch);
    const std::size_t slice = call.get(side.slice_pitch);
    use.row_pitch = row != 0 ? row : region[0];
    use.slice_pitch = slice != 0 ? slice : times(use.row_pitch, region[1]);
    return region[0] != 0 && region[1] != 0 && region[2] != 0;
}

void decode_transfer(Command& command, const Call& call) {
    command.bytes = transferred_bytes(call);
    for (const Param blocking :
         {Param::blocking_read, Param::blocking_write, Param::blocking_copy, Param::blocking_map})
        command.is_blocking |= call.has(blocking) && call.get<cl_bool>(blocking) != CL_FALSE;
    for (const Side& side : sides) {
        Object* object = call.has(side.object) ? call.object<Object>(side.object) : nullptr;
        if (object == nullptr) continue;
        const bool reads = side.role == Side::source || command.type == CommandType::read;
        MemoryUse use{object, reads, !reads, side.object};
        if (command.type == CommandType::map) {
            use.reads = (call.get(Param::map_flags) & CL_MAP_READ) != 0;
            use.writes = call.get(Param::map_flags) != CL_MAP_READ;
        }
        use.region = {command.bytes, 1, 1};
        if (place(use, call, side)) command.uses.push_back(use);
    }
}

/// A migration of USM, or advice on it, names bytes that it neither reads nor writes.
void decode_hint(Command& command, const Call& call) {
    Object* allocation = call.has(Param::ptr) ? call.object<Object>(Param::ptr) : nullptr;
    if (allocation == nullptr) return;
    command.uses.push_back({.object = allocation,
                            .parameter = Param::ptr,
                            .origin = {call.get(Param::ptr) - to_word(allocation->handle)},
                            .region = {call.get(Param::size), 1, 1}});
}

MemoryUse whole_of(Object& object, Param parameter) {
    MemoryUse use{&object, true, true, parameter};
    const Memory* memory = use.memory();
    if (memory != nullptr && memory->is_image()) {
        use.shape = MemoryUse::Shape::pixels;
        use.region = memory->pixels;
    } else {
        use.region = {memory != nullptr ? memory->size : static_cast<SvmAllocation&>(object).size, 1, 1};
    }
    return use;
}

/// As far as the declarations tell.
bool is_only_read(const channel::Parameter& parameter, const Memory& memory) {
    const std::string_view type = parameter.type;
    if ((memory.flags & CL_MEM_READ_ONLY) != 0 ||
        parameter.role == channel::Parameter::Role::constant_pointer)
        return true;
    if (memory.is_image()) return type.find("write") == std::string_view::npos;
    return type.substr(0, type.find('*')).find("const ") != std::string_view::npos;
}

SharedArguments arguments_of(Kernel& kernel) {
    const auto lock = lock_objects();
    if (kernel.launched_with.size() != kernel.arguments.size())
        kernel.launched_with =
            SharedArguments(std::make_shared<std::vector<KernelArgument>>(kernel.arguments));
    return kernel.launched_with;
}

void decode_launch(Command& command, const Call& call) {
    static constexpr std::size_t one = 1;
    auto* kernel = call.object<Kernel>(Param::kernel);
    if (kernel == nullptr) return;
    Launch& launch = command.launch.emplace(Launch{kernel, arguments_of(*kernel), 1, nullptr, &one, &one});
    launch.number = count_launch(kernel->name);
    if (call.has(Param::work_dim)) {
        launch.dimensions = call.get<cl_uint>(Param::work_dim);
        launch.offset = call.get<const std::size_t*>(Param::global_work_offset);
        launch.global = call.get<const std::size_t*>(Param::global_work_size);
        launch.local = call.get<const std::size_t*>(Param::local_work_size);
    }
    command.uses.reserve(launch.arguments.size());
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        Object* object = launch.arguments[index].object.get();
        if (object == nullptr) continue;
        mark_used(*object);
        if (object->type == ObjectType::sampler) continue;
        MemoryUse& use = command.uses.emplace_back(whole_of(*object, Param::kernel));
        use.argument = index;
        if (const Memory* memory = use.memory())
            use.writes = !is_only_read(kernel->parameters[index], *memory);
    }
}

}  // namespace

std::size_t MemoryUse::end() const {
    const auto last = [this](std::size_t axis) { return plus(origin[axis], region[axis] - 1); };
    return plus(plus(times(last(2), slice_pitch), times(last(1), row_pitch)), plus(origin[0], region[0]));
}

void MemoryUse::for_each_row(const std::function<void(const Extent&)>& visit) const {
    for (std::size_t z = origin[2]; z < origin[2] + region[2]; ++z) {
        for (std::size_t y = origin[1]; y < origin[1] + region[1]; ++y) {
            const std::size_t begin = z * slice_pitch + y * row_pitch + origin[0];
            visit({begin, begin + region[0]});
        }
    }
}

void flush_other_queues(const Command& command) {
    for (const auto& event : command.wait_list) {
        // The last release of a queue flushes it.
        if (event->queue && event->queue.get() != command.queue && event->queue->references > 0)
            driver.clFlush(static_cast<cl_command_queue>(event->queue->handle));
    }
}

std::uint64_t count_launch(std::string_view kernel) {
    auto* counter = self_test_depth == 0 ? channel::journal::launch_counter(kernel) : nullptr;
    return counter != nullptr ? ++*counter : 0;
}

void uncount_launch(const Launch& launch) {
    std::uint64_t number = launch.number;
    if (number != 0)
        channel::journal::launch_counter(launch.kernel->name)->compare_exchange_strong(number, number - 1);
}

Command decode_command(const Call& call, CommandType type) {
    Command command{type, call.object<Queue>(Param::command_queue)};
    for (const auto& object : call.listed) {
        if (object->type == ObjectType::event) {
            command.wait_list.push_back(std::static_pointer_cast<Event>(object));
        } else if (type == CommandType::native_kernel) {
            command.uses.push_back(whole_of(*object, Param::mem_list));
        }
    }
    switch (type) {
        case CommandType::read:
        case CommandType::write:
        case CommandType::copy:
        case CommandType::fill:
        case CommandType::map: decode_transfer(command, call); break;
        case CommandType::launch: decode_launch(command, call); break;
        case CommandType::migrate:
        case CommandType::other: decode_hint(command, call); break;
        default: break;
    }
    return command;
}

}  // namespace clarion::intercept
