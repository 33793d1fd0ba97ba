#include "rewrite/analysis/builtins.hpp"

namespace clarion::rewrite {

namespace {

/// vload4, vstore_half, vloada_half3, vstore_half8_rte and their like.
std::vector<BuiltinSpan> vector_transfer(llvm::StringRef name) {
    const bool stores = name.consume_front("vstore");
    if (!stores && !name.consume_front("vload")) return {};
    const bool aligned = name.consume_front("a");
    name.consume_front("_half");
    std::uint64_t lanes = 1;
    if (name.consumeInteger(10, lanes)) lanes = 1;
    const std::uint64_t step = aligned && lanes == 3 ? 4 : lanes;
    const unsigned offset = stores ? 1 : 0;
    return {{.pointer = offset + 1,
             .use = stores ? Use::write : Use::read,
             .value = stores ? std::optional(0U) : std::nullopt,
             .length = lanes,
             .aligned_to = aligned ? step : 1,
             .offset = offset,
             .offset_step = step}};
}

std::vector<BuiltinSpan> group_copy(const clang::CallExpr& call, bool strided) {
    std::vector<BuiltinSpan> spans{{.pointer = 0, .use = Use::write, .count = 2}, {.pointer = 1, .count = 2}};
    if (strided) {
        const clang::LangAS destination = call.getArg(0)->getType()->getPointeeType().getAddressSpace();
        spans[destination == clang::LangAS::opencl_local ? 1 : 0].stride = 3;  // On the global side.
    }
    return spans;
}

/// What follows intel_sub_group_block_: read, write4, read_us2 and their like.
std::vector<BuiltinSpan> block_transfer(llvm::StringRef name) {
    const bool stores = name.consume_front("write");
    if (!stores && !name.consume_front("read")) return {};
    std::uint64_t length = 1;
    if (name.ltrim("_ucsil").getAsInteger(10, length)) length = 1;
    const std::uint64_t element = name.starts_with("_uc")   ? 1
                                  : name.starts_with("_us") ? 2
                                  : name.starts_with("_ul") ? 8
                                                            : 4;
    // The extension asks for 16 bytes' alignment to write, and 4 to read.
    return {{.use = stores ? Use::write : Use::read,
             .length = length,
             .aligned_to = std::max<std::uint64_t>((stores ? 16 : 4) / element, 1),
             .by_sub_group = true}};
}

/// An exchange counts as a store, since OpenCL C 1.2 has no other.
Use use_of_atomic(llvm::StringRef operation) {
    if (operation.starts_with("load")) return Use::atomic_read;
    if (operation == "cmpxchg") return Use::compare_exchange;
    const bool stores = llvm::any_of(std::array{"store", "flag_clear", "xchg", "exchange"},
                                     [&](const char* word) { return operation.starts_with(word); });
    return stores ? Use::atomic_write : Use::atomic_update;
}

std::vector<BuiltinSpan> candidate_spans(const clang::CallExpr& call, llvm::StringRef name) {
    // An atomic access comes last, so that no hook lies between its own and the operation.
    if (name.starts_with("atomic_compare_exchange"))
        return {{.pointer = 1, .use = Use::update}, {.pointer = 0, .use = Use::compare_exchange}};
    if (name == "atomic_init") return {{.pointer = 0, .use = Use::write}};
    if (name.consume_front("atomic_") || name.consume_front("atom_"))
        return {{.pointer = 0,
                 .use = use_of_atomic(name),
                 .is_exchange = name == "xchg" || name.starts_with("exchange")}};
    if (name.consume_front("intel_sub_group_block_")) return block_transfer(name);
    if (name == "async_work_group_copy") return group_copy(call, false);
    if (name == "async_work_group_strided_copy") return group_copy(call, true);
    if (llvm::is_contained(std::array{"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}, name))
        return {{.pointer = call.getNumArgs() - 1, .use = Use::write}};
    return vector_transfer(name);
}

}  // namespace

std::vector<BuiltinSpan> spans_of(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr) return {};
    std::vector<BuiltinSpan> spans = candidate_spans(call, callee->getName());
    // Such as atomic_work_item_fence(), which only sounds like the others.
    std::erase_if(spans, [&](const BuiltinSpan& span) {
        return span.pointer >= call.getNumArgs() || !call.getArg(span.pointer)->getType()->isPointerType();
    });
    return spans;
}

bool only_looks_at_pointers(const clang::FunctionDecl& builtin) {
    constexpr std::array names{"printf",   "prefetch",   "get_fence",          "to_global",
                               "to_local", "to_private", "__builtin_prefetch", "__builtin_assume_aligned"};
    return llvm::is_contained(names, builtin.getNameAsString());
}

bool is_barrier(const clang::CallExpr& call) {
    const clang::FunctionDecl* callee = call.getDirectCallee();
    return callee != nullptr && llvm::is_contained(std::array{"barrier", "work_group_barrier",
                                                              "sub_group_barrier", "wait_group_events"},
                                                   callee->getNameAsString());
}

bool is_group_barrier(const clang::CallExpr& call) {
    return is_barrier(call) && call.getDirectCallee()->getName() != "sub_group_barrier";
}

}  // namespace clarion::rewrite
