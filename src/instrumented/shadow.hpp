#pragma once

#include "instrumented/context.hpp"
#include "instrumented/launched.hpp"

namespace clarion::check {

/// One launch's shadow memory on the device. It is empty if no check asks for any.
struct Shadow {
    SizedBuffer buffer;
    std::vector<Owned<cl_mem>> maps;  ///< Of written bytes, for each argument; null where there is none.
    Owned<cl_event> ready;            ///< The launch has to wait for it.
};

/// Adds an omission to `launched` for each check that it has to leave out. Throws Uncheckable.
Shadow prepare_shadow(TwinContext& context, const Launch& launch, Launched& launched);

/// Adds those that the kernel met, from the bits of report::Head::omissions.
void add_reported_omissions(Launched& launch, std::uint32_t bits);

/// "races", "uninitialised reads", or both.
std::string name_of(ShadowChecks checks);

}  // namespace clarion::check
