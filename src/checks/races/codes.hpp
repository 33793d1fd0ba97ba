#pragma once

#include <map>
#include <set>

#include "rewrite/plugin.hpp"

namespace clarion::checks::races {

/// Numbers a unit's accesses so that each kernel's have few bits. Those of one line that do the same share a
/// code, and so may those that no kernel has together.
class Codes {
public:
    explicit Codes(const rewrite::Tree& tree);

    void enter(const clang::FunctionDecl& function);
    std::int64_t code_of(const rewrite::Site& site, clang::LangAS space);

    /// Adds the tables that features.hpp describes.
    void note_in(rewrite::Unit& unit) const;

private:
    struct Kernel {
        std::string name;
        std::set<const clang::FunctionDecl*> reached;
        std::array<std::vector<rewrite::Site>, 2> coded;  ///< For global memory, and for local.
    };

    std::vector<Kernel> kernels_;
    std::vector<Kernel*> reaching_;  ///< Those that may run the function in hand.
    std::map<std::tuple<std::string, unsigned, bool, std::string, clang::LangAS>, std::int64_t> known_;
};

}  // namespace clarion::checks::races
