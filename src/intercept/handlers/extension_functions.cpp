// A function that the program fetches by name would go straight to the driver, so it gets a wrapper.
//
// A call of one that extensions.def lists goes through dispatch(), and any other is judged by its name.
//
// Most signatures are not known: vendors add functions, and provisional extensions change theirs. But OpenCL
// passes only integers and pointers, and Linux's calling conventions let a caller pass more of those than the
// function reads. So a wrapper takes and hands on more words than any function has.

#include <fmt/core.h>

#include <utility>

#include "base/self_test_hook.hpp"
#include "channel/journal.hpp"
#include "intercept/handlers/extension_calls.hpp"
#include "intercept/handlers/handlers.hpp"
#include "intercept/mirror/bypass.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/routes.hpp"
#include "intercept/self_tests.hpp"

namespace clarion::intercept {

namespace {

constexpr std::size_t most_wrappers = 256;
constexpr std::size_t most_words = Call::max_parameters;

struct Wrapped {
    std::string name;
    Word address = 0;
    std::optional<Function> known;
};

/// As the program meant them.
Call::Words arguments_of(const Function& function, std::span<const std::uintptr_t> registers) {
    Call::Words words{};
    for (std::size_t index = 0; index < function.parameters.size(); ++index)
        words[index] =
            function.parameters[index].is_32_bits ? static_cast<cl_uint>(registers[index]) : registers[index];
    return words;
}

/// An entry is set under lock_objects(), once, before its wrapper is handed out.
std::array<const Wrapped*, most_wrappers> wrapped_functions{};

template <std::size_t>
using Register = std::uintptr_t;

template <class Positions>
struct Wrappers;

template <std::size_t... position>
struct Wrappers<std::index_sequence<position...>> {
    using Pointer = std::uintptr_t (*)(Register<position>...);

    static Word call_driver(const Function& function, const Word* words) {
        return from_word<Pointer>(function.address)(words[position]...);
    }

    [[gnu::noinline]] static std::uintptr_t call(const Wrapped& function,
                                                 const std::array<std::uintptr_t, most_words>& words) {
        if (function.known) return dispatch(*function.known, arguments_of(*function.known, words));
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

Word wrapper_of(const char* name, Word address, std::optional<Function> known) {
    using All = Wrappers<std::make_index_sequence<most_words>>;
    static constexpr auto wrappers = All::table(std::make_index_sequence<most_wrappers>{});
    if (known) {
        known->address = address;
        known->call_driver = &All::call_driver;
    }
    const auto lock = lock_objects();
    for (std::size_t slot = 0; slot < most_wrappers; ++slot) {
        const Wrapped*& entry = wrapped_functions[slot];
        if (entry == nullptr) entry = new Wrapped{name, address, known};
        if (entry->name == name && entry->address == address && entry->known.has_value() == known.has_value())
            return to_word(wrappers[slot]);
    }
    throw std::length_error(fmt::format("it can follow only {} extension functions", most_wrappers));
}

}  // namespace

void get_extension_function(Call& call) {
    call.forward();
    const char* name = call.get<const char*>(Param::func_name);
    if (name != nullptr && std::string_view(name) == base::self_test_hook_name) {
        call.result = to_word<base::SelfTestHook>([](int change) { self_test_depth += change; });
        return;
    }
    if (name == nullptr || call.result == 0) return;
    std::optional<Function> known = describe_extension_function(
        name, call.has(Param::platform) ? call.get<cl_platform_id>(Param::platform) : nullptr);
    if (!known && !needs_wrapper(name)) return;
    if (!known && may_hide_launches(name)) unseen().launches = true;
    call.result = wrapper_of(name, call.result, std::move(known));
}

}  // namespace clarion::intercept
