#pragma once

// How a check or a tool takes part in rewriting. The rewriter turns `a[i] = x` into, in effect,
//
//     ({ p = a + i; value = x; if (GUARD && ({ ON_ACCESS; 1; })) *p = value; value; })
//
// and asks each plug-in for its share of the capitals. Strings are OpenCL C; those that a hook is given have
// no side effects. A plug-in's text calls its own device code, which instrumented/plugin.hpp puts before the
// unit.

#include <fmt/core.h>

#include <functional>
#include <memory>
#include <span>

#include "rewrite/analysis/builtins.hpp"
#include "rewrite/analysis/control_flow.hpp"
#include "rewrite/analysis/survey.hpp"
#include "rewrite/block.hpp"
#include "rewrite/provenance.hpp"

namespace clarion::rewrite {

/// Bytes that are about to be accessed through a pointer.
struct PointerAccess {
    Site site;
    Provenance provenance;
    clang::LangAS space = clang::LangAS::Default;
    std::string address;
    std::string size;
    std::string aligned_address;  ///< Has to be a multiple of `alignment`.
    std::uint64_t alignment = 1;
    bool by_whole_group = false;
    std::string base;                      ///< The pointer's address before an index or offset is added.
    bool reads = false;                    ///< As `+=` and most atomics do, though their site writes.
    const clang::Expr* pointer = nullptr;  ///< In the tree.
};

/// An index that is about to be used on an array or vector of known length.
struct IndexAccess {
    Site site;
    MemoryObject array;
    std::string index;
    std::uint64_t length = 0;
    const clang::Expr* expression = nullptr;  ///< The index, in the tree.
};

/// Consecutive bytes of an access that the guards have allowed, in memory that other work-items can reach. A
/// struct with padding gives several, and a copy by a whole group some for each element.
struct Access {
    Use use = Use::read;
    bool is_volatile = false;
    std::string provenance;
    std::string address;
    std::uint64_t size = 0;
    std::string site;            ///< Its number.
    std::size_t site_index = 0;  ///< In Unit::sites.

    std::string value;  ///< A pointer to the bytes that are stored; empty where those are not known.
    std::uint64_t value_size = 0;  ///< From there on, without a 3-vector's fourth lane.
    std::uint64_t value_step = 1;  ///< Its bytes for each one that is stored: 2 from a float to a half.

    clang::LangAS space = clang::LangAS::Default;
    std::uint64_t reach = 0;  ///< For an access's first bytes, from there to the end of its last. Else 0.
    std::string element;      ///< Its number, in a copy by a whole group.

    const clang::Expr* origin = nullptr;  ///< The lvalue, or the call of a built-in.
    std::uint64_t offset = 0;  ///< Of these bytes in the value, or in the vector that has the lanes.

    std::span<const std::string> arguments;  ///< Of that built-in.
    bool is_exchange = false;                ///< It counts as a store, but gives the old value.

    /// The shadows that it may meet, as instrumented/device/shadow.cl names them.
    [[nodiscard]] const char* destination() const {
        if (space == clang::LangAS::opencl_generic) return "__clarion_to_either";
        return space == clang::LangAS::opencl_local ? "__clarion_to_local" : "__clarion_to_global";
    }
};

/// The function in hand, for a plug-in that writes an expression anew. Ask for the text of each part once,
/// since that makes its sites.
class Body {
public:
    using Parts = std::map<const clang::Expr*, std::string>;
    /// Gives an expression that does an operator's work on `lvalue`. For `=`, `value` holds the right side.
    using Action = std::function<std::string(const std::string& lvalue, const std::string& value)>;

    /// Its variables can be used in any text within it.
    virtual Block open_block() = 0;

    // These two give an expression as it was written, without the conversions that its context adds.
    virtual std::string operand(const clang::Expr* expression) = 0;
    virtual std::string type_of(const clang::Expr* expression) = 0;

    /// What the expression would be if only later plug-ins replaced it, with these texts for those of its
    /// parts.
    virtual std::string unreplaced(const clang::Expr& expression, Parts parts) = 0;

    /// `x = y`, `x += y` or `x++`, with the action behind the guards. The caller evaluates the right side of
    /// `+=` and its like. path_of() has to know the lvalue.
    virtual std::string assign(const clang::Expr& operation, const Action& action) = 0;

    std::string hold(Block& block, const clang::Expr* expression) {
        const std::string type = type_of(expression);
        return block.declare(type, operand(expression));
    }

protected:
    ~Body() = default;
};

struct Rewriting;

/// Every hook is optional, and an empty string adds nothing.
class Plugin {
public:
    /// Gives a second, rewritten copy of the extent that holds those statements. It calls the hooks in turn.
    using Copier = std::function<std::string(Extent, const std::vector<const clang::Stmt*>&)>;

    explicit Plugin(Rewriting& rewriting) : rewriting_(rewriting) {}
    virtual ~Plugin() = default;

    /// A condition. Where it is false the access is left out, and a read gives zero.
    virtual std::string guard_pointer(const PointerAccess& /*access*/) { return {}; }
    virtual std::string guard_index(const IndexAccess& /*access*/) { return {}; }

