// Python's API gives frames only to a thread that holds the GIL, and waiting for that inside an OpenCL call
// can deadlock. But a thread's own frames stay still while it is in a call, and they keep their code alive.
// So they are read from memory, with the help of only such functions as neither allocate, lock nor raise.

#include "channel/python_stack.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "channel/interned.hpp"

namespace clarion::channel {

namespace {

using PyObject = const void*;

constexpr std::size_t max_python_depth = 16;

/// Offsets in a 64-bit CPython's structs, which a minor version keeps throughout.
struct PythonLayout {
    static constexpr std::size_t type = 8;  ///< In any object.

    int minor;
    std::size_t top_frame;                           ///< In PyThreadState.
    std::optional<std::size_t> in_cframe;            ///< Where that leads to a _PyCFrame first.
    std::size_t caller, code;                        ///< In a frame.
    std::size_t last_instruction;                    ///< In a frame, where no function gives it.
    std::size_t first_line, file, name, line_table;  ///< In PyCodeObject.
};

constexpr std::size_t bytecode_in_3_11 = 184;
constexpr std::array<PythonLayout, 6> python_layouts{{
    {9, 24, {}, 24, 32, 104, 40, 104, 112, 120},
    {10, 24, {}, 24, 32, 96, 40, 104, 112, 120},
    {11, 56, 8, 48, 32, 56, 72, 112, 120, 136},
    {12, 56, 0, 8, 0, 0, 68, 112, 120, 136},
    {13, 72, {}, 8, 0, 0, 68, 112, 120, 136},
    {14, 72, {}, 8, 0, 0, 68, 112, 120, 136},
}};

template <class Value = const void*>
Value field_at(const void* object, std::size_t offset) {
    Value value{};
    std::memcpy(&value, static_cast<const char*>(object) + offset, sizeof value);
    return value;
}

struct PythonApi {
    const PythonLayout* layout = nullptr;  ///< Null where the rest is of no use.
    PyObject code_type;
    int (*is_initialized)();
    const void* (*thread_state)();
    int (*line_of)(PyObject code, int byte);
    int (*last_byte)(const void* frame);  ///< From 3.12 on.
    std::ptrdiff_t (*string_length)(PyObject);
    char32_t* (*copy_string)(PyObject, char32_t* into, std::ptrdiff_t capacity, int with_terminator);
    const char* (*bytes)(PyObject);
    std::ptrdiff_t (*bytes_size)(PyObject);
};

template <class Pointer>
bool find_symbol(Pointer& pointer, const char* name) {
    pointer = reinterpret_cast<Pointer>(dlsym(RTLD_DEFAULT, name));
    if (pointer == nullptr) dlerror();  // The program must not find this error.
    return pointer != nullptr;
}

PythonApi find_python() noexcept {
    PythonApi api{};
    const char* (*version)() = nullptr;
    PyObject type_type = nullptr;
    int minor = 0;
    if (!find_symbol(version, "Py_GetVersion") || std::sscanf(version(), "3.%2d", &minor) != 1) return {};
    const auto* layout = std::ranges::find(python_layouts, minor, &PythonLayout::minor);
    const bool is_whole =
        layout != python_layouts.end() && find_symbol(type_type, "PyType_Type") &&
        find_symbol(api.code_type, "PyCode_Type") && find_symbol(api.is_initialized, "Py_IsInitialized") &&
        find_symbol(api.thread_state, "PyGILState_GetThisThreadState") &&
        find_symbol(api.line_of, "PyCode_Addr2Line") &&
        find_symbol(api.string_length, "PyUnicode_GetLength") &&
        find_symbol(api.copy_string, "PyUnicode_AsUCS4") && find_symbol(api.bytes, "PyBytes_AsString") &&
        find_symbol(api.bytes_size, "PyBytes_Size") &&
        (minor < 12 || find_symbol(api.last_byte, "PyUnstable_InterpreterFrame_GetLasti"));
    // Objects have another head in 32 bits, without the GIL, and where references are traced.
    if (is_whole && field_at(api.code_type, PythonLayout::type) == type_type) api.layout = layout;
    return api;
}

const PythonApi cpython = find_python();

/// The offset in its bytecode that a frame has reached.
int last_byte_of(const void* frame, PyObject code) {
    const std::size_t field = cpython.layout->last_instruction;
    switch (cpython.layout->minor) {
        case 9: return field_at<int>(frame, field);
        case 10: return field_at<int>(frame, field) * 2;
        case 11:
            return static_cast<int>(field_at<const char*>(frame, field) -
                                    (static_cast<const char*>(code) + bytecode_in_3_11));
        default: return cpython.last_byte(frame);
    }
}

/// Empty if it does not fit.
std::u32string_view copy_of(PyObject string, std::span<char32_t> buffer) {
    const std::ptrdiff_t length = cpython.string_length(string);
    if (length > std::ssize(buffer)) return {};
    return {cpython.copy_string(string, buffer.data(), length, 0), static_cast<std::size_t>(length)};
}

std::string to_utf8(std::u32string_view text) {
    std::string bytes;
    for (const char32_t code : text) {
        // Python holds a file name's undecodable bytes as surrogates.
        if (code < 0x80 || (code >= 0xdc80 && code <= 0xdcff)) {
            bytes += static_cast<char>(code);
            continue;
        }
        int more = 1 + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
        bytes += static_cast<char>(0xff80U >> more | code >> (6 * more));
        while (more-- > 0) bytes += static_cast<char>(0x80U | (code >> (6 * more) & 0x3fU));
    }
    return bytes;
}

template <class Character>
bool is_same_text(std::basic_string_view<Character> one, const std::basic_string<Character>& other) {
    return one.size() == other.size() &&
           (one.empty() || std::memcmp(one.data(), other.data(), one.size() * sizeof(Character)) == 0);
}

/// Another code object may take this one's address, so it is known by all that decides its places.
const PythonFunction& function_of(PyObject code) {
    struct Known {
        std::u32string file, name;
        int first_line;
        std::string line_table;
        PythonFunction function;
    };
    static constinit Interned<Known> functions;

    std::array<char32_t, 1024> file_buffer;
    std::array<char32_t, 256> name_buffer;
    const std::u32string_view file = copy_of(field_at(code, cpython.layout->file), file_buffer);
    const std::u32string_view name = copy_of(field_at(code, cpython.layout->name), name_buffer);
    const int first_line = field_at<int>(code, cpython.layout->first_line);
    PyObject table = field_at(code, cpython.layout->line_table);
    const std::string_view lines(cpython.bytes(table), cpython.bytes_size(table));
    const auto fits = [&](const Known& known) {
        return is_same_text(file, known.file) && is_same_text(name, known.name) &&
               first_line == known.first_line && is_same_text(lines, known.line_table);
    };
    const auto make = [&] {
        return Known{std::u32string(file),
                     std::u32string(name),
                     first_line,
                     std::string(lines),
                     {to_utf8(file), to_utf8(name)}};
    };
    return functions.find_or_add(std::hash<PyObject>{}(code), fits, make).function;
}

/// Python searches for a line from the start of the code, which is slow in a long script.
const PythonCall& call_at(PyObject code, int byte) {
    static constinit Interned<PythonCall> calls;
    const PythonFunction* function = &function_of(code);
    // For one function, the hash alone tells the byte.
    return calls.find_or_add(
        std::hash<const void*>{}(function)*31 + byte,
        [&](const PythonCall& known) { return known.function == function; },
        [&] {
            return PythonCall{function, cpython.line_of(code, byte)};
        });
}

const void* top_frame() {
    const void* thread = cpython.is_initialized() != 0 ? cpython.thread_state() : nullptr;
    const void* top = thread != nullptr ? field_at(thread, cpython.layout->top_frame) : nullptr;
    // An exiting interpreter frees the states of daemon threads, though not their frames.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (top == nullptr || cpython.is_initialized() == 0) return nullptr;
    return cpython.layout->in_cframe ? field_at(top, *cpython.layout->in_cframe) : top;
}

/// Null for a frame that only marks an entry to the interpreter.
PyObject code_of(const void* frame) {
    constexpr std::uintptr_t tags = 3;  // From 3.14 on.
    const std::uintptr_t address = field_at<std::uintptr_t>(frame, cpython.layout->code) & ~tags;
    const auto* code = reinterpret_cast<PyObject>(address);  // NOLINT(performance-no-int-to-ptr)
    return code != nullptr && field_at(code, PythonLayout::type) == cpython.code_type ? code : nullptr;
}

}  // namespace

const PythonStack* python_stack_here() {
    if (cpython.layout == nullptr) return nullptr;
    std::array<const PythonCall*, max_python_depth> calls{};
    std::size_t depth = 0;
    std::size_t hash = 0;
    for (const void* frame = top_frame(); frame != nullptr && depth < calls.size();
         frame = field_at(frame, cpython.layout->caller)) {
        PyObject code = code_of(frame);
        if (code == nullptr) continue;
        const PythonCall& call = call_at(code, last_byte_of(frame, code));
        if (call.line <= 0) continue;
        calls[depth++] = &call;
        hash = hash * 31 + std::hash<const void*>{}(&call);
    }
    if (depth == 0) return nullptr;
    static constinit Interned<PythonStack> stacks;
    const std::span found = std::span(calls).first(depth);
    return &stacks.find_or_add(
        hash, [&](const PythonStack& known) { return std::ranges::equal(known, found); },
        [&] { return PythonStack(found.begin(), found.end()); });
}

const void* python_interpreter() {
    return cpython.layout != nullptr ? reinterpret_cast<const void*>(cpython.line_of) : nullptr;
}

}  // namespace clarion::channel
