#include "rewrite/parse/preprocess.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/TokenConcatenation.h>
#include <fmt/core.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "channel/source_text.hpp"
#include "rewrite/parse/clang_versions.hpp"

namespace clarion::rewrite {

namespace {

constexpr llvm::StringLiteral source_path = "/clarion/source/program.cl";
constexpr llvm::StringLiteral headers_folder = "/clarion/headers/";
constexpr std::size_t longest_quoted_line = 240;

/// A value with names in it may mean nothing outside its driver, so that macro is left for the driver.
std::string driver_definitions(const DriverMacros& macros) {
    const llvm::Regex has_name("(^|[^A-Za-z0-9_.])[A-Za-z_]");
    std::string lines;
    for (const auto& [name, macro] : macros) {
        if (macro.defined)
            lines += fmt::format("#define {} {}\n", name, has_name.match(macro.value) ? name : macro.value);
    }
    return lines;
}

/// Writes tokens out, starting a line wherever the user's source does.
class TokenWriter {
public:
    TokenWriter(clang::Preprocessor& preprocessor, const RewriteRequest& request, Preprocessed& result)
        : preprocessor_(preprocessor),
          concatenation_(preprocessor),
          source_(request.source, request.string_starts),
          result_(result) {
        previous_.startToken();
        before_previous_.startToken();
    }

    void write(const clang::Token& token) {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const clang::SourceLocation place = sources.getFileLoc(token.getLocation());
        const auto [file, offset] = sources.getDecomposedLoc(place);
        const std::pair<clang::FileID, std::size_t> line{file, file == sources.getMainFileID()
                                                                   ? source_.start_of_line(offset)
                                                                   : sources.getSpellingLineNumber(place)};
        if (line != line_) {
            start_line(line_at(place));
            line_ = line;
        } else if (token.hasLeadingSpace() ||
                   concatenation_.AvoidConcat(before_previous_, previous_, token)) {
            append(" ");
        }
        if (!unroll_pragma_.empty())
            result_.unroll_pragmas[result_.text.size()] = std::exchange(unroll_pragma_, {});
        append(preprocessor_.getSpelling(token));
        before_previous_ = previous_;
        previous_ = token;
    }

    void write_directive(const std::string& directive, bool parsed) {
        start_line({});
        result_.text += directive;
        result_.text_to_parse += parsed ? directive : std::string(directive.size(), ' ');
        line_ = {};
    }

    void set_aside(std::string unroll_pragma) { unroll_pragma_ = std::move(unroll_pragma); }

private:
    void append(std::string_view text) {
        result_.text += text;
        result_.text_to_parse += text;
    }

    void start_line(SourceLine line) {
        if (!result_.lines.empty()) append("\n");
        result_.lines.push_back(std::move(line));
    }

    [[nodiscard]] SourceLine line_at(clang::SourceLocation place) const {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const clang::PresumedLoc presumed = sources.getPresumedLoc(place);
        SourceLine line;
        if (sources.isWrittenInMainFile(place)) {
            line = source_.line_at(sources.getFileOffset(place));
        } else {
            const char* start =
                sources.getCharacterData(place) - (sources.getSpellingColumnNumber(place) - 1);
            line.text.assign(start, std::strcspn(start, "\r\n"));
        }
        if (line.text.size() > longest_quoted_line)
            line.text.replace(longest_quoted_line, std::string::npos, "...");

        llvm::StringRef file = presumed.getFilename();
        if (file == source_path && presumed.getLine() == sources.getSpellingLineNumber(place)) return line;
        if (file == source_path) file = "";
        file.consume_front(headers_folder);
        file.consume_front("./");
        line.file = file.str();
        line.joined_number = 0;
        line.number = static_cast<int>(presumed.getLine());
        return line;
    }

    clang::Preprocessor& preprocessor_;
    clang::TokenConcatenation concatenation_;
    channel::SourceText source_;
    Preprocessed& result_;
    std::pair<clang::FileID, std::size_t> line_;  ///< Tells the last token's line from any other.
    std::string unroll_pragma_;
    clang::Token previous_;
    clang::Token before_previous_;
};

/// Passes on the pragmas that are meant for the compiler.
class PragmaCopier : public clang::PragmaHandler {
public:
    PragmaCopier(std::string prefix, TokenWriter& writer) : prefix_(std::move(prefix)), writer_(writer) {}

    void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer /*introducer*/,
                      clang::Token& token) override {
        if (token.is(clang::tok::eod)) return;
        const std::string first = preprocessor.getSpelling(token);
        std::string line = prefix_;
        while (token.isNot(clang::tok::eod)) {
            line.append(" ").append(preprocessor.getSpelling(token));
            first == "pack" || first == "unroll" ? preprocessor.Lex(token)
                                                 : preprocessor.LexUnexpandedToken(token);
        }
        // Unrolling multiplies the guards, until drivers take minutes to build them.
        if (first == "unroll" || first == "nounroll") return writer_.set_aside(line);
        if (first == "loop") return;
        writer_.write_directive(line, first == "OPENCL" || first == "pack");
    }

private:
    std::string prefix_;
    TokenWriter& writer_;
};

/// Notes every name that a conditional found undefined, and whether the disk had a say.
class DirectiveWatcher : public IncludeCallbacks {
public:
    DirectiveWatcher(TokenWriter& writer, Preprocessed& result) : writer_(writer), result_(result) {}

