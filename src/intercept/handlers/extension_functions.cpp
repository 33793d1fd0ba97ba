// A function that the program fetches by name would go straight to the driver, so it gets a wrapper.
//
// The signatures are not known: vendors add functions, and provisional extensions change theirs. But OpenCL
// passes only integers and pointers, and Linux's calling conventions let a caller pass more of those than the
// function reads. So a wrapper takes and hands on more words than any function has.

#include <fmt/core.h>

#include <utility>

#include "channel/journal.hpp"
#include "intercept/handlers/extension_calls.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

namespace {

constexpr std::size_t most_wrappers = 256;
constexpr std::size_t most_words = 16;

struct Wrapped {
    std::string name;
    Word address = 0;
};

/// An entry is set under lock_objects(), once, before its wrapper is handed out.
std::array<const Wrapped*, most_wrappers> wrapped_functions{};

template <std::size_t>
using Register = std::uintptr_t;

template <class Positions>
struct Wrappers;

template <std::size_t... position>
struct Wrappers<std::index_sequence<position...>> {
    using Pointer = std::uintptr_t (*)(Register<position>...);

    [[gnu::noinline]] static std::uintptr_t call(const Wrapped& function,
                                                 const std::array<std::uintptr_t, most_words>& words) {
        const std::uintptr_t result = from_word<Pointer>(function.address)(words[position]...);
        try {
            account_for({function.name, words, result});
        } catch (const std::exception&) {
            channel::journal::count_missed_call();
        }
        return result;
    }

    template <std::size_t slot>
    static std::uintptr_t enter(Register<position>... words) {
        return call(*wrapped_functions[slot], {words...});
    }

    template <std::size_t... slot>
    static constexpr std::array<Pointer, sizeof...(slot)> table(std::index_sequence<slot...> /*slots*/) {
        return {&enter<slot>...};
    }
};

Word wrapper_of(const char* name, Word address) {
    static constexpr auto wrappers =
        Wrappers<std::make_index_sequence<most_words>>::table(std::make_index_sequence<most_wrappers>{});
    const auto lock = lock_objects();
    for (std::size_t slot = 0; slot < most_wrappers; ++slot) {
        const Wrapped*& entry = wrapped_functions[slot];
        if (entry != nullptr && (entry->name != name || entry->address != address)) continue;
        if (entry == nullptr) entry = new Wrapped{name, address};
        return to_word(wrappers[slot]);
    }
    throw std::length_error(fmt::format("it can follow only {} extension functions", most_wrappers));
}

}  // namespace

void get_extension_function(Call& call) {
    call.forward();
    const char* name = call.get<const char*>(Param::func_name);
    if (name == nullptr || call.result == 0 || !needs_wrapper(name)) return;
    if (const std::string_view words = name;
        words.starts_with("clSetKernel") || words.find("NDRangeKernel") != std::string_view::npos)
        unseen().launches = true;
    call.result = wrapper_of(name, call.result);
}

}  // namespace clarion::intercept
