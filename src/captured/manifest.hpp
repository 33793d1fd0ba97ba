#pragma once

// What a capture's manifest.json says, as plain data. docs/formats.md describes the stored form.

#include <clarion/opencl.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clarion::captured {

inline constexpr int format_version = 1;
inline constexpr std::size_t max_manifest_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t max_source_bytes = std::size_t{64} << 20U;

/// 32 hexadecimal digits, which name a file of the folder by its contents.
using Hash = std::string;

struct Device {
    std::string name;
    std::string platform;
    std::string driver;  ///< Its version.

    bool operator==(const Device&) const = default;
};

struct SourceFile {
    std::string name;  ///< For messages: a header's name without its folders. Empty for a unit's own text.
    Hash text;
    /// The unit's file that each #include means, by its operand as written: `"a/b.h"`, `<b.h>` or `MACRO`.
    std::map<std::string, std::size_t> includes{};

    bool operator==(const SourceFile&) const = default;
};

/// What one clBuildProgram or clCompileProgram was given. gather_unit() makes one.
struct Unit {
    std::vector<SourceFile> files;                ///< The first is the program's own text.
    std::map<std::string, std::string> macros{};  ///< From -D. A name may have parameters: "F(x)".
    std::vector<std::string> options{};           ///< The other options. None names a file.

    bool operator==(const Unit&) const = default;
};

struct Program {
    std::vector<Unit> units;  ///< One, unless it was linked. A library counts as its units.
    bool is_linked = false;
    std::vector<std::string> link_options{};

    bool operator==(const Program&) const = default;
};

/// Memory that no other storage of the launch overlaps.
struct Storage {
    enum class Kind { buffer, svm, image };

    Kind kind = Kind::buffer;
    std::uint64_t size = 0;  ///< In bytes. An image's pixels are packed, with no gaps between rows or slices.
    Hash before;
    Hash after;                 ///< Empty if the launch never ended.
    std::uint64_t address = 0;  ///< Where SVM lay, so that pointers held in SVM or in a value can be moved.
    bool is_unwritten = false;  ///< It is known that nothing had written to any of it before the launch.

    bool operator==(const Storage&) const = default;
};

/// What a memory object's flags let kernels do.
enum class Access { read_write, read_only, write_only };

struct Value {
    std::string bytes;

    bool operator==(const Value&) const = default;
};

struct LocalMemory {
    std::uint64_t size = 0;

    bool operator==(const LocalMemory&) const = default;
};

struct Null {
    bool operator==(const Null&) const = default;
};

/// A buffer, a sub-buffer or an SVM pointer. Arguments that alias name one storage.
struct Pointer {
    std::size_t storage = 0;  ///< Among the launch's.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;  ///< For SVM, up to the end of the storage.
    Access access = Access::read_write;

    bool operator==(const Pointer&) const = default;
};

/// Its storage is of the kind `image`, or is the buffer that it was made from.
struct Image {
    std::size_t storage = 0;
    cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
    cl_channel_order order = CL_RGBA;
    cl_channel_type channel_type = CL_UNORM_INT8;
    std::vector<std::uint64_t> region{};  ///< Three lengths, as clEnqueueReadImage takes them.
    Access access = Access::read_write;
    std::uint64_t offset = 0;     ///< In a buffer.
    std::uint64_t row_pitch = 0;  ///< In a buffer; 0 for packed rows.

    bool operator==(const Image&) const = default;
};

struct Sampler {
    bool normalised_coordinates = false;
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
    cl_filter_mode filter = CL_FILTER_NEAREST;

    bool operator==(const Sampler&) const = default;
};

struct Argument {
    std::string name;  ///< The parameter's. Empty where it is not known.
    std::string type;  ///< As declared, best with typedefs resolved: "__global const float*". May be empty.
    std::variant<Null, Value, LocalMemory, Pointer, Image, Sampler> given;

    bool operator==(const Argument&) const = default;
};

struct Launch {
    std::string kernel;
    std::uint64_t number = 1;  ///< Among the launches of kernels of this name, from 1.
    std::size_t program = 0;
    std::size_t device = 0;
    std::vector<std::uint64_t> global{};  ///< One to three lengths.
    std::vector<std::uint64_t> offset{};  ///< As many, or none.
    std::vector<std::uint64_t> local{};   ///< As many, or none where the driver chose.
    std::vector<Storage> storages{};      ///< SVM that no argument names is reached through other SVM.
    std::vector<Argument> arguments{};

    bool operator==(const Launch&) const = default;
};

struct Manifest {
    std::vector<Device> devices{};
    std::vector<Program> programs{};
    std::vector<Launch> launches{};        ///< In the order in which they ran.
    std::vector<std::string> omissions{};  ///< A sentence on each thing that was asked for and is not here.

    bool operator==(const Manifest&) const = default;
};

std::string to_json(const Manifest& manifest);

/// Throws an Error that names the place of the first fault. In what it gives, every index, offset and size
/// fits.
Manifest parse_manifest(std::string_view json);

/// Adds the launches and omissions of `more`. Equal devices and programs are kept once.
void append(Manifest& manifest, const Manifest& more);

}  // namespace clarion::captured
