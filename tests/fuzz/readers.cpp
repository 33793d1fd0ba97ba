#include "fuzz/readers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <optional>
#include <sstream>

#include "base/checksum.hpp"
#include "base/files.hpp"
#include "base/inert_text.hpp"
#include "captured/directives.hpp"
#include "captured/files.hpp"
#include "captured/folder.hpp"
#include "captured/options.hpp"
#include "io/array/npy.hpp"
#include "report/suppressions.hpp"
#include "runtime/program/program_file.hpp"

namespace clarion::fuzz {

namespace {

void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(promise);
}

/// Nothing if `read` throws a Refusal.
template <class Refusal = Error, class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// The files that the manifests in corpus/ name.
struct CaptureFolder {
    std::filesystem::path path;

    CaptureFolder() {
        std::string name = std::filesystem::temp_directory_path() / "clarion-fuzz-XXXXXX";
        require(mkdtemp(name.data()) != nullptr, "there is a temporary folder");
        path = name;
        const std::string text = "kernel void k() {}\n";
        const std::string array = captured::contents_header(64) + std::string(64, '\0');
        std::filesystem::create_directory(path / "sources");
        std::filesystem::create_directory(path / "data");
        base::write_file(path / captured::source_name(captured::hash_of_file("", text)), text);
        base::write_file(path / captured::contents_name(captured::hash_of_file("", array)), array);
    }
    CaptureFolder(const CaptureFolder&) = delete;
    CaptureFolder& operator=(const CaptureFolder&) = delete;
    ~CaptureFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

bool takes_manifest(std::string_view bytes) {
    const auto manifest = unless_refused([&] { return captured::parse_manifest(bytes); });
    if (!manifest) return false;
    require(captured::parse_manifest(captured::to_json(*manifest)) == *manifest,
            "a manifest reads back as it was");

    static const CaptureFolder scratch;
    base::write_file(scratch.path / captured::manifest_name, bytes);
    const auto read_all = [] {
        const captured::Folder folder(scratch.path);
        for (const captured::Launch& launch : folder.manifest().launches) {
            const captured::Program& program = folder.manifest().programs.at(launch.program);
            require(folder.sources(program).size() == program.units.size(), "each unit has its texts");
            for (const captured::Storage& storage : launch.storages)
                require(folder.contents(storage.before, storage.size).bytes.size() == storage.size,
                        "contents have their size");
        }
        return true;
    };
    return unless_refused<captured::BadCapture>(read_all).has_value();
}

/// A program and, after an @, its header "h".
bool takes_sources(std::string_view bytes) {
    const std::size_t split = std::min(bytes.find('@'), bytes.size());
    const std::map<std::string, std::size_t> includes{{"\"h\"", 1}};
    const std::vector<captured::SourceText> files{
        {"a.cl", std::string(bytes.substr(0, split)), includes},
        {"h", std::string(bytes.substr(std::min(split + 1, bytes.size()))), includes}};
    const auto count_includes = [](std::string_view text) {
        return std::ranges::count_if(captured::outline_of(text).directives, &captured::Directive::includes);
    };
    // More would reach the limit of size, but take minutes under the sanitizers.
    if (count_includes(files[1].text) > 2) return false;
    const auto text = unless_refused([&] { return captured::flatten(files); });
    if (text) require(count_includes(*text) == 0, "a flattened program includes nothing");
    return text.has_value();
}

bool takes_options(std::string_view bytes) {
    const auto sorted = unless_refused([&] { return captured::sort_options(bytes); });
    if (!sorted) return false;
    require(std::ranges::all_of(sorted->others, captured::is_portable_option),
            "what is captured can be replayed");
    for (const auto& [name, value] : sorted->macros)
        require(captured::is_definition(name, value), "a macro fits on a line");
    return true;
}

std::optional<io::StoredArray> array_in(std::string_view bytes, bool is_piped) {
    std::array<int, 2> ends{};
    if (is_piped) {
        require(bytes.size() <= PIPE_BUF && pipe(ends.data()) == 0, "there is a pipe with room");
    } else {
        ends[0] = memfd_create("npy", 0);
        ends[1] = dup(ends[0]);
    }
    require(write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes), "the input is written");
    close(ends[1]);
    auto array = unless_refused([&] { return io::read_npy("/proc/self/fd/" + std::to_string(ends[0])); });
    close(ends[0]);
    return array;
}

bool takes_npy_as_it_is(std::string_view bytes) {
    const auto array = array_in(bytes, false);
    const auto is_the_same = [&](const std::optional<io::StoredArray>& other) {
        return array && other ? *array == *other && array->bytes == other->bytes : !array && !other;
    };
    require(is_the_same(array_in(bytes, true)), "a pipe reads as a file does");
    if (!array) return false;
    require(array->bytes.size() == array->byte_count(), "the values fill the shape");
    std::ostringstream written;
    io::write_npy(*array, written);
    require(is_the_same(array_in(written.str(), false)), "an array reads back as it was");
    return true;
}

/// A mutation that lengthens the header would never mend the length before it.
bool takes_npy(std::string_view bytes) {
    constexpr std::size_t length_at = 8;
    const std::size_t header_at = length_at + (bytes.find('\1') == io::npy_magic.size() ? 2 : 4);
    if (const std::size_t last = bytes.find('\n', header_at); last != std::string_view::npos) {
        std::string mended(bytes);
        for (std::size_t i = 0; i < 2; ++i)
            mended[length_at + i] = static_cast<char>((last + 1 - header_at) >> (8 * i));
        if (mended != bytes) takes_npy_as_it_is(mended);
    }
    return takes_npy_as_it_is(bytes);
}

/// Without its checksum, which no mutation would get right.
bool takes_binary(std::string_view bytes) {
    std::string whole(bytes);
    const std::uint64_t checksum = base::checksum(bytes);
    for (unsigned shift = 0; shift < 64; shift += 8) whole += static_cast<char>(checksum >> shift);
    require(!unless_refused([&] { return detail::decode(bytes.substr(0, 23), ""); }), "a stump is refused");
    const auto file = unless_refused([&] { return detail::decode(whole, ""); });
    if (!file) return false;
    require(detail::decode(detail::encode(*file), "") == *file, "a binary reads back as it was");
    for (const detail::Signature& signature : file->signatures) {
        for (const Parameter& parameter : signature.parameters)
            require(parameter.space <= detail::Space::sampler && parameter.type.scalar <= Scalar::byte,
                    "each enumerator is known");
    }
    return true;
}

bool takes_suppressions(std::string_view bytes) try {
    for (const report::Suppression& rule :
         report::parse_suppressions(bytes, "s", {"out-of-bounds", "leak", "arg-size"}))
        require(!(rule.kind + rule.kernel + rule.file + rule.line).empty(),
                "no rule matches all by being empty");
    return true;
} catch (const std::runtime_error& refusal) {
    require(base::inert(refusal.what()) == refusal.what(), "a refusal cannot steer a terminal");
    return false;
}

}  // namespace

bool is_accepted(std::string_view reader, std::string_view bytes) {
    static const std::map<std::string_view, bool (*)(std::string_view)> readers{
        {"binary", takes_binary},   {"manifest", takes_manifest}, {"npy", takes_npy},
        {"options", takes_options}, {"sources", takes_sources},   {"suppressions", takes_suppressions}};
    return readers.at(reader)(bytes);
}

}  // namespace clarion::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string reader = clarion::base::environment("CLARION_FUZZ_READER");
    clarion::fuzz::is_accepted(reader, {reinterpret_cast<const char*>(data), size});
    return 0;
}
