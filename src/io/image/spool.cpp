#include "io/image/spool.hpp"

#include <fstream>

#include "base/file_error.hpp"

namespace clarion::io {

namespace {

constexpr std::uint64_t max_piped_gibibytes = 4;

std::string next_block(std::istream& stream, const std::filesystem::path& name) {
    std::string block(65'536, '\0');
    block.resize(stream.read(block.data(), std::ssize(block)).gcount());
    if (stream.bad()) base::fail_to("read", name);
    return block;
}

std::ifstream open_bytes(const std::filesystem::path& path) {
    std::ifstream stream(path, std::ios::binary);
    if (!stream) base::fail_to("read", path);
    return stream;
}

}  // namespace

std::string start_of_file(const std::filesystem::path& path) {
    std::ifstream stream = open_bytes(path);
    return next_block(stream, path);
}

Spool::Spool(const std::filesystem::path& pipe, const std::function<void(std::string_view)>& check_start) {
    if (!file_.stream) base::fail_to("read", pipe);
    std::ifstream stream = open_bytes(pipe);
    std::string block = next_block(stream, pipe);
    check_start(block);
    for (std::uint64_t held = 0; !block.empty(); block = next_block(stream, pipe)) {
        held += block.size();
        if (held > max_piped_gibibytes << 30U) {
            base::fail_to(
                "read", pipe,
                fmt::format("it is over the limit of {} GiB for a pipe; give a file", max_piped_gibibytes));
        }
        if (std::fwrite(block.data(), block.size(), 1, file_.stream.get()) != 1) base::fail_to("read", pipe);
    }
    if (std::fflush(file_.stream.get()) != 0) base::fail_to("read", pipe);
}

}  // namespace clarion::io
