#include "checks/numeric/floats.hpp"
#include "checks/numeric/integers.hpp"
#include "rewrite/analysis/access_path.hpp"

namespace clarion::checks::numeric {

namespace {

using namespace rewrite;
using Home = Origins::Home;

/// The float whose bits an integer is: `as_uint(x)`, or a member of a union that has floats too. That is how
/// programs add to a float with atomic_cmpxchg().
const clang::Expr* float_behind(const clang::Expr* integer) {
    const clang::Expr* whole = nullptr;
    integer = integer->IgnoreParenImpCasts();
    if (const auto* bits = llvm::dyn_cast<clang::AsTypeExpr>(integer)) whole = bits->getSrcExpr();
    if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(integer);
        member != nullptr && member->getBase()->getType()->isUnionType())
        whole = member->getBase();
    return whole != nullptr && holds_floats(whole->getType()) ? whole : nullptr;
}

class Arithmetic : public Plugin {
public:
    explicit Arithmetic(Rewriting& rewriting) : Plugin(rewriting) {
        rewriting.hidden.push_back({"uint", "zero"});
        if (tree_.text_of(tree_.whole()).find("cl_khr_fp16") != std::string::npos)
            rewriting.unit.definitions += "#define __CLARION_ENABLES_HALVES\n";
    }

    std::vector<HiddenParameter> companions(const clang::FunctionDecl& function,
                                            const clang::CallExpr* call) override {
        if (is_kernel(&function)) return {};
        constexpr int no_position = HiddenParameter::no_pointer;
        std::vector<HiddenParameter> hidden{{"__private uint*", "escaped", no_position, "__clarion_escaped"}};
        for (unsigned position = 0; position < function.getNumParams(); ++position) {
            if (!holds_floats(function.getParamDecl(position)->getType())) continue;
            hidden.push_back({"uint", "passed_origin", static_cast<int>(position),
                              call != nullptr ? origins_.of(call->getArg(position)) : ""});
        }
        if (holds_floats(function.getReturnType())) {
            hidden.push_back({"__private uint*", "returned_origin", no_position,
                              call != nullptr ? "&" + origins_.variable_for(call) : ""});
        }
        return hidden;
    }

    void enter(const clang::FunctionDecl& function, const Copier& /*copier*/) override {
        function_ = &function;
        origins_.enter(function);
        destinations_.clear();
        walk(function.getBody(), [&](const clang::Stmt* statement) {
            const auto* exit = llvm::dyn_cast<clang::ReturnStmt>(statement);
            if (exit != nullptr && exit->getRetValue() != nullptr && holds_floats(function.getReturnType()))
                destinations_[exit->getRetValue()] = {.companion = "*__clarion_returned_origin",
                                                      .is_whole = true};
            if (const auto* group = llvm::dyn_cast<clang::DeclStmt>(statement)) note_initialisers(*group);
        });
    }

    std::optional<Wrapping> leave() override {
        const std::size_t start = tree_.start_of(*function_->getBody());
        return wrap({start, start}, origins_.opening(), "");
    }

    std::optional<std::string> replace(const clang::Expr& expression, Body& body) override {
        std::optional<std::string> text = checked(expression, body);
        const auto destination = destinations_.find(&expression);
        if (destination == destinations_.end()) return text;
        return on_its_way(expression, text ? *text : body.unreplaced(expression, {}), destination->second,
                          body);
    }

private:
    void note_initialisers(const clang::DeclStmt& group) {
        for (const clang::Decl* declaration : group.decls()) {
            const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (variable == nullptr || !variable->hasInit() || !holds_floats(variable->getType())) continue;
            // A constant has to stay one.
            if (!variable->getType().isConstQualified() || !is_constant(variable->getInit(), tree_))
                note_initialiser(variable->getInit(), origins_.home_of(*variable));
        }
    }

    void note_initialiser(const clang::Expr* value, Home home) {
        const auto* list = llvm::dyn_cast<clang::InitListExpr>(value);
        if (list == nullptr) {
            destinations_[value] = std::move(home);
            return;
        }
        home.is_whole = false;
        for (const clang::Expr* part : list->inits()) {
            if (part != nullptr && holds_floats(part->getType()) && origins_.of(part) != Origins::none)
                note_initialiser(part, home);
        }
    }

