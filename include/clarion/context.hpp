#pragma once

#include <clarion/buffer.hpp>
#include <clarion/device.hpp>
#include <clarion/device_array.hpp>
#include <clarion/pinned.hpp>
#include <clarion/program.hpp>
#include <clarion/texture.hpp>

#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <ranges>
#include <span>
#include <string_view>
#include <typeindex>
#include <vector>

namespace clarion {

namespace detail {
struct ContextState;
class FrameSlots;
}  // namespace detail

/// How much set-up a Context has done so far.
struct SetupCounts {
    std::size_t programs_compiled = 0;
    std::size_t programs_loaded = 0;    ///< From the disk cache or a binary.
    std::size_t buffers_allocated = 0;  ///< With textures; without borrowed and adopted buffers.
};

/// How ordinary host memory reaches a device that has memory of its own: in blocks, which several threads
/// copy to and from pinned memory. Other values are for tests and comparisons.
struct Staging {
    bool forced = false;                              ///< Even on a device that shares the host's memory.
    std::size_t block_bytes = std::size_t{4} << 20U;  ///< The largest block; all other sizes follow from it.
};

/// A device with its OpenCL context, its in-order queue and the programs built for it.
///
/// All Contexts constructed for one device share that state, which is made on first use and kept until
/// the process ends. Every member may be called from any thread.
class Context {
public:
    /// Uses default_device().
    Context();
    /// Uses the device that find_device() chooses: "gpu", "cpu", an index or part of a name.
    explicit Context(std::string_view choice);
    /// Uses the device with this index in devices().
    template <std::integral Index>
    explicit Context(Index index) : Context(find_device(index)) {}
    /// Uses `device`.
    explicit Context(const Device& device);

    /// A context that shares nothing but the disk cache, and is freed with the last object made from it.
    static Context isolated(const Device& device, const Staging& staging = {});

    /// Works in the context, on the device and in the order of an existing in-order queue.
    /// Like every adopt, it retains the handle, so the caller keeps its own reference.
    static Context adopt(cl_command_queue queue);

    /// This context with another in-order queue, whose commands may overlap those of its other queues. It
    /// shares the buffers, textures and programs. Its operators use its queue, and so do the buffers and
    /// kernels that come from it; on() moves others there.
    ///
    /// Commands of different queues that share bytes, of which one writes, run in the order of their calls.
    /// A launch counts as writing all of each argument that is not const, constant or read_only.
    [[nodiscard]] Context new_queue() const;

    /// Whether both are queues of one context, and so take each other's buffers.
    [[nodiscard]] bool shares_memory_with(const Context& other) const noexcept;

    /// The device that this context uses.
    [[nodiscard]] const Device& device() const noexcept;

    /// Whether large transfers and Pipelines go through pinned memory.
    [[nodiscard]] bool stages() const noexcept;

    /// Compiles OpenCL C, or finds it in the memory or disk cache. `options` go to the compiler.
    [[nodiscard]] Program build(std::string_view source, std::string_view options = {}) const;

    /// As build(). A quoted include is looked for beside the file first.
    [[nodiscard]] Program build_file(const std::filesystem::path& path, std::string_view options = {}) const;

    /// Whether a cache holds what build() would give, so that it would not wait for a compiler.
    [[nodiscard]] bool is_built(std::string_view source, std::string_view options = {}) const;

    /// build() on a thread of its own. The future may be dropped; the process waits for the build at its
    /// exit.
    [[nodiscard]] std::future<Program> build_async(std::string_view source,
                                                   std::string_view options = {}) const;

    /// What `make` gave the first time that this context was asked for `key`. For code that needs its program
    /// at every call: build() would read the source and its includes through each time. Threads may call
    /// `make` at once. Keys that start with "clarion " are the operators'.
    [[nodiscard]] Program program(std::string_view key, const std::function<Program()>& make) const;

    /// Opens what Program::binary() gave on the same kind of device with the same driver.
    [[nodiscard]] Program load(std::span<const std::byte> binary) const;
    /// As load(), for a file that Program::save() wrote.
    [[nodiscard]] Program load_file(const std::filesystem::path& path) const;

    /// Gives checked launches to a program that other code built in this context.
    [[nodiscard]] Program adopt_program(cl_program program) const;

    /// Guards against a driver that miscompiles. It runs `test`, which launches `program` on a tiny job and
    /// calls validate(), once for each driver, program and `name`, and gives what validate() found wrong; a
    /// pass is empty, and is remembered on disk. Any other exception passes through, and the next call tries
    /// again.
    ///
    /// A `test` that does not launch this very program is an Error. No Profiler sees its commands. It runs on
    /// the caller's thread, and a nested call for the same program and name passes at once.
    [[nodiscard]] std::string self_test(const Program& program, std::string_view name,
                                        const std::function<void()>& test) const;