    /// A statement. It takes Need::accesses.
    virtual std::string on_access(const Access& /*access*/) { return {}; }

    /// Whether on_operator() wants this load, store or update, in whatever address space.
    virtual bool follows(const clang::Expr& /*operation*/) { return false; }
    /// A statement for once its operands have been evaluated and the guards have passed. For lanes, the
    /// address is their vector's, unless an index that varies chooses one.
    virtual std::string on_operator(const clang::Expr& /*operation*/, const std::string& /*provenance*/,
                                    const std::string& /*address*/) {
        return {};
    }

    /// An insertion that follows the initialiser, if any, of a function's variable.
    virtual std::optional<Edit> on_declaration(const clang::VarDecl& /*variable*/) { return {}; }

    /// A statement for when a work-item comes to a barrier of its group or sub-group.
    virtual std::string on_barrier(const clang::CallExpr& /*call*/,
                                   std::span<const std::string> /*arguments*/) {
        return {};
    }

    /// Whether the next two want this call of a built-in. Its arguments then go into variables.
    virtual bool watches(const clang::Expr& /*call*/) { return false; }
    /// A statement to run first, which may change those variables.
    /// Constants, images, samplers and events come as they were written.
    virtual std::string on_builtin(const clang::CallExpr& /*call*/,
                                   std::span<const std::string> /*arguments*/) {
        return {};
    }

    /// A condition, after on_builtin(). Where it is false the call is left out, and gives zero.
    virtual std::string guard_builtin(const clang::CallExpr& /*call*/,
                                      std::span<const std::string> /*arguments*/) {
        return {};
    }

    /// Text to stand for any expression that is evaluated. The first plug-in to give one has the word.
    virtual std::optional<std::string> replace(const clang::Expr& /*expression*/, Body& /*body*/) {
        return {};
    }

    /// Further hidden parameters of one of the user's functions, to accompany its own. They have to follow
    /// from its type alone. Given a call of it, each says in `forwarded` what that passes.
    virtual std::vector<HiddenParameter> companions(const clang::FunctionDecl& /*function*/,
                                                    const clang::CallExpr* /*call*/) {
        return {};
    }

    /// Whether a helper should stay a call on PoCL, which would take too long over all its copies.
    virtual bool keeps_apart(const clang::FunctionDecl& /*helper*/) { return false; }

    virtual void on_kernel(const clang::FunctionDecl& /*kernel*/, KernelFacts& /*facts*/) {}

    // For changing the flow of control. After enter(), around() sees each statement and expression of the
    // function.
    virtual void enter(const clang::FunctionDecl& /*function*/, const Copier& /*copier*/) {}
    virtual std::optional<Wrapping> around(const clang::Stmt& /*statement*/) { return {}; }
    /// A statement to follow a call of one of the user's functions.
    virtual std::string after_call(const clang::FunctionDecl& /*callee*/) { return {}; }
    /// What goes first and last in the function's body.
    virtual std::optional<Wrapping> leave() { return {}; }
    /// Statements for the end of a kernel, which its returns lead to as well. It takes Need::votes.
    virtual std::string at_kernel_end() { return {}; }

    /// Every function has been rewritten.
    virtual void finish() {}

protected:
    Rewriting& rewriting_;
};

/// What the rewriter and its plug-ins share while one unit is rewritten.
struct Rewriting {
    const Tree& tree;
    Unit& unit;
    const Instrumentation& instrumentation;
    Survey survey{tree};
    Provenances provenances{tree, unit, instrumentation.has(Need::provenance)};
    Barriers barriers{tree};
    std::vector<std::unique_ptr<Plugin>> plugins;

    /// Those of every kernel; any function can read `__clarion->NAME`. A plug-in's constructor may add some.
    std::vector<HiddenParameter> hidden{{"__global uint*", "report"}, {"uint", "launch"}};

    /// Gives the number by which a report names the site.
    std::string add_site(Site site) {
        unit.sites.push_back(std::move(site));
        return fmt::format("__CLARION_SITE({})", unit.sites.size() - 1);
    }
};

/// The hidden parameters that come with Need::shadow; instrumented/shadow.cpp binds them.
inline std::vector<HiddenParameter> shadow_parameters() {
    return {{"ulong4", "places"},
            {"uint8", "outline"},
            {"__global ulong*", "cells"},
            {"uint", "generation"},
            {"__global uchar*", "shadow"},
            {"__CLARION_GROUP_SPACE uint*", "local_shadow"},
            {"ulong", "caller", HiddenParameter::no_pointer, "__CLARION_AS_CALLER"}};
}

struct PluginMaker {
    std::string_view name;
    std::unique_ptr<Plugin> (*make)(Rewriting&);
};

/// The whole of a rewriter's main(): reads a RewriteRequest from standard input, and writes a Unit to
/// standard output. Plug-ins that the request names are asked in the order that they have here.
int serve(std::span<const PluginMaker> makers);

}  // namespace clarion::rewrite
