#include "runtime/program/source.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/program.hpp>

#include "base/files.hpp"
#include "base/text.hpp"

namespace clarion::detail {

Source Source::from_text(std::string name, std::string_view text, std::string_view options) {
    if (text.find('\0') != std::string_view::npos) {
        throw ArgumentError(
            fmt::format("{} holds NUL bytes, so it is not OpenCL C: save source as UTF-8, and "
                        "open a binary with load() or load_file()",
                        name));
    }
    return {std::move(name), std::string(base::without_byte_order_mark(text)), std::string(options)};
}

Source Source::from_file(const std::filesystem::path& path, std::string_view options) {
    Source source =
        from_text(fmt::format("'{}'", path.string()), base::read_file(path, max_source_size), options);
    const std::string whole = std::filesystem::absolute(path).string();
    if (!std::filesystem::is_regular_file(path) || whole.find_first_of("\"\n") != std::string::npos)
        return source;
    // A compiler looks beside an included file first. With -I, a header in the working directory would win,
    // and drivers would split a folder's name at its blanks.
    source.text = fmt::format("#include \"{}\"", whole);
    return source;
}

}  // namespace clarion::detail
