#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clarion::channel {

/// A kernel's parameter as Clang read it, so with typedefs resolved.
struct Parameter {
    enum class Role { value, global_pointer, constant_pointer, local_pointer, image, sampler, other };

    std::string name;
    std::string type;  ///< As written: "real", "__global const float*".
    Role role = Role::other;
    std::uint64_t size = 0;        ///< Of a value, in bytes; 0 where it is not known.
    std::uint64_t float_size = 0;  ///< Of one lane, for a value made of half, float or double; else 0.

    [[nodiscard]] bool takes_buffer() const {
        return role == Role::global_pointer || role == Role::constant_pointer;
    }
    [[nodiscard]] bool is_pointer() const { return takes_buffer() || role == Role::local_pointer; }
};

using Signature = std::vector<Parameter>;

}  // namespace clarion::channel
