#include "checks/uninit/private/plugin.hpp"

#include "checks/uninit/private/apart.hpp"
#include "checks/uninit/private/tracking.hpp"

namespace clarion::checks::uninit {

namespace {

using namespace rewrite;

/// Puts the statements of Tracking into the text.
class PrivateMemory : public Plugin {
public:
    explicit PrivateMemory(Rewriting& rewriting) : Plugin(rewriting) {
        if (!apart_.empty()) rewriting.unit.definitions += "#define __CLARION_HAS_APART\n";
    }

    bool keeps_apart(const clang::FunctionDecl& helper) override {
        return apart_.contains(helper.getDefinition());
    }

    std::vector<HiddenParameter> companions(const clang::FunctionDecl& function,
                                            const clang::CallExpr* call) override {
        constexpr const char* type = "__private __clarion_taint*";
        std::vector<HiddenParameter> hidden;
        for (unsigned position = 0; position < function.getNumParams(); ++position) {
            if (!doubts_.has_parameter(function, position)) continue;
            hidden.push_back({type, "passed_marks", static_cast<int>(position),
                              call != nullptr ? tracking_.argument_of(*call, position) : ""});
        }
        if (doubts_.has_result(function)) {
            hidden.push_back({type, "returned_marks", HiddenParameter::no_pointer,
                              call != nullptr ? tracking_.result_of(*call) : ""});
        }
        return hidden;
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        function_ = &function;
        opening_ = tracking_.enter(function);
        selections_.clear();
        walk(function.getBody(), [&](const clang::Stmt* statement) {
            if (const clang::VarDecl* exposed = variables_.exposed_by(*statement);
                doubts_.needs_marks(exposed))
                rewriting_.provenances.give_marks(*exposed, marks_.of(*exposed));
            if (const Place* place = variables_.place_of(*statement);
                place != nullptr && doubts_.needs_marks(place->variable))
                rewriting_.provenances.give_marks(*place->variable, marks_.of(*place->variable));
            const std::optional<Selection> selection = Selection::at(*statement, tree_);
            if (selection && doubts_.has(*llvm::cast<clang::Expr>(statement)))
                selections_[selection->condition] = llvm::cast<clang::Expr>(statement);
        });
    }

    std::optional<Wrapping> leave() override {
        const std::size_t start = tree_.start_of(*function_->getBody());
        return wrap({start, start}, marks_.take_declarations() + opening_, "");
    }

    /// No statement can go between `int a, b = a;` or into `for (int i; ...)`, but another declarator can.
    /// The variable is zeroed, or else the compiler might take its use for unreachable, and drop the test
    /// with it.
    std::optional<Edit> on_declaration(const clang::VarDecl& variable) override {
        const std::string statements = tracking_.at_declaration(variable);
        if (statements.empty()) return std::nullopt;
        const clang::QualType type = variable.getType();
        const char* zero = variable.hasInit() || !doubts_.needs_marks(&variable) ? ""
                           : type->isRecordType() || type->isArrayType()         ? " = {}"
                                                                                 : " = 0";
        const std::size_t end = end_of_declarator(variable);
        return Edit{
            {end, end},
            fmt::format(
                "{0}, *__clarion_after_{1} = __extension__({{ {2}(__typeof__(__clarion_after_{1}))0; }})",
                zero, end, statements)};
    }

    bool follows(const clang::Expr& operation) override {
        const Place* place = variables_.place_of(operation);
        return place != nullptr && !place->is_fixed() && tracking_.has_marks(operation);
    }

    std::string on_operator(const clang::Expr& operation, const std::string& provenance,
                            const std::string& address) override {
        return follows(operation) ? tracking_.at_address(operation, provenance, address) : "";
    }

    bool watches(const clang::Expr& expression) override {
        const auto& call = llvm::cast<clang::CallExpr>(expression);
        return llvm::any_of(spans_of(call), [&](const BuiltinSpan& span) {
            return may_be_private(space_behind(call.getArg(span.pointer))) &&
                   (doubts_.may_be_marked(clang::LangAS::opencl_private) || doubts_.has(Target{&call}));
        });
    }

    std::string on_builtin(const clang::CallExpr& call, std::span<const std::string> arguments) override {
        return tracking_.at_builtin(call, arguments);
    }

    std::optional<std::string> replace(const clang::Expr& expression, Body& body) override {
        const std::string statements = follows(expression) ? "" : tracking_.after(expression);
        const bool is_opaque =
            variables_.is_opaque(expression) && doubts_.may_be_marked(space_behind(&expression));
        const auto selection = selections_.find(&expression);
        if (statements.empty() && !is_opaque && selection == selections_.end()) return std::nullopt;

        Block block = body.open_block();
        const std::string text = body.unreplaced(expression, {});
        if (expression.getType()->isVoidType()) return block.giving(text + "; " + statements + "(void)0");
        const std::string value = block.declare(body.type_of(&expression), text);
        block.run(statements);
        if (is_opaque) block.run(tracking_.after_opaque(expression, value));
        if (selection != selections_.end())
            block.run(tracking_.after_condition(*selection->second, expression, value));
        return block.giving(value);
    }

private:
    /// At the comma or the semicolon.
    [[nodiscard]] std::size_t end_of_declarator(const clang::VarDecl& variable) const {
        if (variable.hasInit()) return tree_.extent_of(variable.getInit()->getSourceRange()).end;
        std::size_t end = tree_.extent_of(variable.getLocation()).end;
        for (int depth = 0;; ++end) {
            const char letter = tree_.text_of({end, end + 1}).front();
            if (depth == 0 && (letter == ',' || letter == ';')) return end;
            if (letter == '(' || letter == '[') ++depth;
            if ((letter == ')' || letter == ']') && depth > 0) --depth;
        }
    }

    const Tree& tree_ = rewriting_.tree;
    const Variables variables_{tree_};
    Routes routes_{tree_, variables_, Routes::Origin::private_memory};
    const Doubts doubts_{tree_, variables_, routes_};
    const std::set<const clang::FunctionDecl*> apart_ = helpers_to_keep_apart(rewriting_, doubts_);
    Marks marks_{rewriting_, doubts_.granule()};
    Tracking tracking_{rewriting_, variables_, routes_, doubts_, marks_};
    const clang::FunctionDecl* function_ = nullptr;
    std::string opening_;
    std::map<const clang::Expr*, const clang::Expr*> selections_;  ///< By their conditions.
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_private_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<PrivateMemory>(rewriting);
}

}  // namespace clarion::checks::uninit
