#pragma once

// A launch as plain data, which needs no driver to make. `twice(global float* x)` on 64 floats is
//
//     LaunchSpec{.program = {source}, .kernel = "twice", .items = {64},
//                .storage = {{floats}}, .arguments = {StorageIndex{0}}}

#include <clarion/argument.hpp>
#include <clarion/validate.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "base/array.hpp"
#include "captured/manifest.hpp"

namespace clarion::replay {

using Macros = std::map<std::string, std::string>;  ///< Each macro's text, by its name.
using Sizes = std::vector<std::int64_t>;            ///< Along x, y and z.
using SharedArray = std::shared_ptr<const base::Array>;

struct ProgramSpec {
    std::string source;
    std::string options{};
    Macros macros{};
    std::filesystem::path binary{};  ///< From Program::save(). If there is one, the rest is not used.

    /// If there are any, they are compiled and linked in place of `source`. Then `options` are the linker's,
    /// and `macros` override each unit's own.
    std::vector<ProgramSpec> units{};
};

/// The memory behind one argument, or behind several that alias.
struct Storage {
    /// An image is an image2d_t. The integers of a normalised one are for read_imagef and write_imagef.
    enum class Kind { buffer, image, normalised_image };

    SharedArray contents;  ///< Before each launch. An array without bytes stands for zeros.
    Kind kind = Kind::buffer;
    bool is_read_only = false;
    bool is_result = false;  ///< See BoundLaunch::results().
    bool is_left_unwritten =
        false;  ///< Of a recording: the device is not given the contents, for the checker.
};

enum class StorageIndex : std::size_t {};

/// The Argument is one that belongs to no device: a value, local memory, a sampler or null.
using ArgumentSpec = std::variant<StorageIndex, Argument>;

/// What a parameter's storage must hold after the launch.
struct Expectation {
    std::string parameter;
    SharedArray values;
    std::string name{};                     ///< What messages call the values.
    std::optional<StorageIndex> storage{};  ///< For a recording, in place of `parameter`.
};

/// A captured launch. Its arguments, offset and kinds of storage stand in for a LaunchSpec's own.
struct Recording {
    captured::Launch launch;
    /// By argument: a built-in type to compare as, such as "float3", if not the parameter's.
    std::map<std::size_t, std::string> element_types{};
};

struct LaunchSpec {
    ProgramSpec program;
    std::string kernel;
    Sizes items{};
    Sizes group{};          ///< If empty, the size that the kernel requires, else the driver's choice.
    bool round_up = false;  ///< As Range::rounded_up_to().
    std::vector<Storage> storage{};
    std::vector<ArgumentSpec> arguments{};
    std::vector<Expectation> expectations{};
    Tolerance tolerance{.nan_matches_nan = true};

    /// A marked margin follows each buffer that may be written, since a wrong shape or range would otherwise
    /// go unnoticed. Turn it off under the checker, which must see the true bounds.
    bool has_margins = true;

    std::shared_ptr<const Recording> recording{};
};

}  // namespace clarion::replay
