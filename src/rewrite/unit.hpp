#pragma once

// What passes between the checked program and the rewriter, which is a process of its own.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "channel/finding.hpp"
#include "channel/signature.hpp"

namespace clarion::rewrite {

using channel::Parameter;
using channel::SourceLine;

/// What plug-ins can ask for, beside their hooks.
enum Need : unsigned {
    provenance = 1,  ///< Each pointer is accompanied by the bounds of the object that it came from.
    accesses = 2,    ///< Plugin::on_access() is called.
    shadow = 4,      ///< A launch has shadow memory, and runs alone. It needs provenance and votes too.
    votes = 8,       ///< A group stays together on its path to a barrier, so barriers can be added.
    tables = 16,     ///< With accesses, also those to arrays of program scope, where the index varies.
};

struct Instrumentation {
    std::vector<std::string> plugins;
    unsigned needs = 0;

    [[nodiscard]] bool has(Need need) const { return (needs & need) != 0; }
    [[nodiscard]] bool includes(std::string_view plugin) const {
        return std::ranges::count(plugins, plugin) != 0;
    }
    bool operator==(const Instrumentation&) const = default;
};

/// What a driver says of the names it was asked about.
struct DriverMacro {
    bool defined = false;
    std::string value;  ///< Fully expanded.
};
using DriverMacros = std::map<std::string, DriverMacro>;

/// Defined among a driver's macros, as if it were one, where unqualified pointers are generic.
constexpr const char* generic_pointers_name = "__clarion_generic_pointers";

struct RewriteRequest {
    std::string source;
    std::string directives;  ///< The -D and -U options, as lines of source.
    std::vector<std::string> include_folders;
    std::vector<std::pair<std::string, std::string>> headers;  ///< Name and text.
    bool compile_only = false;
    unsigned address_bits = 64;
    DriverMacros macros;
    Instrumentation instrumentation;
    std::vector<std::size_t> string_starts;  ///< In the source, of each string that it was joined from.
};

/// A place in the source that a plug-in instruments: an access, a barrier or an operation.
struct Site {
    SourceLine line;
    bool writes = false;
    std::string builtin;                 ///< "vload4"; empty for an operator.
    std::string type;                    ///< What has to be aligned.
    std::int64_t constant = 0;           ///< A built-in's argument.
    SourceLine branch;                   ///< For a barrier: where work-items may diverge on their path to it.
    std::vector<std::uint32_t> details;  ///< Whatever else a plug-in tells its host part.
};

/// Something that a pointer can come from: a kernel's argument, or a variable.
struct MemoryObject {
    std::string name;
    std::string space;  ///< "local"
    std::string element_type;
    std::uint64_t element_size = 1;
    bool is_const = false;
    std::uint64_t granule = 1;  ///< No access to an element splits a piece of this many bytes.
    std::uint64_t size = 0;     ///< Of a variable.
    std::string kernel;         ///< That declares a variable in local memory.
};

/// A parameter that the rewriter appends to a kernel's own, as `TYPE __clarion_NAME`. The host binds it by
/// name.
struct HiddenParameter {
    static constexpr int no_pointer = -1;

    std::string type;
    std::string name;
    int pointer = no_pointer;  ///< The position of the kernel's own pointer that it accompanies.

    /// What a call passes, if not `__clarion->NAME`. {0} and {1} stand for that pointer's provenance and
    /// address, and {2} for the provenance of the result. The host does not get it.
    std::string forwarded;
};

struct KernelFacts {
    channel::Signature signature;
    std::vector<MemoryObject> arguments;  ///< One for each parameter; blank but for pointers.
    std::vector<HiddenParameter> hidden;
    std::map<std::string, std::vector<Site>> noted;  ///< What plug-ins tell their host parts, by their names.
    bool works_in_groups = false;                    ///< It has local memory, or may meet a barrier.
    std::string opaque_access;                       ///< As Unit has it, of the kernel and what it calls.
};

/// How far a unit's accesses may stray from what its kernels' parameters declare, as `*(global char*)floats`
/// does.
struct Aliasing {
    std::uint64_t global_granule = 8;  ///< The least of any type that a pointer is cast to.
    std::uint64_t local_granule = 8;
    bool drops_const = false;
    bool writes_opaquely = false;
};

/// One rewritten translation unit. The driver gets its definitions, the device code of instrumented/ and of
/// the plug-ins, and then its source.
struct Unit {
    std::string failure;  ///< Completes "not checked, because ..."; empty if it was rewritten.
    std::vector<std::string> assumed_undefined;  ///< If the driver defines one of these, ask again.
    bool read_files = false;

    std::string definitions;
    std::string source;
    std::vector<Site> sites;
    std::vector<MemoryObject> objects;
    std::map<std::string, KernelFacts> kernels;
    std::map<std::string, std::vector<std::int64_t>> noted;  ///< As a kernel's, for the whole unit.
    Aliasing aliasing;
    std::string opaque_access;   ///< The first that no hook sees: "assembly at line 4". Empty if none.
    bool has_variables = false;  ///< In global memory, where they last from launch to launch.

    std::string options;  ///< To compile it with. The host's to fill in.
};

/// All that it takes to build an instrumented program for one device.
struct Recipe {
    std::vector<Unit> units;
    bool separately_compiled = false;
    std::string link_options;

    /// The most that any of the units has.
    [[nodiscard]] Aliasing aliasing() const;
};

/// For RewriteRequest, Unit, Recipe and DriverMacros. The bytes mean something to this build only.
template <class Value>
std::string encode(const Value& value);

/// False if the bytes are not a whole value.
template <class Value>
bool decode(std::string_view bytes, Value& value);

}  // namespace clarion::rewrite