    std::optional<std::string> checked(const clang::Expr& expression, Body& body) {
        if (const std::optional<AccessOperator> access = access_by(&expression))
            return checked_write(expression, *access, body);
        if (FloatExpression::is_operation(&expression, tree_)) {
            Block block = body.open_block();
            FloatExpression floats(rewriting_, body, origins_, block);
            const FloatExpression::Value value = floats.settle(floats.add(&expression));
            block.assign(origins_.variable_for(&expression), value.origin);
            return block.giving(value.text);
        }
        const std::optional<Number> type = IntegerExpression::checked_type(&expression, tree_);
        if (type || IntegerExpression::limits_operands(&expression, tree_)) {
            Block block = body.open_block();
            IntegerExpression integers(rewriting_, body, block);
            const std::string value =
                type ? integers.add(&expression, *type) : integers.add_limited(expression);
            integers.settle();
            return block.giving(value);
        }
        if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(&expression))
            return followed_choice(*choice, body);
        const auto* call = llvm::dyn_cast<clang::CallExpr>(&expression);
        return builtin_called_by(&expression, tree_).empty() ? std::nullopt : followed_call(*call, body);
    }

    std::optional<std::string> checked_write(const clang::Expr& operation, const AccessOperator& access,
                                             Body& body) {
        if (access.form == AccessOperator::Form::load || !path_of(access.lvalue, tree_)) return std::nullopt;
        if (const std::optional<Number> type = IntegerExpression::checked_type(&operation, tree_))
            return update_integer(operation, *type, body);
        const auto* update = llvm::dyn_cast<clang::CompoundAssignOperator>(&operation);
        if (update != nullptr && holds_floats(update->getComputationResultType()))
            return update_float(*update, body);
        if (access.form != AccessOperator::Form::store || !holds_floats(operation.getType()))
            return std::nullopt;

        return body.assign(operation, [&](const std::string& lvalue, const std::string& value) {
            Block block = body.open_block();
            block.run(origins_.store(*origins_.home_of(access.lvalue), value, operation.getType(),
                                     origins_.of(&operation), operation.getExprLoc()));
            return block.giving(lvalue + " = " + value);
        });
    }

    std::string update_integer(const clang::Expr& operation, Number type, Body& body) {
        Block before = body.open_block();
        IntegerExpression integers(rewriting_, body, before);
        const auto* update = llvm::dyn_cast<clang::BinaryOperator>(&operation);
        const auto* step = llvm::dyn_cast<clang::UnaryOperator>(&operation);
        const std::string right = update != nullptr ? integers.add(update->getRHS(), type) : "";
        return before.giving(
            body.assign(operation, [&](const std::string& lvalue, const std::string& /*value*/) {
                Block block = body.open_block();
                integers.continue_in(block);
                const std::string old = block.declare(type.name(), lvalue);
                const std::string result = integers.apply(operation, old, right);
                integers.settle();
                block.assign(lvalue, result);
                return block.giving(step != nullptr && step->isPostfix() ? old : result);
            }));
    }

    std::string update_float(const clang::CompoundAssignOperator& update, Body& body) {
        Block before = body.open_block();
        FloatExpression floats(rewriting_, body, origins_, before);
        const FloatExpression::Value right = floats.add(update.getRHS());
        const Number computed(update.getComputationResultType(), tree_);
        const Number type(update.getType(), tree_);
        return before.giving(
            body.assign(update, [&](const std::string& lvalue, const std::string& /*value*/) {
                Block block = body.open_block();
                floats.continue_in(block);
                const std::string old = block.declare(Block::type_of(lvalue), lvalue);
                FloatExpression::Value value =
                    floats.apply(update, {old, old, origins_.of(update.getLHS())}, right);
                if (type.is_floating()) {
                    if (FloatExpression::narrows(computed, type))
                        value = floats.narrow(update, value, computed, type);
                    value = floats.settle(value);
                    block.assign(origins_.variable_for(&update), value.origin);
                    block.run(origins_.store(*origins_.home_of(update.getLHS()), value.text, update.getType(),
                                             value.origin, update.getExprLoc()));
                } else if (type.is_integer()) {
                    value.text = block.declare(Block::type_of(value.text), value.text);
                    IntegerExpression integers(rewriting_, body, block);
                    integers.test_conversion(update, value.text, type);
                    integers.settle();
                }
                return block.giving(lvalue + " = " + value.text);
            }));
    }

