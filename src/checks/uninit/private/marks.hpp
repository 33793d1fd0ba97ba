#pragma once

#include "checks/uninit/values/routes.hpp"
#include "rewrite/plugin.hpp"

namespace clarion::checks::uninit {

/// Writes the OpenCL C that moves and tests the marks of marks.cl, for one function at a time.
///
/// Beside variables, each Target has marks. The values that go into it add theirs as they are evaluated, and
/// the target then takes them and leaves zeros. So `x = c ? a : b` becomes, in effect,
///
///     x = c ? (target |= marks_of_a, a) : (target |= marks_of_b, b); marks_of_x = target; target = 0;
class Marks {
public:
    /// The marks of some memory, or of a value on its way.
    struct View {
        std::string marks;                            ///< A pointer to the first.
        std::string provenance = "__clarion_null()";  ///< Of the memory.
        std::string offset = "0";                     ///< In that, in bytes.
    };

    Marks(rewrite::Rewriting& rewriting, std::uint64_t granule) : rewriting_(rewriting), granule_(granule) {}

    /// The name of a variable's marks.
    std::string of(const clang::VarDecl& variable);
    /// The name of the marks of a target, which takes values of that size.
    std::string of(Target target, std::uint64_t size);
    /// The name of a variable with a bit for each lane of a Selection.
    std::string choice_of(const clang::Expr& selection);

    /// Declares all that were asked for since the last call.
    std::string take_declarations();

    /// The number of marks for that many bytes.
    [[nodiscard]] std::uint64_t count(std::uint64_t size) const { return (size + granule_ - 1) / granule_; }

    /// A condition: all of the bytes that the links start from have marks.
    [[nodiscard]] std::string are_all_bad(const View& from, const Links& links) const;

    // Each of these gives statements.

    [[nodiscard]] std::string clear(const std::string& marks, Run run) const;
    /// All but its padding becomes unwritten.
    std::string refresh(const clang::VarDecl& variable);
    [[nodiscard]] std::string copy(const std::string& to, const std::string& from, const Links& links) const;

    /// Adds the marks of what `value` reads to others.
    std::string pass(const std::string& to, const View& from, const Links& links, const clang::Expr& value);
    /// Counts a fault if any of the bytes that the links start from has a mark.
    std::string use(const View& from, const Links& links, const clang::Expr& value);
    /// The same for a value of that type which may be partly unwritten.
    std::string export_value(const std::string& marks, clang::QualType type, const clang::Expr& store);

    /// Runs `found` with the view of `size` bytes at an address, or else `otherwise`.
    [[nodiscard]] std::string look_up(const std::string& provenance, const std::string& address,
                                      std::uint64_t size,
                                      const std::function<std::string(const View&)>& found,
                                      const std::string& otherwise) const;

    [[nodiscard]] std::string at(const std::string& marks, std::uint64_t offset) const;

private:
    [[nodiscard]] Run in_granules(Run bytes) const;
    [[nodiscard]] Links in_granules(const Links& links) const;
    [[nodiscard]] std::vector<Run> granules_read_by(const Links& links) const;
    std::string site_of(const clang::Expr& value);

    rewrite::Rewriting& rewriting_;
    std::uint64_t granule_;
    std::map<const void*, std::string> variables_;
    std::map<Target, std::string> targets_;
    std::map<const clang::Expr*, std::string> sites_;
    std::string declarations_;
};

}  // namespace clarion::checks::uninit
