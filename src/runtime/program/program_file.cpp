#include "runtime/program/program_file.hpp"

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <clarion/program.hpp>

#include <fstream>

#include "base/checksum.hpp"

namespace clarion::detail {

namespace {

constexpr std::string_view magic{"CLARION\0", 8};
constexpr std::uint64_t format_version = 1;
constexpr std::size_t number_size = 8;

class Writer {
public:
    void number(std::uint64_t value) {
        for (std::size_t i = 0; i < number_size; ++i) bytes += static_cast<char>(value >> (8 * i));
    }

    void text(std::string_view value) {
        number(value.size());
        bytes += value;
    }

    std::string bytes{magic};
};

class Reader {
public:
    Reader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {}

    std::uint64_t number() {
        std::uint64_t value = 0;
        unsigned shift = 0;
        for (const char byte : take(number_size)) {
            value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
            shift += 8;
        }
        return value;
    }

    template <class Enum>
    Enum enumerator(Enum last) {
        const std::uint64_t value = number();
        if (value > static_cast<std::uint64_t>(last)) refuse_as_damaged();
        return static_cast<Enum>(value);
    }

    std::string text() { return std::string(take(number())); }

    [[noreturn]] void refuse_as_damaged() const {
        throw Error(fmt::format("{} is damaged or cut short; build it again from its source", name_),
                    CL_INVALID_BINARY);
    }

private:
    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) refuse_as_damaged();
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }

    std::string_view rest_;
    std::string_view name_;
};

/// A parameter's qualifier is 0 for none, 1 for const, or this and more for an image's Access.
constexpr std::uint64_t first_access = 2;

std::uint64_t qualifier_of(const Parameter& parameter) {
    if (parameter.access) return first_access + static_cast<std::uint64_t>(*parameter.access);
    return parameter.is_const ? 1 : 0;
}

Signature read_signature(Reader& reader) {
    Signature signature{.name = reader.text()};
    for (std::uint64_t left = reader.number(); left > 0; --left) {
        Parameter& parameter = signature.parameters.emplace_back(Parameter{
            .name = reader.text(), .type_name = reader.text(), .space = reader.enumerator(Space::sampler)});
        const std::uint64_t qualifier =
            reader.enumerator(first_access + static_cast<std::uint64_t>(Access::write_only));
        parameter.is_const = qualifier == 1;
        if (qualifier >= first_access) parameter.access = static_cast<Access>(qualifier - first_access);
        parameter.type = {reader.enumerator(Scalar::byte), reader.number()};
    }
    return signature;
}

}  // namespace

std::string build_target(const Device& device) {
    return fmt::format("{}, {}, driver {}, {} ({})", device.name, device.version, device.driver_version,
                       device.platform_name, device.platform_version);
}

std::string encode(const ProgramFile& file) {
    Writer writer;
    writer.number(format_version);
    writer.text(file.target);
    writer.text("");  // Not used.
    writer.text(file.log);
    writer.number(file.signatures.size());
    for (const Signature& signature : file.signatures) {
        writer.text(signature.name);
        writer.number(signature.parameters.size());
        for (const Parameter& parameter : signature.parameters) {
            writer.text(parameter.name);
            writer.text(parameter.type_name);
            writer.number(static_cast<std::uint64_t>(parameter.space));
            writer.number(qualifier_of(parameter));
            writer.number(static_cast<std::uint64_t>(parameter.type.scalar));
            writer.number(parameter.type.size);
        }
    }
    writer.text(file.code);
    writer.number(base::checksum(writer.bytes));
    return std::move(writer.bytes);
}

ProgramFile decode(std::string_view bytes, std::string_view name) {
    if (!bytes.starts_with(magic)) {
        throw Error(
            fmt::format("{} is not a Clarion binary; make one with 'clarion build -o' or Program::save(), "
                        "or open a driver's own binary with OpenCL and pass it to adopt_program()",
                        name),
            CL_INVALID_BINARY);
    }
    Reader reader(bytes.substr(magic.size()), name);
    const std::uint64_t version = reader.number();
    // Drivers crash on damaged code, so it must never reach them.
    const std::size_t checked_size = bytes.size() - number_size;
    if (Reader(bytes.substr(checked_size), name).number() != base::checksum(bytes.substr(0, checked_size))) {
        reader.refuse_as_damaged();
    }
    if (version != format_version) {
        throw Error(
            fmt::format("{} has format version {}, and this Clarion reads version {}; upgrade Clarion", name,
                        version, format_version),
            CL_INVALID_BINARY);
    }
    ProgramFile file{.target = reader.text()};
    reader.text();  // Not used.
    file.log = reader.text();
    for (std::uint64_t left = reader.number(); left > 0; --left)
        file.signatures.push_back(read_signature(reader));
    file.code = reader.text();
    return file;
}

}  // namespace clarion::detail

bool clarion::is_program_file(const std::filesystem::path& path) {
    std::error_code ignored;
    std::string start(detail::magic.size(), ' ');
    if (std::filesystem::is_regular_file(path, ignored))
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == detail::magic;
}
