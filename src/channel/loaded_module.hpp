#pragma once

#include <cstdint>
#include <string_view>

namespace clarion::channel {

/// An address as it is in the module's file, and so the same in every process.
struct ModuleAddress {
    std::string_view module;    ///< As the dynamic linker names it: empty for the program itself.
    std::uintptr_t offset = 0;  ///< 0 where no loaded module holds the address.
};

ModuleAddress locate(const void* address);

}  // namespace clarion::channel