    /// Notes that an expression, whose text is given, goes to that home.
    std::string on_its_way(const clang::Expr& expression, const std::string& text, const Home& home,
                           Body& body) {
        Block block = body.open_block();
        const std::string value = block.declare(body.type_of(&expression), text);
        const clang::QualType type = expression.IgnoreParenImpCasts()->getType();
        if (holds_floats(type) || home.is_whole)
            block.run(origins_.store(home, value, type, origins_.of(&expression), expression.getExprLoc()));
        return block.giving(value);
    }

    std::optional<std::string> followed_choice(const clang::ConditionalOperator& choice, Body& body) {
        if (origins_.of(&choice) == Origins::none) return std::nullopt;
        const Home home{.companion = origins_.variable_for(&choice), .is_whole = true};
        Body::Parts parts;
        for (const clang::Expr* path : {choice.getTrueExpr(), choice.getFalseExpr()})
            parts[path] = on_its_way(*path, body.operand(path), home, body);
        return body.unreplaced(choice, std::move(parts));
    }

    /// For the built-ins that store a float, or give it to other work-items.
    std::optional<std::string> followed_call(const clang::CallExpr& call, Body& body) {
        const llvm::StringRef name = call.getDirectCallee()->getName();
        const std::vector<BuiltinSpan> spans = spans_of(call);
        Home home{name.starts_with("write_image") ? clang::LangAS::opencl_global
                                                  : clang::LangAS::opencl_local};
        if (!spans.empty()) home = Origins::home_behind(call.getArg(spans.front().pointer));
        if (spans.empty() ? !name.starts_with("write_image") && !is_collective(name)
                          : !writes(spans.front().use))
            return std::nullopt;

        Body::Parts parts;
        for (const clang::Expr* argument : call.arguments()) {
            if (name.contains("_half") && (!name.contains("_rt") || name.ends_with("_rte")) &&
                holds_floats(argument->IgnoreParenImpCasts()->getType())) {
                parts[argument] = stored_as_half(call, home, body);
            } else if (origins_.of(argument) != Origins::none) {
                parts[argument] = on_its_way(*argument, body.operand(argument), home, body);
            } else if (name.ends_with("cmpxchg") && argument == call.getArg(2) &&
                       float_behind(argument) != nullptr) {
                parts[argument] = stored_as_bits(*argument, home, body);
            }
        }
        return parts.empty() ? std::nullopt : std::optional(body.unreplaced(call, std::move(parts)));
    }

    std::string stored_as_half(const clang::CallExpr& call, const Home& home, Body& body) {
        Block block = body.open_block();
        FloatExpression floats(rewriting_, body, origins_, block);
        const clang::Expr* argument = call.getArg(0);
        FloatExpression::Value value = floats.settle(floats.add(argument));
        const FloatExpression::Value stored = floats.settle(floats.round_to_half(call, value));
        block.run(origins_.store(home, stored.text, argument->getType(), stored.origin, call.getExprLoc()));
        return block.giving(value.text);
    }

    std::string stored_as_bits(const clang::Expr& integer, const Home& home, Body& body) {
        Block block = body.open_block();
        const std::string bits = body.hold(block, &integer);
        const char* type = tree_.size_of(integer.getType()) == 8 ? "double" : "float";
        block.run(origins_.store(home, fmt::format("as_{}({})", type, bits), tree_.context().FloatTy,
                                 origins_.of(float_behind(&integer)), integer.getExprLoc()));
        return block.giving(bits);
    }

    const Tree& tree_ = rewriting_.tree;
    Origins origins_{rewriting_};
    const clang::FunctionDecl* function_ = nullptr;
    std::map<const clang::Expr*, Home> destinations_;  ///< Of initialisers, and of what is returned.
};

}  // namespace

std::unique_ptr<rewrite::Plugin> make_rewriter_plugin(rewrite::Rewriting& rewriting) {
    return std::make_unique<Arithmetic>(rewriting);
}

}  // namespace clarion::checks::numeric
