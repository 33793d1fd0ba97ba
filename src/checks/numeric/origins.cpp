#include "checks/numeric/origins.hpp"

#include "checks/numeric/floats.hpp"
#include "rewrite/analysis/access_path.hpp"

namespace clarion::checks::numeric {

namespace {

using namespace rewrite;

std::string either(const std::string& origin, const std::string& other) {
    if (origin == Origins::none || origin == other) return other;
    return other == Origins::none ? origin : fmt::format("__clarion_either({}, {})", origin, other);
}

/// A condition: whether any float in the value is a NaN or an infinity.
std::string has_special(const std::string& value, clang::QualType type, const Tree& tree) {
    if (const clang::ConstantArrayType* array = tree.context().getAsConstantArrayType(type)) {
        const std::string index =
            fmt::format("__clarion_index_{}", value.size());  // Inner arrays get others.
        return fmt::format("({{ int {0} = 0; while ({0} < {1} && !({2})) ++{0}; {0} < {1}; }})", index,
                           array->getSize().getZExtValue(),
                           has_special(fmt::format("{}[{}]", value, index), array->getElementType(), tree));
    }
    const clang::RecordDecl* record = type->getAsRecordDecl();
    if (record == nullptr) return fmt::format("__CLARION_IS_SPECIAL({})", value);
    std::string condition = "0";
    for (const clang::FieldDecl* field : record->fields()) {
        if (!holds_floats(field->getType()) || field->getType()->isIncompleteArrayType()) continue;
        const std::string member = field->getName().empty() ? "" : "." + field->getNameAsString();
        condition += " || " + has_special(value + member, field->getType(), tree);
    }
    return condition;
}

}  // namespace

void Origins::enter(const clang::FunctionDecl& function) {
    function_ = &function;
    companions_.clear();
    other_uses_.clear();
    walk(function.getBody(), [&](const clang::Stmt* statement) {
        if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(statement)) ++other_uses_[name->getDecl()];
        const auto* expression = llvm::dyn_cast<clang::Expr>(statement);
        const std::optional<AccessOperator> access =
            expression != nullptr ? access_by(expression) : std::nullopt;
        if (const std::optional<AccessPath> path = access ? path_of(access->lvalue, tree_) : std::nullopt)
            --other_uses_[path->variable];
    });
}

std::string Origins::opening() {
    std::string received;
    for (const clang::ParmVarDecl* parameter : function_->parameters()) {
        if (is_kernel(function_) || !holds_floats(parameter->getType())) continue;
        received += fmt::format("if (__clarion_passed_origin_{0}) {1} = __clarion_passed_origin_{0};\n",
                                parameter->getFunctionScopeIndex(), home_of(*parameter).companion);
    }
    std::string text = is_kernel(function_) ? "__CLARION_ENTER_ORIGINS;\n" : "";
    for (std::size_t i = 0; i < companions_.size(); ++i)
        text += fmt::format("uint __clarion_origin_{} = 0;\n", i);
    return text + received;
}

std::string Origins::variable_for(const void* node) {
    return fmt::format("__clarion_origin_{}",
                       companions_.try_emplace(node, companions_.size()).first->second);
}

Origins::Home Origins::home_of(const clang::VarDecl& variable) {
    const clang::LangAS space = variable.getType().getAddressSpace();
    if (is_shared(space)) return {space};
    if (other_uses_[&variable] > 0) return {};
    return {.companion = variable_for(&variable), .is_whole = true};
}

Origins::Home Origins::home_behind(const clang::Expr* pointer) {
    const clang::LangAS space = pointer->getType()->getPointeeType().getAddressSpace();
    return {.space = is_shared(space) ? space : clang::LangAS::opencl_private, .pointer = pointer};
}

