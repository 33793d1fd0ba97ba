// check_lines MODULE OFFSET...: prints what `addr2line --addresses --functions --inlines --demangle` should.
// For a function in a header, binutils (2.40 and 2.42) pair its line with the name of the including file.

#include <llvm/DebugInfo/Symbolize/Symbolize.h>

#include <iostream>

int main(int argc, char** argv) {
    llvm::symbolize::LLVMSymbolizer symbolizer;
    for (int i = 2; i < argc; ++i) {
        std::cout << argv[i] << '\n';
        auto calls = symbolizer.symbolizeInlinedCode(
            argv[1], {std::strtoull(argv[i], nullptr, 16), llvm::object::SectionedAddress::UndefSection});
        if (!calls) {
            llvm::consumeError(calls.takeError());
            continue;
        }
        for (unsigned depth = 0; depth < calls->getNumberOfFrames(); ++depth) {
            const llvm::DILineInfo& call = calls->getFrame(depth);
            std::cout << (call.FunctionName == llvm::DILineInfo::BadString ? "??" : call.FunctionName) << '\n'
                      << call.FileName << ':' << call.Line << '\n';
        }
    }
}