    using Location = clang::SourceLocation;
    using Definition = clang::MacroDefinition;

    void Ifdef(Location, const clang::Token& name, const Definition& macro) override { tested(name, macro); }
    void Ifndef(Location, const clang::Token& name, const Definition& macro) override { tested(name, macro); }
    void Elifdef(Location, const clang::Token& name, const Definition& macro) override {
        tested(name, macro);
    }
    void Elifndef(Location, const clang::Token& name, const Definition& macro) override {
        tested(name, macro);
    }
    void Defined(const clang::Token& name, const Definition& macro, clang::SourceRange) override {
        tested(name, macro);
    }
    using PPCallbacks::Elifdef;
    using PPCallbacks::Elifndef;

    // It may be one of the driver's.
    void MacroUndefined(const clang::Token& name, const Definition&, const clang::MacroDirective*) override {
        writer_.write_directive("#undef " + name.getIdentifierInfo()->getName().str(), true);
    }

    void included(clang::OptionalFileEntryRef file) override {
        result_.read_files |= !file || !file->getName().starts_with(headers_folder);
    }

    void HasInclude(Location, llvm::StringRef, bool, clang::OptionalFileEntryRef,
                    clang::SrcMgr::CharacteristicKind) override {
        result_.read_files = true;
    }

private:
    void tested(const clang::Token& name, const Definition& macro) {
        if (!macro) result_.assumed_undefined.insert(name.getIdentifierInfo()->getName().str());
    }

    TokenWriter& writer_;
    Preprocessed& result_;
};

class PreprocessorDiagnostics : public clang::DiagnosticConsumer {
public:
    explicit PreprocessorDiagnostics(Preprocessed& result) : result_(result) {}

    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& what) override {
        if (what.getID() == clang::diag::warn_pp_undef_identifier) {
            result_.assumed_undefined.insert(what.getArgIdentifier(0)->getName().str());
        } else if (level >= clang::DiagnosticsEngine::Error && result_.error.empty()) {
            llvm::SmallString<128> message;
            what.FormatDiagnostic(message);
            result_.error = message.str();
        }
    }

private:
    Preprocessed& result_;
};

class PreprocessAction : public clang::PreprocessorFrontendAction {
public:
    PreprocessAction(const RewriteRequest& request, Preprocessed& result)
        : request_(request), result_(result) {}

private:
    void ExecuteAction() override {
        clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
        preprocessor.setPredefines(driver_definitions(request_.macros) + request_.directives);
        TokenWriter writer(preprocessor, request_, result_);
        preprocessor.addPPCallbacks(std::make_unique<DirectiveWatcher>(writer, result_));
        // The preprocessor takes ownership of its pragma handlers.
        preprocessor.AddPragmaHandler(new PragmaCopier("#pragma", writer));
        preprocessor.AddPragmaHandler("clang", new PragmaCopier("#pragma clang", writer));
        preprocessor.EnterMainSourceFile();
        clang::Token token;
        for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
            if (!token.isAnnotation()) writer.write(token);
        }
    }

    const RewriteRequest& request_;
    Preprocessed& result_;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk_with_texts(const RewriteRequest& request) {
    const auto texts = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    texts->addFile(source_path, 0, llvm::MemoryBuffer::getMemBufferCopy(request.source));
    for (const auto& [name, text] : request.headers)
        texts->addFile(headers_folder + name, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
    auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    files->pushOverlay(texts);
    return files;
}

}  // namespace

Preprocessed preprocess(const RewriteRequest& request) {
    // Drivers look in the working directory before the -I folders.
    std::vector<const char*> arguments{"-triple",
                                       own_target(request),
                                       "-x",
                                       "cl",
                                       "-cl-std=CL1.2",
                                       "-nostdsysteminc",
                                       "-nobuiltininc",
                                       "-Wno-everything",
                                       "-Wundef",
                                       "-I",
                                       headers_folder.data(),
                                       "-I",
                                       ".",
                                       source_path.data()};
    for (const std::string& folder : request.include_folders)
        arguments.insert(arguments.end(), {"-I", folder.c_str()});

    Preprocessed result;
    PreprocessorDiagnostics diagnostics(result);
    clang::CompilerInstance compiler;
    const auto files = disk_with_texts(request);
    connect_compiler(compiler, diagnostics, files);
    clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments, compiler.getDiagnostics());
    connect_compiler(compiler, diagnostics, files);  // Again, with the warning options.
    PreprocessAction action(request, result);
    compiler.ExecuteAction(action);
    return result;
}

}  // namespace clarion::rewrite
