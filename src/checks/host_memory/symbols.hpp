#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clarion::checks::host_memory {

struct Variable {
    std::uintptr_t begin = 0;
    std::size_t size = 0;
    std::string name;  ///< Mangled.
};

/// The static variable that holds the address, where the symbol table of its module's file names one.
std::optional<Variable> variable_at(const void* address);

}  // namespace clarion::checks::host_memory
