// The rewriter: reads a RewriteRequest from standard input and writes a Unit to standard output. It is a
// process of its own because drivers load another LLVM, and so that its crash costs only the checks.

#include <clang/Basic/Version.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/thread.h>

#include <filesystem>

#include "rewrite/functions.hpp"
#include "rewrite/parse.hpp"

namespace clarion::check {

namespace {

void rewrite_request(const RewriteRequest& request, Unit& unit) {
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

    rewrite_functions(Tree(parsed.tree->getASTContext(), source, request), unit);
}

int serve() {
    RewriteRequest request;
    const auto input = llvm::MemoryBuffer::getSTDIN();
    if (!input || !decode((*input)->getBuffer(), request)) {
        llvm::errs() << "This is a part of 'clarion check', which starts it.\n";
        return 2;
    }
    Unit unit;
    try {
        rewrite_request(request, unit);
    } catch (const std::exception& error) {
        unit.failure = error.what();
    }
    llvm::outs() << encode(unit);
    return 0;
}

}  // namespace

}  // namespace clarion::check

int main() {
    // Generated kernels hold sums of thousands of terms, and their trees are that deep.
    constexpr std::optional<unsigned> stack_size = 1U << 29;
    int status = 0;
    llvm::thread(stack_size, [&] { status = clarion::check::serve(); }).join();
    return status;
}