std::optional<Origins::Home> Origins::home_of(const clang::Expr* lvalue) {
    const std::optional<AccessPath> path = path_of(lvalue, tree_);
    if (!path || path->literal != nullptr) return std::nullopt;
    if (path->pointer != nullptr) return home_behind(path->pointer);
    Home home = home_of(*path->variable);
    home.is_whole &= path->steps.empty();
    return home;
}

std::string Origins::of(const Home& home) {
    switch (home.space) {
        case clang::LangAS::opencl_private: return home.companion;
        case clang::LangAS::opencl_local: return "__CLARION_SHARED";
        case clang::LangAS::opencl_generic:
            return fmt::format(
                "({0}.space == __clarion_space_global ? 0 : {0}.space == __clarion_space_local ? "
                "__CLARION_SHARED : {1})",
                rewriting_.provenances.of(home.pointer).text, home.companion);
        default: return none;
    }
}

std::string Origins::of(const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    if (!holds_floats(expression->getType()) || is_constant(expression, tree_)) return none;
    if (FloatExpression::is_operation(expression, tree_) ||
        llvm::isa<clang::ConditionalOperator, clang::CompoundAssignOperator>(expression))
        return variable_for(expression);
    if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(expression)) return of(binary->getRHS());
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(expression)) return of_call(*call);
    if (const auto* block = llvm::dyn_cast<clang::StmtExpr>(expression)) {
        const auto* last = llvm::dyn_cast_or_null<clang::Expr>(block->getSubStmt()->body_back());
        return last != nullptr ? of(last) : none;
    }
    const std::optional<Home> home = home_of(expression);
    return home ? of(*home) : of_parts(*expression);
}

std::string Origins::of_call(const clang::CallExpr& call) {
    if (tree_.is_users(call.getDirectCallee())) return variable_for(&call);
    for (const BuiltinSpan& span : spans_of(call)) return of(home_behind(call.getArg(span.pointer)));
    const llvm::StringRef name = builtin_called_by(&call, tree_);
    if (is_collective(name)) return "__CLARION_SHARED";
    return name.starts_with("read_image") ? none : of_parts(call);
}

std::string Origins::of_parts(const clang::Stmt& whole) {
    std::string origin = none;
    for (const clang::Stmt* child : whole.children()) {
        if (const auto* part = llvm::dyn_cast_or_null<clang::Expr>(child)) origin = either(origin, of(part));
    }
    return origin;
}

std::string Origins::store(const Home& home, const std::string& value, clang::QualType type,
                           const std::string& origin, clang::SourceLocation location) {
    if (home.is_whole) return home.companion + " = " + origin;
    const std::string is_special = has_special(value, type, tree_);
    // Other parts may hold special values too. The latest has the word; a struct is too long to test for
    // that.
    std::string keeping = fmt::format("{0} = ({1}) ? {2} : {0}", home.companion,
                                      type->isRecordType() ? origin : is_special, origin);
    if (home.space == clang::LangAS::opencl_private) return keeping;
    if (origin == none && home.space != clang::LangAS::opencl_generic) return {};

    const std::string site = rewriting_.add_site({.line = tree_.line_of(location), .writes = true});
    const auto counting = [&](const char* kind, const char* least) {
        return fmt::format(
            "if (__builtin_expect({0} > {1} && ({2}), 0)) __CLARION_COUNT_DEPARTURE({3}, {4}, {0})", origin,
            least, is_special, kind, site);
    };
    std::string stored = counting("__CLARION_STORED", none);
    std::string shared = counting("__CLARION_PASSED_ON", "__CLARION_SHARED");
    if (home.space == clang::LangAS::opencl_local) return shared;
    if (home.space != clang::LangAS::opencl_generic) return stored;
    return fmt::format(
        "if ({0}.space == __clarion_space_global) {{ {1}; }} else if ({0}.space == __clarion_space_local) {{ "
        "{2}; }} else {3}",
        rewriting_.provenances.of(home.pointer).text, stored, shared, keeping);
}

}  // namespace clarion::checks::numeric
