#pragma once

// How the manifest spells each enumeration. Captures store these words: add, never rename.

#include <array>

#include "captured/manifest.hpp"

namespace clarion::captured {

template <class Value>
struct Named {
    Value value;
    std::string_view name;
};

inline constexpr std::string_view format_name = "clarion-capture";

/// In the order of Argument::given's types.
inline constexpr auto argument_kinds = std::to_array<Named<std::size_t>>(
    {{0, "null"}, {1, "value"}, {2, "local"}, {3, "pointer"}, {4, "image"}, {5, "sampler"}});

inline constexpr auto storage_kinds = std::to_array<Named<Storage::Kind>>(
    {{Storage::Kind::buffer, "buffer"}, {Storage::Kind::svm, "svm"}, {Storage::Kind::image, "image"}});

inline constexpr auto accesses = std::to_array<Named<Access>>({{Access::read_write, "read_write"},
                                                               {Access::read_only, "read_only"},
                                                               {Access::write_only, "write_only"}});

inline constexpr auto image_types = std::to_array<Named<cl_mem_object_type>>({
    {CL_MEM_OBJECT_IMAGE1D, "CL_MEM_OBJECT_IMAGE1D"},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, "CL_MEM_OBJECT_IMAGE1D_ARRAY"},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, "CL_MEM_OBJECT_IMAGE1D_BUFFER"},
    {CL_MEM_OBJECT_IMAGE2D, "CL_MEM_OBJECT_IMAGE2D"},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, "CL_MEM_OBJECT_IMAGE2D_ARRAY"},
    {CL_MEM_OBJECT_IMAGE3D, "CL_MEM_OBJECT_IMAGE3D"},
});

inline constexpr auto addressing_modes = std::to_array<Named<cl_addressing_mode>>({
    {CL_ADDRESS_NONE, "CL_ADDRESS_NONE"},
    {CL_ADDRESS_CLAMP_TO_EDGE, "CL_ADDRESS_CLAMP_TO_EDGE"},
    {CL_ADDRESS_CLAMP, "CL_ADDRESS_CLAMP"},
    {CL_ADDRESS_REPEAT, "CL_ADDRESS_REPEAT"},
    {CL_ADDRESS_MIRRORED_REPEAT, "CL_ADDRESS_MIRRORED_REPEAT"},
});

inline constexpr auto filter_modes = std::to_array<Named<cl_filter_mode>>(
    {{CL_FILTER_NEAREST, "CL_FILTER_NEAREST"}, {CL_FILTER_LINEAR, "CL_FILTER_LINEAR"}});

/// A value that the table lacks gives its number, which no reader takes.
template <class Table, class Value>
std::string name_in(const Table& table, Value value) {
    for (const auto& row : table) {
        if (row.value == value) return std::string(row.name);
    }
    return std::to_string(static_cast<std::uint64_t>(value));
}

}  // namespace clarion::captured
