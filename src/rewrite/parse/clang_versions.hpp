#pragma once

// All that differs among Clang 16 to 22.

#include <clang/AST/Attr.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/ASTUnit.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PPCallbacks.h>

namespace clarion::rewrite {

#if CLANG_VERSION_MAJOR >= 21
using KernelAttribute = clang::DeviceKernelAttr;
#else
using KernelAttribute = clang::OpenCLKernelAttr;
#endif

/// Preprocessor callbacks that hear of each #include.
class IncludeCallbacks : public clang::PPCallbacks {
private:
    /// Empty if the file was not found.
    virtual void included(clang::OptionalFileEntryRef file) = 0;

    void InclusionDirective(clang::SourceLocation, const clang::Token&, llvm::StringRef, bool,
                            clang::CharSourceRange, clang::OptionalFileEntryRef file, llvm::StringRef,
                            llvm::StringRef, const clang::Module*,
#if CLANG_VERSION_MAJOR >= 19
                            bool,
#endif
                            clang::SrcMgr::CharacteristicKind) final {
        included(file);
    }
};

/// Gives the compiler its files, and diagnostics that follow its present options.
inline void connect_compiler(clang::CompilerInstance& compiler, clang::DiagnosticConsumer& consumer,
                             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files) {
#if CLANG_VERSION_MAJOR >= 22
    compiler.setVirtualFileSystem(files);
    compiler.createDiagnostics(&consumer, false);
    compiler.createFileManager();
#elif CLANG_VERSION_MAJOR >= 20
    compiler.createDiagnostics(*files, &consumer, false);
    compiler.createFileManager(files);
#else
    compiler.createDiagnostics(&consumer, false);
    compiler.createFileManager(files);
#endif
}

/// Parses what `describe(invocation, diagnostics)` asks for. The tree does not refer to `consumer`.
template <class Describe>
std::unique_ptr<clang::ASTUnit> load_tree(clang::DiagnosticConsumer& consumer, Describe describe) {
#if CLANG_VERSION_MAJOR >= 21
    const auto options = std::make_shared<clang::DiagnosticOptions>();
    clang::DiagnosticOptions& engine_options = *options;
#else
    const auto engine_options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
#endif
    const auto diagnostics = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
        llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), engine_options, &consumer, false);
    const auto invocation = std::make_shared<clang::CompilerInvocation>();
    describe(*invocation, *diagnostics);
    const auto containers = std::make_shared<clang::PCHContainerOperations>();
    const auto files = llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions{});
#if CLANG_VERSION_MAJOR >= 21
    auto tree =
        clang::ASTUnit::LoadFromCompilerInvocation(invocation, containers, options, diagnostics, files.get());
#else
    auto tree = clang::ASTUnit::LoadFromCompilerInvocation(invocation, containers, diagnostics, files.get());
#endif
    diagnostics->setClient(new clang::IgnoringDiagConsumer);
    return tree;
}

}  // namespace clarion::rewrite
