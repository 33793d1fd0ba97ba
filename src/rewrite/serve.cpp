// The rewriter is a process of its own because drivers load another LLVM, and so that its crash costs only
// the checks.

#include <clang/Basic/Version.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/thread.h>

#include <filesystem>

#include "rewrite/functions.hpp"
#include "rewrite/parse/parse.hpp"

namespace clarion::rewrite {

namespace {

void rewrite_request(const RewriteRequest& request, std::span<const PluginMaker> makers, Unit& unit) {
    const auto assume_undefined = [&](const std::set<std::string>& names) {
        for (const std::string& name : names) {
            if (!request.macros.contains(name)) unit.assumed_undefined.push_back(name);
        }
    };
    const std::string clang_name = "Clang " + std::to_string(CLANG_VERSION_MAJOR);
    const Preprocessed source = preprocess(request);
    unit.read_files = source.read_files;
    assume_undefined(source.assumed_undefined);
    if (!source.error.empty())
        throw Unsupported(clang_name + " cannot preprocess its program: " + source.error);

    const auto headers = std::filesystem::canonical("/proc/self/exe").parent_path() / "include";
    const Parsed parsed = parse(source, request, headers);
    assume_undefined(parsed.undeclared_names);
    if (!parsed.error.empty()) throw Unsupported(clang_name + " cannot parse its program: " + parsed.error);

    const Tree tree(parsed.tree->getASTContext(), source, request);
    Rewriting rewriting{tree, unit, request.instrumentation};
    for (const auto& [name, make] : makers) {
        if (request.instrumentation.includes(name)) rewriting.plugins.push_back(make(rewriting));
    }
    rewrite_functions(rewriting);
}

int answer(std::span<const PluginMaker> makers) {
    RewriteRequest request;
    const auto input = llvm::MemoryBuffer::getSTDIN();
    if (!input || !decode((*input)->getBuffer(), request)) {
        llvm::errs() << "This is a part of 'clarion check', which starts it.\n";
        return 2;
    }
    Unit unit;
    try {
        rewrite_request(request, makers, unit);
    } catch (const std::exception& error) {
        unit.failure = error.what();
    }
    llvm::outs() << encode(unit);
    return 0;
}

}  // namespace

int serve(std::span<const PluginMaker> makers) {
    // Generated kernels hold sums of thousands of terms, and their trees are that deep.
    constexpr std::optional<unsigned> stack_size = 1U << 29;
    int status = 0;
    llvm::thread(stack_size, [&] { status = answer(makers); }).join();
    return status;
}

}  // namespace clarion::rewrite
