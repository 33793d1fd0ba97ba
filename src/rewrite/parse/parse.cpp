#include "rewrite/parse/parse.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/core.h>

#include "rewrite/parse/clang_versions.hpp"

namespace clarion::rewrite {

namespace {

class ParserDiagnostics : public clang::DiagnosticConsumer {
public:
    ParserDiagnostics(const Preprocessed& source, Parsed& result) : source_(source), result_(result) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& what) override {
        if (level < clang::DiagnosticsEngine::Error) return;
        const bool is_undeclared = what.getID() == clang::diag::err_undeclared_var_use;
        if (is_undeclared && what.getArgKind(0) == clang::DiagnosticsEngine::ak_declarationname) {
            result_.undeclared_names.insert(
                clang::DeclarationName::getFromOpaqueInteger(what.getRawArg(0)).getAsString());
        }
        if (!result_.error.empty()) return;
        llvm::SmallString<128> message;
        what.FormatDiagnostic(message);
        result_.error = message.str();
        if (!what.hasSourceManager() || !what.getSourceManager().isInMainFile(what.getLocation())) return;
        const std::size_t line = what.getSourceManager().getExpansionLineNumber(what.getLocation());
        if (line >= 1 && line <= source_.lines.size())
            result_.error += fmt::format(" (line {})", source_.lines[line - 1].number);
    }

private:
    const Preprocessed& source_;
    Parsed& result_;
};

/// The language that the driver compiles this program as. Every extension is on: the driver has already
/// accepted the source, and only the generic address space changes what it means.
std::vector<std::string> language_arguments(const RewriteRequest& request) {
    const std::string version = driver_macro(request, "__OPENCL_C_VERSION__").value;
    if (driver_macro(request, generic_pointers_name).defined)
        return {version == "300" ? "-cl-std=CL3.0" : "-cl-std=CL2.0"};
    if (version != "200" && version != "300") return {"-cl-std=CL1.2"};
    return {"-cl-std=CL3.0",
            "-cl-ext=-__opencl_c_generic_address_space,-__opencl_c_pipes,-__opencl_c_device_enqueue"};
}

Parsed parse_with(const Preprocessed& source, const std::vector<std::string>& words) {
    constexpr const char* name = "preprocessed.cl";
    std::vector<const char*> arguments{"-x", "cl", name};
    for (const std::string& word : words) arguments.push_back(word.c_str());

    Parsed result;
    ParserDiagnostics consumer(source, result);
    result.tree = load_tree(
        consumer, [&](clang::CompilerInvocation& invocation, clang::DiagnosticsEngine& diagnostics) {
            clang::CompilerInvocation::CreateFromArgs(invocation, arguments, diagnostics);
            invocation.getPreprocessorOpts().addRemappedFile(
                name, llvm::MemoryBuffer::getMemBuffer(source.text_to_parse).release());
        });
    if (!result.tree && result.error.empty()) result.error = "the parser did not start";
    return result;
}

}  // namespace

Parsed parse(const Preprocessed& source, const RewriteRequest& request, const std::string& header_folder) {
    const auto attempt = [&](const std::string& target, bool from_table) {
        std::vector<std::string> words{"-triple",
                                       target,
                                       "-cl-ext=+all",
                                       "-fgnu-keywords",
                                       "-finclude-default-header",
                                       "-nostdsysteminc",
                                       "-nobuiltininc",
                                       "-isystem",
                                       header_folder,
                                       "-Wno-everything",
                                       "-fno-spell-checking",
                                       "-fbracket-depth",
                                       "4096"};
        if (from_table) words.emplace_back("-fdeclare-opencl-builtins");
        for (std::string& word : language_arguments(request)) words.push_back(std::move(word));
        return parse_with(source, words);
    };
    // Clang's table of built-ins is quick to load, but some vendors' are only in its long header.
    Parsed parsed = attempt(portable_target(request), true);
    if (!parsed.error.empty()) parsed = attempt(own_target(request), true);
    if (!parsed.error.empty()) parsed = attempt(portable_target(request), false);
    return parsed;
}

}  // namespace clarion::rewrite
