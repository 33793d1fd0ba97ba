#include "rewrite/plugin.hpp"

namespace clarion::checks::async_copies {

namespace {

using namespace rewrite;

constexpr const char* local_side = "__clarion_local_side";
constexpr const char* global_side = "__clarion_global_side";

/// A copy, a wait, or an extension's function that is like them.
bool is_about_copies(const clang::Stmt* statement, const Tree& tree) {
    const auto* call = llvm::dyn_cast<clang::CallExpr>(statement);
    return call != nullptr && is_copy_or_wait(*call) && !tree.is_users(call->getDirectCallee());
}

/// A function of another unit may make copies.
bool may_copy(const clang::FunctionDecl& function, const Tree& tree) {
    bool found = false;
    walk_with_callees(function, [&](const clang::Stmt* part) {
        const auto* call = llvm::dyn_cast<clang::CallExpr>(part);
        const clang::FunctionDecl* callee = call != nullptr ? call->getDirectCallee() : nullptr;
        found |= is_about_copies(part, tree) ||
                 (callee != nullptr && tree.is_users(callee) && !callee->isDefined());
    });
    return found;
}

/// Gives each event that the statement declares without a value one that tells so.
std::string unset_events(const clang::DeclStmt& group) {
    std::string text;
    for (const clang::Decl* declaration : group.decls()) {
        const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
        if (variable != nullptr && !variable->hasInit() &&
            variable->getType()->getBaseElementTypeUnsafe()->isEventT())
            text += fmt::format(" __CLARION_UNSET_EVENTS({});", variable->getNameAsString());
    }
    return text;
}

std::string vote_on(const std::string& site, const std::string& hash) {
    return fmt::format(
        "if (__clarion_arguments_differ(__clarion_item, __clarion_copies, {}, {})) goto __clarion_end", site,
        hash);
}

/// Has the table of copies.cl follow each copy and wait, and each access consult it.
class Following : public Plugin {
public:
    explicit Following(Rewriting& rewriting) : Plugin(rewriting), is_active_(tree_.is_linked_later()) {
        for (const clang::FunctionDecl* function : tree_.functions()) {
            walk(function->getBody(),
                 [&](const clang::Stmt* part) { is_active_ |= is_about_copies(part, tree_); });
        }
        if (is_active_) rewriting.unit.definitions += "#define __CLARION_HAS_COPIES\n";
    }

    std::vector<HiddenParameter> companions(const clang::FunctionDecl& function,
                                            const clang::CallExpr* /*call*/) override {
        if (!is_active_ || is_kernel(&function)) return {};
        return {
            {.type = "__private __clarion_copy_table*", .name = "copies", .forwarded = "__clarion_copies"}};
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        function_ = &function;
        has_table_ = is_active_ && (!is_kernel(&function) || may_copy(function, tree_));
        in_blocks_.clear();
        if (!has_table_) return;
        walk(function.getBody(), [&](const clang::Stmt* part) {
            if (llvm::isa<clang::CompoundStmt>(part))
                in_blocks_.insert(part->child_begin(), part->child_end());
        });
    }

    std::optional<Wrapping> leave() override {
        if (!is_active_ || !is_kernel(function_)) return std::nullopt;
        const clang::Stmt& body = *function_->getBody();
        return wrap({tree_.start_of(body), tree_.extent_of(body.getEndLoc()).begin},
                    has_table_ ? "__CLARION_BEGIN_COPIES;\n"
                               : "__private __clarion_copy_table* const __clarion_copies = 0;\n",
                    "");
    }

    std::string at_kernel_end() override {
        return has_table_ ? "__clarion_end_copies(__clarion_copies, __clarion_item->is_stopped);\n" : "";
    }

    /// A kernel that is called has a table of its own.
    std::string after_call(const clang::FunctionDecl& callee) override {
        if (!has_table_ || !is_kernel(&callee)) return {};
        return "if (__clarion_copies && __clarion_copies->count != 0) "
               "__clarion_note_omission(__clarion->report, __CLARION_COPY_ACROSS_KERNELS)";
    }

    std::optional<Wrapping> around(const clang::Stmt& statement) override {
        const auto* group = llvm::dyn_cast<clang::DeclStmt>(&statement);
        const std::string text = group != nullptr && in_blocks_.contains(group) ? unset_events(*group) : "";
        if (text.empty()) return std::nullopt;
        return wrap(tree_.extent_of(statement.getSourceRange()), "", text);
    }

    std::string on_access(const Access& access) override {
        if (!has_table_ || !access.element.empty() || access.space == clang::LangAS::opencl_constant)
            return {};
        std::vector<std::string> sides;
        if (access.space != clang::LangAS::opencl_global) sides.push_back(fmt::format("1 << {}", local_side));
        if (access.space != clang::LangAS::opencl_local) sides.push_back(fmt::format("1 << {}", global_side));
        return fmt::format("__clarion_check_copies(__clarion_copies, {}, {}, {}, {}, {}, {})", access.site,
                           fmt::join(sides, " | "), writes(access.use), access.address, access.size,
                           access.provenance);
    }

    std::optional<std::string> replace(const clang::Expr& expression, Body& body) override {
        if (!has_table_ || !is_about_copies(&expression, tree_)) return std::nullopt;
        const auto& call = llvm::cast<clang::CallExpr>(expression);
        if (call.getDirectCallee()->getName() == "wait_group_events") return wait(call, body);
        return spans_of(call).empty() ? unknown(call, body) : copy(call, body);
    }

private:
    std::string site_of(const clang::CallExpr& call, bool writes = false) {
        return rewriting_.add_site({.line = tree_.line_of(call.getBeginLoc()),
                                    .writes = writes,
                                    .builtin = call.getDirectCallee()->getNameAsString()});
    }