    /// A new Buffer of `count` elements with unspecified contents.
    template <Element T>
    [[nodiscard]] Buffer<T> allocate(std::size_t count) const {
        return Buffer<T>(detail::Memory::allocate(queue(), count, sizeof(T)));
    }

    /// The same for a type and a shape that are known only at run time.
    [[nodiscard]] DeviceArray allocate(DType dtype, DeviceArray::Shape shape) const;

    /// A new Buffer with a copy of `values`.
    template <HostArray R>
    [[nodiscard]] auto upload(const R& values) const {
        auto buffer = allocate<std::ranges::range_value_t<R>>(std::ranges::size(values));
        buffer.write(values);
        return buffer;
    }

    /// As allocate(), but the context keeps the memory, and lends it again under this name once the last copy
    /// of the Buffer is gone. That may be as soon as the work is queued, since the queue runs in order. Each
    /// name keeps one block, of the largest size so far; while that is lent, others get fresh memory. Each
    /// queue has blocks of its own.
    template <Element T>
    [[nodiscard]] Buffer<T> scratch(std::string_view name, std::size_t count) const {
        return Buffer<T>(lend_on_device(name, count, sizeof(T)));
    }

    /// As allocate(), for what a loop makes in each iteration: it takes the memory of an earlier call of
    /// the same size, once that has no other owner. A GPU's driver needs 10 to 200 µs to make and free a
    /// buffer. Each queue keeps its latest 16 such blocks, within 1/64 of the device's memory.
    template <Element T>
    [[nodiscard]] Buffer<T> recycled(std::size_t count) const {
        return Buffer<T>(recycle(count, sizeof(T)));
    }

    /// As scratch(), in host memory, whose first use costs more than a copy into it. Over 1 GiB is not kept.
    template <Element T>
    [[nodiscard]] std::shared_ptr<T> host_scratch(std::string_view name, std::size_t count) const {
        static_assert(alignof(T) <= alignof(std::max_align_t));
        return std::static_pointer_cast<T>(lend_on_host(name, count, sizeof(T)));
    }

    /// A buffer over the caller's memory, which a CPU device uses without a copy; read-only if T is const.
    /// Leave the memory alone until Buffer::sync_to_host(), which also makes a kernel's writes visible.
    /// Dropping the last copy of the buffer waits for the device, so the memory may be freed after that.
    template <class T, std::size_t Extent>
    [[nodiscard]] Buffer<std::remove_const_t<T>> borrow(std::span<T, Extent> values) const {
        return Buffer<std::remove_const_t<T>>(
            detail::Memory::borrow(queue(), values.data(), values.size_bytes(), !std::is_const_v<T>));
    }

    /// A Buffer over an OpenCL buffer that other code made in this context.
    template <Element T>
    [[nodiscard]] Buffer<T> adopt_buffer(cl_mem buffer) const {
        return Buffer<T>(detail::Memory::adopt(queue(), buffer));
    }

    /// An image with unspecified contents. Throws an ArgumentError for a shape or a format that the device
    /// lacks. `access` binds only kernels.
    [[nodiscard]] Texture texture(const TextureShape& shape, const PixelFormat& format,
                                  Access access = Access::read_write) const;

    /// The formats that the device supports for images with the dimensions of `shape`.
    [[nodiscard]] std::vector<PixelFormat> pixel_formats(const TextureShape& shape,
                                                         Access access = Access::read_write) const;

    /// `count` elements of host memory for copy(), with unspecified contents. Pinning is slow, so keep them.
    template <Element T>
    [[nodiscard]] Pinned<T> pinned(std::size_t count) const {
        return Pinned<T>(detail::PinnedMemory(queue(), count, sizeof(T)));
    }

