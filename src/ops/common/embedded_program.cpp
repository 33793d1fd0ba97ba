#include "ops/common/embedded_program.hpp"

#include <fmt/format.h>

namespace clarion::detail {

std::string as_options(std::initializer_list<Define> defines) {
    fmt::memory_buffer text;
    const auto add = [&](auto... parts) { (text.append(std::string_view(parts)), ...); };
    for (const auto& [name, value] : defines) {
        add(text.size() == 0 ? "-D" : " -D", name, "=");
        const auto* number = std::get_if<std::int64_t>(&value);
        number != nullptr ? add(fmt::format_int(*number).c_str()) : add(std::get<std::string_view>(value));
    }
    return fmt::to_string(text);
}

Program embedded_program(const Context& context, std::span<const std::string_view> sources,
                         std::string_view options, std::string_view prelude) {
    fmt::memory_buffer key;
    key.append(std::string_view("clarion embedded "));
    key.append(std::string_view(reinterpret_cast<const char*>(sources.data()), sources.size_bytes()));
    key.append(options);
    key.push_back('\0');
    key.append(prelude);
    return context.program({key.data(), key.size()}, [&] {
        return context.build(fmt::format("{}{}", prelude, fmt::join(sources, "")), options);
    });
}

}  // namespace clarion::detail
