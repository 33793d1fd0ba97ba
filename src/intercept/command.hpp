#pragma once

#include <array>
#include <functional>
#include <optional>

#include "intercept/api.hpp"
#include "intercept/mirror/objects.hpp"

namespace clarion::intercept {

enum class CommandType {
    read,
    write,
    copy,
    fill,
    map,
    unmap,
    migrate,
    launch,
    native_kernel,
    marker,
    barrier,
    other
};

/// A part of a buffer, an image or an SVM allocation that a command may read or write. Until the driver has
/// taken the command, it may reach past the object's end.
struct MemoryUse {
    enum class Shape {
        span,       ///< `region[0]` bytes from `origin[0]`.
        rectangle,  ///< Of a buffer: bytes, rows and slices.
        pixels,     ///< Of an image.
    };

    Object* object = nullptr;
    bool reads = false;
    bool writes = false;
    Param parameter{};         ///< That names the object: `src_buffer`, or `kernel` for its arguments.
    Param placed_by{};         ///< That gives the origin: `src_offset`.
    std::size_t argument = 0;  ///< Of a launch.
    Shape shape = Shape::span;
    std::array<std::size_t, 3> origin{};
    std::array<std::size_t, 3> region{};
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;

    /// Null for an SVM allocation.
    [[nodiscard]] Memory* memory() const {
        return object->type == ObjectType::memory ? static_cast<Memory*>(object) : nullptr;
    }

    /// Past the last byte of a span or a rectangle; SIZE_MAX if that overflows.
    [[nodiscard]] std::size_t end() const;

    /// The bytes of a span or a rectangle, counted from the object's start.
    void for_each_row(const std::function<void(const Extent&)>& visit) const;
};

/// A clEnqueueNDRangeKernel or a clEnqueueTask. Its pointers are the program's, and last for the call.
struct Launch {
    Kernel* kernel = nullptr;
    SharedArguments arguments;  ///< As they were at the call.
    cl_uint dimensions = 0;
    const std::size_t* offset = nullptr;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
    /// Among the run's launches of kernels of this name, from 1, and the same under every tool. 0 if unknown.
    std::uint64_t number = 0;
};

/// A clEnqueue call, decoded. What the program gave as null or with the wrong type is left out.
struct Command {
    CommandType type = CommandType::other;
    Queue* queue = nullptr;
    std::vector<std::shared_ptr<Event>> wait_list;
    bool is_blocking = false;
    std::vector<MemoryUse> uses;
    std::size_t bytes = 0;  ///< That a read, write, copy, fill or map covers.
    std::optional<Launch> launch;
};

/// The program need not flush the queues of a wait list until it waits, but a tool may wait earlier.
void flush_other_queues(const Command& command);

/// Gives the next Launch::number.
std::uint64_t count_launch(std::string_view kernel);

/// For one that was refused. Its number goes to the next launch, unless that has had one already.
void uncount_launch(const Launch& launch);

class Call;

/// The call's handles have to be resolved, and its queue not null.
Command decode_command(const Call& call, CommandType type);

}  // namespace clarion::intercept
