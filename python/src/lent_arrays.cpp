#include "lent_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gil.hpp"
#include "keep_alive.hpp"

namespace clarion::python {

void LentArrays::add(const Role& role, nb::handle given, bool written, Argument& argument) {
    Array array = Array::input(role, given);
    try {
        if (written) array = Array::output(role, given);
    } catch (const ArgumentError& refusal) {
        throw ArgumentError(
            fmt::format("{}. If the kernel only reads it, declare the parameter const", refusal.what()));
    }
    argument = {Buffer<std::byte>(), array.dtype().type};
    // An array that is passed twice is one buffer, as the kernel would expect.
    const auto same =
        std::ranges::find_if(loans_, [&](const Loan& loan) { return loan.array.is_same_view(array); });
    if (same == loans_.end()) {
        loans_.push_back({role, array, array.packed(), written, {&argument}});
        return;
    }
    same->arguments.push_back(&argument);
    if (written && !same->written) *same = {role, array, array.packed(), true, std::move(same->arguments)};
}

/// What is only read is copied, so that the result is the same on a device that copies everything.
void LentArrays::separate_overlaps() {
    for (const Loan& target : loans_) {
        for (Loan& other : loans_) {
            if (!target.written || &other == &target) continue;
            if (!other.written) {
                other.may_borrow = other.may_borrow && !other.array.may_overlap(target.array);
            } else if (other.array.overlaps(target.array)) {
                target.role.refuse(
                    fmt::format("and '{}' are both written to and overlap, so writes would be lost; pass the "
                                "same array or "
                                "separate ones, or declare one parameter const",
                                other.role.name));
            }
        }
    }
}

void LentArrays::Loan::share(const Buffer<std::byte>& bytes) const {
    for (Argument* argument : arguments) *argument = {bytes, argument->dtype()};
}

void LentArrays::send(const Context& context, std::size_t alignment) {
    for (Loan& loan : loans_) {
        const std::span<std::byte> host = loan.packed.bytes();
        loan.borrowed = loan.may_borrow && context.device().type == DeviceType::cpu &&
                        reinterpret_cast<std::uintptr_t>(host.data()) % alignment == 0;
        if (loan.borrowed) {
            loan.memory = loan.written ? context.borrow(host) : context.borrow(std::as_bytes(host));
        } else {
            loan.memory =
                context.upload(host);  // Even if it is written: the kernel need not write all of it.
        }
        loan.share(loan.memory);
    }
}

/// Dropping borrowed memory waits for the device, so that is done here, without the GIL.
void LentArrays::bring_back() {
    for (Loan& loan : loans_) {
        if (loan.written && loan.borrowed) loan.memory.sync_to_host();
        if (loan.written && !loan.borrowed) loan.memory.read(loan.packed.bytes());
        loan.share({});
        loan.memory = {};
    }
}

Event LentArrays::during(const Context& context, std::size_t alignment,
                         const std::function<Event()>& enqueue) {
    separate_overlaps();
    Event done;
    try {
        without_gil([&] {
            // Transfers, and giving borrowed memory back, wait for earlier kernels and cannot be interrupted.
            context.finish(check_signals);
            send(context, alignment);
            done = enqueue();
            done.wait(check_signals);
            bring_back();
        });
    } catch (const nb::python_error&) {
        const auto give_back = [](std::vector<Loan>* loans) {
            without_gil([&] {
                for (Loan& loan : *loans) loan.memory = {};
            });
            delete loans;
        };
        keep_until(context.mark(),
                   std::shared_ptr<const void>(new std::vector(std::move(loans_)), give_back));
        throw;
    }
    for (const Loan& loan : loans_) {
        if (loan.written) loan.array.take_back(loan.packed);
    }
    drop_finished();
    return done;
}

}  // namespace clarion::python
