#include "captured/files.hpp"

#include <fmt/core.h>

#include "captured/blake2b.hpp"

namespace clarion::captured {

std::string contents_name(const Hash& hash) {
    return "data/" + hash + ".npy";
}

std::string source_name(const Hash& hash) {
    return "sources/" + hash + ".cl";
}

std::string contents_header(std::uint64_t size) {
    // The magic, version 1.0, and the length of the rest.
    return std::string("\x93NUMPY\x01\x00\x76\x00", 10) +
           fmt::format("{:<117}\n",
                       fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({},), }}", size));
}

Hash hash_of_file(std::string_view header, std::string_view body) {
    Blake2b hash;
    hash.add(header);
    hash.add(body);
    return hash.finish();
}

}  // namespace clarion::captured
