#pragma once

#include <map>
#include <mutex>

#include "instrumented/context.hpp"

namespace clarion::checks::uninit {

using instrumented::Owned;

/// Which bytes of a buffer anything has written. The host's writes are kept as ranges. Kernels mark a map on
/// the device, a byte for each byte, which is made at the first launch and dropped once the host has written
/// everything.
class WrittenBytes {
public:
    explicit WrittenBytes(std::size_t size) : size_(size) {}

    void add(std::size_t begin, std::size_t end);
    void add_all() { add(0, size_); }
    [[nodiscard]] bool is_whole();

    /// Null if there is nothing to look for. The map is up to date once the context's own queue has caught
    /// up. Throws Uncheckable.
    Owned<cl_mem> map_for(instrumented::Context& context, cl_device_id device);

private:
    using Ranges = std::map<std::size_t, std::size_t>;  ///< From begin to end. None touches another.

    static bool join(Ranges& ranges, std::size_t begin, std::size_t end);

    std::size_t size_;
    std::mutex mutex_;
    bool is_whole_ = false;
    Ranges by_host_;
    Ranges unmarked_;  ///< Those not yet in the map.
    Owned<cl_mem> map_;
    cl_device_id device_ = nullptr;
};

}  // namespace clarion::checks::uninit