    /// Makes the real copy and awaits it. Its event comes last.
    static void complete(const clang::CallExpr& call, Body::Parts parts, Body& body, Block& block) {
        parts[call.getArg(call.getNumArgs() - 1)] = "0";
        const std::string real =
            block.declare("__clarion_real_event", body.unreplaced(call, std::move(parts)));
        block.run(fmt::format("wait_group_events(1, &{}); __CLARION_SPACER", real));
    }

    std::string copy(const clang::CallExpr& call, Body& body) {
        Block block = body.open_block();
        Body::Parts parts;
        std::vector<std::string> values;  // The addresses, the count, any stride, and the event.
        std::string hash = "0";
        for (const clang::Expr* argument : call.arguments()) {
            const clang::QualType type = argument->getType();
            std::string value = parts[argument] =
                type->isPointerType()
                    ? body.hold(block, argument)
                    : block.declare(type->isEventT() ? "event_t" : "size_t", body.operand(argument));
            if (type->isPointerType())
                value = block.declare(
                    "size_t", fmt::format("__clarion_as_variable({})",
                                          tree_.address_of(value, type->getPointeeType().getAddressSpace())));
            hash = fmt::format("__clarion_hash_in({}, {})", hash, value);
            values.push_back(std::move(value));
        }
        const std::string site = site_of(call);
        block.run(vote_on(site, hash));
        const std::string event = block.declare(
            "event_t", fmt::format("__clarion_event_for(__clarion_copies, {}, {})", site, values.back()));
        note_copy(call, values, site, event, block);
        complete(call, std::move(parts), body, block);
        return block.giving(event);
    }

    void note_copy(const clang::CallExpr& call, const std::vector<std::string>& values,
                   const std::string& site, const std::string& event, Block& block) {
        const clang::QualType element = call.getArg(0)->getType()->getPointeeType();
        const unsigned local = element.getAddressSpace() == clang::LangAS::opencl_local ? 0 : 1;
        const std::uint64_t size = tree_.size_of(element);
        const std::string count = block.declare("size_t", values[2]);
        std::string stride = "1";
        std::vector<std::string> checks;
        for (const BuiltinSpan& span : spans_of(call)) {
            if (span.stride) stride = values[*span.stride];
            const std::string& start = values[span.pointer];
            const std::string shape =
                fmt::format("{}, {}, {}, {}", start, count, span.stride ? stride : "1", size);
            const std::string within =
                block.declare("__clarion_provenance",
                              fmt::format("__CLARION_RESOLVE({0}, {1}, {1}, 1, __CLARION_READS)",
                                          rewriting_.provenances.of(call.getArg(span.pointer)).text, start));
            block.run(fmt::format("if (!__clarion_side_fits({}, {})) {} = 0", within, shape, count));
            checks.push_back(
                fmt::format("__clarion_check_side(__clarion_copies, {0}, {1}, {2}, {3}, {4}.object, "
                            "__clarion_as_variable({4}.start), {4}.size)",
                            site_of(call, writes(span.use)), span.pointer == local ? local_side : global_side,
                            writes(span.use), shape, within));
        }
        block.run_all(checks);
        block.run(fmt::format("__clarion_start_copy(__clarion_copies, {}, {}, {}, {}, {}, {}, {}, {})", site,
                              event, local == 0 ? local_side : global_side, values[local], values[1 - local],
                              count, stride, size));
    }

    /// Such as async_work_group_copy_2D2D(), or a fence between copies.
    std::string unknown(const clang::CallExpr& call, Body& body) {
        Block block = body.open_block();
        block.run("__clarion_lose_copy(__clarion_copies, __CLARION_UNKNOWN_COPY)");
        if (!call.getType()->isEventT()) return block.giving(body.unreplaced(call, {}));
        const std::string event = block.declare(
            "event_t", fmt::format("__clarion_event_for(__clarion_copies, {}, {})", site_of(call),
                                   body.operand(call.getArg(call.getNumArgs() - 1))));
        complete(call, {}, body, block);
        return block.giving(event);
    }

    std::string wait(const clang::CallExpr& call, Body& body) {
        Block block = body.open_block();
        const clang::Expr* list = call.getArg(1);
        const std::string wanted = block.declare("int", body.operand(call.getArg(0)));
        const std::string events =
            block.declare("__private const event_t*", "(__private const event_t*)" + body.operand(list));
        const std::string count = block.declare(
            "int", fmt::format("__clarion_events_within({}, {}, {})", rewriting_.provenances.of(list).text,
                               tree_.address_of(events, clang::LangAS::opencl_private), wanted));
        const std::string site = site_of(call);
        const std::string arguments = fmt::format("{}, {}, {}", events, count, wanted);
        block.run(vote_on(site, fmt::format("__clarion_hash_events({})", arguments)));
        block.run(fmt::format("__clarion_await(__clarion_copies, {}, {})", site, arguments));
        return block.giving("__CLARION_SPACER");
    }

    const Tree& tree_ = rewriting_.tree;
    bool is_active_;
    const clang::FunctionDecl* function_ = nullptr;
    bool has_table_ = false;                  ///< In a helper it may still be null.
    std::set<const clang::Stmt*> in_blocks_;  ///< Those that another statement can follow.
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Following>(rewriting);
}

}  // namespace clarion::checks::async_copies
