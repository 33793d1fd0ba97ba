#pragma once

#include <clarion/argument.hpp>
#include <clarion/context.hpp>

#include <functional>
#include <vector>

#include "array.hpp"

namespace clarion::python {

/// The host arrays of one launch, on their way to the device and back.
class LentArrays {
public:
    /// Makes `argument` a buffer of the array's type. Its memory is there while during() runs.
    void add(const Role& role, nb::handle given, bool written, Argument& argument);

    [[nodiscard]] bool empty() const { return loans_.empty(); }

    /// Calls `enqueue` without the GIL, waits for the kernel, and brings back what it wrote. If the wait is
    /// interrupted, the arrays are kept alive until the device is done with them.
    Event during(const Context& context, std::size_t alignment, const std::function<Event()>& enqueue);

private:
    struct Loan {
        Role role;
        Array array;
        Array packed;
        bool written;
        std::vector<Argument*> arguments;
        bool may_borrow = true;
        bool borrowed = false;
        Buffer<std::byte> memory{};

        /// Gives the arguments this memory, or with none takes theirs away.
        void share(const Buffer<std::byte>& bytes) const;
    };

    void separate_overlaps();
    void send(const Context& context, std::size_t alignment);
    void bring_back();

    std::vector<Loan> loans_;
};

}  // namespace clarion::python
