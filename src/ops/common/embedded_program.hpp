#pragma once

#include <clarion/context.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace clarion::detail {

/// {"LANES", 16} is the option -DLANES=16, and {"SUM", dtype_of<cl_uint>} is -DSUM=uint. `name` is a literal.
struct Define {
    const char* name;
    std::variant<std::int64_t, DType> value;
};

/// The program of these sources, one after another behind `prelude`, which is any text. They must be embedded
/// `kernels::`, since a warm call knows them by their addresses: reading them through would take as long as a
/// small job does.
Program embedded_program(const Context& context, std::span<const std::string_view> sources,
                         std::string_view options, std::string_view prelude = {});

/// The same, where a warm call is too short to spend on writing the options out.
Program embedded_program(const Context& context, std::span<const std::string_view> sources,
                         std::span<const Define> defines);

/// What goes into such a program.
struct Recipe {
    std::vector<std::string_view> sources;
    std::vector<Define> defines;

    [[nodiscard]] Program build(const Context& context) const {
        return embedded_program(context, sources, defines);
    }

    /// Short, and the same for the same recipe within a process.
    [[nodiscard]] std::string key() const;

    /// These two are what Context::build() is given.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::string options() const;
};

}  // namespace clarion::detail
