#pragma once

// From the bytes that a checked process left, to values.

#include <cstring>
#include <exception>
#include <string_view>

#include "channel/journal_layout.hpp"
#include "report/report.hpp"

namespace clarion::report {

/// A program with a wild pointer can write anywhere in these files, so nothing in them is trusted.
class Damaged : public std::exception {};

struct Decoder {
    std::string_view take(std::uint64_t size) {
        if (size > rest.size()) throw Damaged();
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(size);
        return taken;
    }
    template <class Value = std::uint64_t>
    Value next() {
        Value value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }
    template <class Number>
    void number(Number& value) {
        value = static_cast<Number>(next());
    }
    template <class Items>
    void length(Items& items) {
        const std::uint64_t count = next();
        if (count > rest.size()) throw Damaged();
        items.resize(count);
    }
    void text(std::string& value) { value = take(next()); }

    std::string_view rest;
};

inline Site decode_site(Decoder& decoder) {
    channel::journal::Stored stored;
    code_fields(decoder, stored);
    Site site{stored.finding, stored.variant};
    for (const channel::journal::StoredPlace& place : stored.places) {
        std::vector<Frame>& stack = site.places.emplace_back(Place{place.role}).stack;
        for (const auto& frame : place.frames) {
            // The byte before a return address is part of the call.
            stack.push_back({frame.module, frame.offset != 0 ? frame.offset - 1 : 0, frame.function,
                             frame.file, frame.line});
        }
    }
    return site;
}

}  // namespace clarion::report