    /// Starts a copy in this queue, and does not wait for it. Both ends must have the same number of bytes.
    /// `Pinned<std::byte>` and `DeviceArray::bytes()` serve where the type is known only at run time.
    template <Element T>
    Event copy(const Pinned<T>& from, const Buffer<T>& to) const {
        return copy(from.memory_, to.memory_);
    }
    /// Starts a download to pinned memory.
    template <Element T>
    Event copy(const Buffer<T>& from, const Pinned<T>& to) const {
        return copy(from.memory_, to.memory_);
    }
    /// Starts a copy between buffers.
    template <Element T>
    Event copy(const Buffer<T>& from, const Buffer<T>& to) const {
        return copy(from.memory_, to.memory_);
    }
    /// Starts an upload to a texture.
    template <Element T>
    Event copy(const Pinned<T>& from, const Texture& to) const {
        return copy(dtype_of<T>, from.memory_, to);
    }
    /// Starts a download from a texture.
    template <Element T>
    Event copy(const Texture& from, const Pinned<T>& to) const {
        return copy(dtype_of<T>, from, to.memory_);
    }
    /// Starts a copy from a buffer to a texture.
    template <Element T>
    Event copy(const Buffer<T>& from, const Texture& to) const {
        return copy(dtype_of<T>, from.memory_, to);
    }
    /// Starts a copy from a texture to a buffer.
    template <Element T>
    Event copy(const Texture& from, const Buffer<T>& to) const {
        return copy(dtype_of<T>, from, to.memory_);
    }

    /// An Event that ends once all that is now in this queue has, with what came through queue_handle().
    [[nodiscard]] Event mark() const;

    /// Holds back what this queue gets from now on until `event`, of any queue of this context, has ended.
    /// The host does not wait.
    void wait_for(const Event& event) const;

    /// For work that goes through raw handles: holds this queue back until the other queues are done with
    /// this memory, and their later commands on it until what this queue has by then has ended.
    template <Element T>
    void wait_for(const Buffer<T>& buffer) const {
        wait_for(buffer.memory_);
    }
    /// The same for a texture.
    void wait_for(const Texture& texture) const;

    /// Has the device start on queued work now, while the host does something else.
    void flush() const;

    /// Waits for all work in this queue; throws if any of it failed.
    void finish(const Poll& poll = {}) const;

    /// How much this context has compiled and allocated so far.
    [[nodiscard]] SetupCounts setup_counts() const;

    /// This context's one T, default-constructed on first use: where an operator keeps other state
    /// between calls, for all its queues. T does its own locking, and must not hold a Context.
    template <std::default_initializable T>
    [[nodiscard]] T& workspace() const {
        return *static_cast<T*>(find_workspace(typeid(T), make_workspace<T>, false));
    }

    /// The same for this queue alone. This one may hold the queue's Buffers, which keep it alive.
    template <std::default_initializable T>
    [[nodiscard]] T& queue_workspace() const {
        return *static_cast<T*>(find_workspace(typeid(T), make_workspace<T>, true));
    }

    /// The OpenCL context, valid while a copy of this Context lives.
    [[nodiscard]] cl_context handle() const noexcept;
    /// The OpenCL queue, valid while a copy of this Context lives.
    [[nodiscard]] cl_command_queue queue_handle() const noexcept;
    /// The OpenCL sampler for these settings, valid while a copy of this Context lives.
    [[nodiscard]] cl_sampler sampler_handle(const Sampler& sampler) const;

private:
    friend class Kernel;
    friend class Pipeline;
    friend class Profiler;
    friend class detail::FrameSlots;
    friend class detail::Memory;

    explicit Context(std::shared_ptr<detail::ContextState> state) : state_(std::move(state)) {}
    [[nodiscard]] const std::shared_ptr<detail::Queue>& queue() const noexcept;
    [[nodiscard]] Program in_this_queue(Program program) const;
    void wait_for(const detail::Memory& memory) const;
    Event copy(const detail::PinnedMemory& from, const detail::Memory& to) const;
    Event copy(const detail::Memory& from, const detail::PinnedMemory& to) const;
    Event copy(const detail::Memory& from, const detail::Memory& to) const;
    Event copy(DType dtype, const detail::PinnedMemory& from, const Texture& to) const;
    Event copy(DType dtype, const Texture& from, const detail::PinnedMemory& to) const;
    Event copy(DType dtype, const detail::Memory& from, const Texture& to) const;
    Event copy(DType dtype, const Texture& from, const detail::Memory& to) const;
    [[nodiscard]] detail::Memory lend_on_device(std::string_view name, std::size_t count,
                                                std::size_t size) const;
    [[nodiscard]] detail::Memory recycle(std::size_t count, std::size_t size) const;
    [[nodiscard]] std::shared_ptr<void> lend_on_host(std::string_view name, std::size_t count,
                                                     std::size_t size) const;
    template <class T>
    static std::shared_ptr<void> make_workspace() {
        return std::make_shared<T>();
    }
    void* find_workspace(std::type_index type, std::shared_ptr<void> (*make)(), bool of_queue) const;

    std::shared_ptr<detail::ContextState> state_;
};

}  // namespace clarion
