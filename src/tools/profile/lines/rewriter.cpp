// Has a kernel log each access and each block, with log.cl's macros.

#include "rewrite/plugin.hpp"
#include "tools/profile/lines/blocks.hpp"
#include "tools/profile/lines/traits.hpp"

namespace clarion::tools::profile::lines {

namespace {

using namespace rewrite;

Space space_of(clang::LangAS space) {
    switch (space) {
        case clang::LangAS::opencl_local: return Space::local;
        case clang::LangAS::opencl_constant: return Space::constant;
        case clang::LangAS::opencl_generic: return Space::generic;
        default: return Space::global;
    }
}

SiteKind kind_of(Use use) {
    switch (use) {
        case Use::read: return SiteKind::load;
        case Use::write: return SiteKind::store;
        case Use::update: return SiteKind::update;
        default: return SiteKind::atomic;
    }
}

class Logger : public Plugin {
public:
    explicit Logger(Rewriting& rewriting) : Plugin(rewriting) {
        rewriting.hidden = {{"__global uint*", "log"}};
        for (const char* name : {"lanes", "group_bits", "warp_bits", "turn_bits", "runs_all_groups"})
            rewriting.hidden.push_back({"uint", name});
    }

    /// Its site is the latest.
    std::string on_access(const Access& access) override {
        if (access.reach == 0) return {};
        const bool is_copy = !access.element.empty();
        rewriting_.unit.sites.back().details =
            SiteFacts{kind_of(access.use), static_cast<std::uint32_t>(access.reach), space_of(access.space),
                      is_copy}
                .details();
        return is_copy ? fmt::format("__CLARION_LOG_COPY({}, {}, {})", access.site, access.address,
                                     access.element)
                       : fmt::format("__CLARION_LOG({}, {})", access.site, access.address);
    }

    bool watches(const clang::Expr& operation) override {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&operation);
        return call != nullptr && leaves_a_mark(*call);
    }

    std::string guard_builtin(const clang::CallExpr& /*call*/,
                              std::span<const std::string> /*arguments*/) override {
        return "0";
    }

    std::vector<HiddenParameter> companions(const clang::FunctionDecl& /*function*/,
                                            const clang::CallExpr* call) override {
        return {{.type = "uint4",
                 .name = "here",
                 .forwarded =
                     call != nullptr ? fmt::format("__clarion_descend(__clarion_here, {})", places_++) : ""}};
    }

    void on_kernel(const clang::FunctionDecl& /*kernel*/, KernelFacts& facts) override {
        facts.noted[plugin_name] = {{.details = SiteFacts{.traits = traits_}.details()}};
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        function_ = &function;
        additions_.clear();
        opening_ = is_kernel(&function) ? "__CLARION_BEGIN_SAMPLE(); " : "";
        traits_ = traits_of(function, tree_);
        if (is_kernel(&function) && (traits_ & (cooperates | listens)) == 0 && !tree_.may_be_called(function))
            opening_ += "__CLARION_LEAVE_OTHER_WARPS(); ";
        if (is_kernel(&function) && tree_.context().getLangOpts().OpenCLGenericAddressSpace) log_objects();

        std::vector<std::uint32_t> sites;  // For each block; a block that does nothing has its parent's.
        for (const CodeBlock& block : blocks_of(function, tree_)) {
            const bool is_logged = block.instructions > 0;
            sites.push_back(is_logged ? static_cast<std::uint32_t>(rewriting_.unit.sites.size())
                                      : sites[block.parent]);
            if (is_logged) log_block(block, sites[block.parent]);
            for (const clang::FunctionDecl* callee : block.callees) {
                entries_[callee].facts.parents.push_back(sites.back());
                update(entries_[callee]);
            }
        }
    }

    std::optional<Wrapping> around(const clang::Stmt& statement) override {
        const auto found = additions_.find(&statement);
        if (found == additions_.end()) return std::nullopt;
        const Addition& added = found->second;
        return wrap(tree_.extent_of(statement), added.opening, added.closing + added.following);
    }

    std::optional<Wrapping> leave() override {
        const std::size_t start = tree_.start_of(*function_->getBody());
        return wrap({start, start}, opening_, "");
    }

private:
    /// The text to put round a statement.
    struct Addition {
        std::string opening;
        std::string closing;
        std::string following;

        void enclose(const std::string& first) {
            opening += "{ " + first;
            closing += " }";
        }
    };

    /// The block that a function starts with. Its callers may come before its definition or after.
    struct Entry {
        std::optional<std::size_t> site;
        SiteFacts facts{SiteKind::function};
    };

    void update(const Entry& entry) {
        if (entry.site) rewriting_.unit.sites[*entry.site].details = entry.facts.details();
    }

    void log_block(const CodeBlock& block, std::uint32_t parent) {
        const std::string site = rewriting_.add_site(
            {.line = tree_.line_of(block.decided_at),
             .details =
                 SiteFacts{.kind = block.kind, .amount = block.instructions, .parents = {parent}}.details()});
        const std::string log = fmt::format("__CLARION_LOG({}, 0); ", site);
        if (block.kind == SiteKind::function) {
            Entry& entry = entries_[function_->getCanonicalDecl()];
            entry.site = rewriting_.unit.sites.size() - 1;
            entry.facts.amount = block.instructions;
            entry.facts.traits = traits_;
            update(entry);
            opening_ += log;
        } else if (block.kind == SiteKind::loop) {
            additions_[block.loop].enclose(fmt::format("__CLARION_BEGIN_LOOP({}); ", places_++));
            additions_[block.statement].enclose("__CLARION_BEGIN_TURN(); " + log);
        } else if (block.kind == SiteKind::branch) {
            additions_[block.statement].enclose(log);
        } else {
            additions_[block.statement].following += " " + log;
        }
    }

    std::string log_object(SiteKind kind, std::uint64_t amount, const std::string& pointer,
                           clang::LangAS space) {
        const SiteFacts facts{kind, static_cast<std::uint32_t>(amount), space_of(space)};
        return fmt::format(" __CLARION_LOG_OBJECT({}, {});",
                           rewriting_.add_site({.details = facts.details()}),
                           tree_.address_of(pointer, space));
    }

    void log_objects() {
        for (const clang::ParmVarDecl* argument : function_->parameters()) {
            if (!argument->getType()->isPointerType() || argument->getName().empty()) continue;
            opening_ +=
                log_object(SiteKind::argument, argument->getFunctionScopeIndex(), argument->getNameAsString(),
                           argument->getType()->getPointeeType().getAddressSpace());
        }
        for (const clang::Stmt* statement : function_->getBody()->children()) {
            const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement);
            if (group == nullptr) continue;
            for (const auto* declaration : group->decls()) {
                const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
                if (variable == nullptr ||
                    variable->getType().getAddressSpace() != clang::LangAS::opencl_local)
                    continue;
                additions_[group].following +=
                    log_object(SiteKind::local_variable, tree_.size_of(variable->getType()),
                               "&" + variable->getNameAsString(), clang::LangAS::opencl_local);
            }
        }
    }

    const Tree& tree_ = rewriting_.tree;
    std::map<const clang::FunctionDecl*, Entry> entries_;
    std::size_t places_ = 0;  ///< The calls and loops that have numbers.

    // Of the function in hand.
    const clang::FunctionDecl* function_ = nullptr;
    std::uint32_t traits_ = 0;
    std::string opening_;
    std::map<const clang::Stmt*, Addition> additions_;
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Logger>(rewriting);
}

}  // namespace clarion::tools::profile::lines
