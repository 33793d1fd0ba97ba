#pragma once

#include <clarion/context.hpp>

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace clarion::detail {

struct Define {
    std::string_view name;
    std::variant<std::int64_t, std::string_view> value;
};

/// {{"SUM", "uint"}, {"LANES", 16}} as "-DSUM=uint -DLANES=16".
std::string as_options(std::initializer_list<Define> defines);

/// The program of these sources, one after another behind `prelude`, which is any text. They must be embedded
/// `kernels::`, since a warm call knows them by their addresses: reading them through would take as long as a
/// small job does.
Program embedded_program(const Context& context, std::span<const std::string_view> sources,
                         std::string_view options, std::string_view prelude = {});

}  // namespace clarion::detail
