#include "io/array/npy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <span>

#include "base/file_error.hpp"
#include "base/text.hpp"
#include "io/array/python_literal.hpp"

namespace clarion::io {

namespace {

constexpr char host_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr std::size_t max_npy_header_bytes = std::size_t{1} << 20U;

struct NpyType {
    std::string_view code;
    DType type;
};

// A scalar's first entry is the one that is written.
constexpr std::array<NpyType, 14> npy_types{{
    {"i1", {Scalar::int8, 1}},
    {"u1", {Scalar::uint8, 1}},
    {"i2", {Scalar::int16, 2}},
    {"u2", {Scalar::uint16, 2}},
    {"i4", {Scalar::int32, 4}},
    {"u4", {Scalar::uint32, 4}},
    {"i8", {Scalar::int64, 8}},
    {"u8", {Scalar::uint64, 8}},
    {"f2", {Scalar::float16, 2}},
    {"f4", {Scalar::float32, 4}},
    {"f8", {Scalar::float64, 8}},
    {"b1", {Scalar::uint8, 1}},
    {"c8", {Scalar::float32, 8}},
    {"c16", {Scalar::float64, 16}},
}};

[[noreturn]] void refuse_npy_header() {
    throw Error("its header is damaged");
}

std::size_t length_in(std::string_view text) {
    if (text.ends_with('L')) text.remove_suffix(1);  // Python 2's long.
    const auto length = base::whole_text_as<std::size_t>(text);
    if (!length) refuse_npy_header();
    return *length;
}

base::Shape shape_in(const PythonLiteral& tuple) {
    if (!tuple.text.starts_with('(')) refuse_npy_header();
    base::Shape shape;
    for (const PythonLiteral& length : tuple.items) shape.push_back(length_in(length.text));
    return shape;
}

bool is_foreign_order(const PythonLiteral& description) {
    return description.unquoted().starts_with(host_order == '<' ? '>' : '<');
}

std::string_view code_in(const PythonLiteral& description) {
    const std::string_view text = description.unquoted();
    return text.substr(std::min(text.find_first_not_of("<>|="), text.size()));
}

DType item_in(const PythonLiteral& description);

/// Each field is (name, type) or (name, type, shape). Padding is a field too.
base::ArrayLayout layout_of_field(const PythonLiteral& field) {
    if (field.items.size() < 2) refuse_npy_header();
    return {item_in(field.items[1]), field.items.size() > 2 ? shape_in(field.items[2]) : base::Shape{}};
}

std::size_t record_size(const PythonLiteral& fields) {
    std::size_t size = 0;
    for (const PythonLiteral& field : fields.items) {
        size += layout_of_field(field).byte_count();
    }
    return size;
}

DType item_in(const PythonLiteral& description) {
    const std::string_view code = code_in(description);
    if (description.text.starts_with('[') || code.starts_with('V')) {
        const std::size_t size =
            description.is_string() ? length_in(code.substr(1)) : record_size(description);
        if (size == 0 || size > base::max_array_bytes) refuse_npy_header();
        return {Scalar::record, size};
    }
    if (!description.is_string()) refuse_npy_header();
    if (const auto known = std::ranges::find(npy_types, code, &NpyType::code); known != npy_types.end())
        return known->type;
    throw Error(fmt::format(
        "it holds {}, which no kernel takes; save an array of numbers, such as float32",
        code.starts_with('O') ? "pickled Python objects" : fmt::format("the type {:.20}", description.text)));
}

const PythonLiteral& entry_in(const PythonLiteral& dictionary, std::string_view key) {
    for (std::size_t i = 0; i + 1 < dictionary.items.size(); i += 2) {
        if (dictionary.items[i].unquoted() == key) return dictionary.items[i + 1];
    }
    refuse_npy_header();
}

std::string take_bytes(std::istream& file, std::size_t count) {
    std::string bytes(count, '\0');
    if (!file.read(bytes.data(), std::ssize(bytes))) throw Error("it is cut short in its header");
    return bytes;
}

/// In UTF-8.
std::string read_npy_header(std::istream& file) {
    std::string magic(npy_magic.size(), '\0');
    file.read(magic.data(), std::ssize(magic));
    if (file.bad()) throw Error(std::generic_category().message(errno));
    if (magic.starts_with("PK")) throw Error("it is an .npz archive; save each array with numpy.save()");
    if (magic.starts_with('\x80')) throw Error("it is a Python pickle; save the array with numpy.save()");
    if (magic != npy_magic) throw Error("it is not a .npy file; make one with numpy.save()");

    const int version = static_cast<unsigned char>(take_bytes(file, 2)[0]);
    if (version < 1 || version > 3)
        throw Error(fmt::format("it has format version {}, and versions 1 to 3 are known", version));
    std::size_t length = 0;
    unsigned shift = 0;
    for (const unsigned char byte : take_bytes(file, version == 1 ? 2 : 4)) {
        length |= std::size_t{byte} << shift;
        shift += 8;
    }
    if (length > max_npy_header_bytes) throw Error("its header is over the limit of 1 MiB");

    std::string text;
    for (const unsigned char byte : take_bytes(file, length)) {
        const bool is_latin1 = version < 3 && byte >= 0x80;
        if (is_latin1) text += static_cast<char>(0xC0U | byte >> 6U);
        text += static_cast<char>(is_latin1 ? byte & 0xBFU : byte);
    }
    return text;
}

/// `available` is unknown for a pipe, whose memory therefore grows as the values come.
void read_npy_values(std::istream& file, std::optional<std::size_t> available, base::Array& array) {
    const std::size_t count = array.byte_count();
    const auto cut_short = [&] {
        return Error(fmt::format("it is cut short: {} takes {} bytes", array.describe(), count));
    };
    if (available && *available < count) throw cut_short();
    for (std::size_t done = 0; done < count; done = array.bytes.size()) {
        array.bytes.resize(available ? count : std::min(count, 2 * done + 65536));
        const std::span<std::byte> rest = std::span(array.bytes).subspan(done);
        if (!file.read(reinterpret_cast<char*>(rest.data()), std::ssize(rest))) throw cut_short();
    }
    if (file.peek() != EOF)
        throw Error(fmt::format("more follows {}; save each array in a file of its own", array.describe()));
}

/// Numbers of one size that follow one another within an item.
struct SwappedRun {
    std::size_t offset;
    std::size_t size;
    std::size_t count;
};

/// Those in another machine's byte order, among `count` items.
std::vector<SwappedRun> swapped_runs(const PythonLiteral& description, std::size_t count) {
    const DType item = item_in(description);
    if (item.scalar != Scalar::record) {
        if (!is_foreign_order(description)) return {};
        return {{0, item.size / item.lanes(), count * item.lanes()}};
    }
    std::vector<SwappedRun> runs;
    std::size_t offset = 0;
    for (const PythonLiteral& field : description.items) {
        const base::ArrayLayout layout = layout_of_field(field);
        if (layout.byte_count() == 0) continue;  // Its own fields may be far larger than the file.
        for (const SwappedRun& run : swapped_runs(field.items[1], layout.byte_count() / layout.item.size)) {
            for (std::size_t n = 0; n < count; ++n)
                runs.push_back({n * item.size + offset + run.offset, run.size, run.count});
        }
        offset += layout.byte_count();
    }
    return runs;
}

void swap_bytes(base::Array& array, const PythonLiteral& description) {
    if (array.bytes.empty()) return;
    const std::vector<SwappedRun> runs = swapped_runs(description, 1);
    for (std::size_t item = 0; !runs.empty() && item < array.bytes.size(); item += array.item.size) {
        for (const auto& [offset, size, count] : runs) {
            for (std::size_t n = 0; n < count; ++n)
                std::ranges::reverse(std::span(array.bytes).subspan(item + offset + n * size, size));
        }
    }
}

std::string text_in_host_order(const PythonLiteral& description) {
    std::string text(description.text);
    if (description.is_string() && is_foreign_order(description)) text[1] = host_order;
    for (const PythonLiteral& field : description.items) {
        const PythonLiteral& type = field.items[1];
        text.replace(type.text.data() - description.text.data(), type.text.size(), text_in_host_order(type));
    }
    return text;
}

void fortran_to_c_order(base::Array& array) {
    const std::size_t size = array.item.size;
    base::Shape strides{size};
    for (const std::size_t length : array.shape) strides.push_back(strides.back() * length);
    std::vector<std::byte> ordered(array.bytes.size());
    base::Shape index(array.shape.size());
    for (std::size_t to = 0, from = 0; to < ordered.size(); to += size) {
        std::memcpy(&ordered[to], &array.bytes[from], size);
        for (std::size_t axis = index.size(); axis-- > 0;) {
            from += strides[axis];
            if (++index[axis] < array.shape[axis]) break;
            index[axis] = 0;
            from -= strides[axis + 1];
        }
    }
    array.bytes = std::move(ordered);
}

}  // namespace

StoredArray read_npy(const std::filesystem::path& path) try {
    constexpr std::size_t most_axes = 64;
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Error(std::generic_category().message(errno));
    const std::string text = read_npy_header(file);
    const std::optional<PythonLiteral> header = parse_python_literal(text);
    if (!header) refuse_npy_header();
    const PythonLiteral& description = entry_in(*header, "descr");
    const std::string_view fortran_order = entry_in(*header, "fortran_order").text;
    StoredArray array{{{item_in(description), shape_in(entry_in(*header, "shape"))}}};
    if ((fortran_order != "True" && fortran_order != "False") || array.shape.size() > most_axes)
        refuse_npy_header();
    array.metadata.description = array.has_records()
                                     ? text_in_host_order(description)
                                     : fmt::format("'{}{}'", host_order, code_in(description));

    std::optional<std::size_t> available;
    if (std::filesystem::is_regular_file(path)) available = std::filesystem::file_size(path) - file.tellg();
    read_npy_values(file, available, array);
    swap_bytes(array, description);
    if (fortran_order == "True") fortran_to_c_order(array);
    return array;
} catch (const Error& error) {
    base::fail_to("read", path, error.what());
}

void write_npy(const StoredArray& array, std::ostream& file) {
    const std::string description =
        array.metadata.description.empty()
            ? fmt::format("'{}{}'", host_order,
                          std::ranges::find(npy_types, array.item, &NpyType::type)->code)
            : array.metadata.description;
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", description,
                                     base::shape_text(array.shape));
    // Version 3 has room for the names of any record, and older readers know only version 1.
    const bool is_plain =
        header.size() < 65000 && std::ranges::all_of(header, [](unsigned char c) { return c < 0x80; });
    const std::size_t length_bytes = is_plain ? 2 : 4;
    constexpr std::size_t alignment = 64;
    header.append(alignment - 1 - (npy_magic.size() + 2 + length_bytes + header.size()) % alignment, ' ') +=
        '\n';

    file << npy_magic << (is_plain ? '\1' : '\3') << '\0';
    for (std::size_t i = 0; i < length_bytes; ++i) file << static_cast<char>(header.size() >> (8 * i));
    file << header;
    file.write(reinterpret_cast<const char*>(array.bytes.data()), std::ssize(array.bytes));
}

}  // namespace clarion::io
