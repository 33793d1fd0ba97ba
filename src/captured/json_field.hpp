#pragma once

#include <fmt/core.h>

#include <clarion/error.hpp>
#include <nlohmann/json.hpp>

#include "base/inert_text.hpp"

namespace clarion::captured {

/// A value of the manifest that knows its place, as "launches[2].global". A wrong type throws an Error.
class Field {
public:
    Field(const nlohmann::json& json, std::string place) : json_(&json), place_(std::move(place)) {}

    void require(bool holds, std::string_view what) const {
        if (!holds) throw Error(fmt::format("in manifest.json, {} must {}", base::inert(place_), what));
    }

    /// It is absent if the object has no such key. An absent field reads as empty or false.
    Field operator[](const std::string& key) const {
        static const nlohmann::json absent;
        require(json_->is_object(), "be an object");
        const auto found = json_->find(key);
        return {found == json_->end() ? absent : *found,
                fmt::format("{}{}{:.80}", place_, place_.empty() ? "" : ".", key)};
    }

    [[nodiscard]] bool is_absent() const { return json_->is_null(); }

    [[nodiscard]] std::uint64_t number(std::uint64_t least, std::uint64_t most) const {
        const auto* value = json_->get_ptr<const nlohmann::json::number_unsigned_t*>();
        if (value != nullptr && *value >= least && *value <= most) return *value;
        require(false, fmt::format("be a whole number from {} to {}", least, most));
        return 0;
    }

    [[nodiscard]] std::uint64_t number_or_zero(std::uint64_t most) const {
        return is_absent() ? 0 : number(0, most);
    }

    [[nodiscard]] std::size_t index(std::size_t count) const {
        require(count > 0, "be an index, but its list is empty");
        return number(0, count - 1);
    }

    [[nodiscard]] bool flag() const {
        require(is_absent() || json_->is_boolean(), "be true or false");
        return *json_ == true;
    }

    [[nodiscard]] std::string text() const {
        require(is_absent() || json_->is_string(), "be a string");
        return is_absent() ? "" : json_->get<std::string>();
    }

    /// The value of the table's row with this name.
    template <class Table>
    [[nodiscard]] auto choice(const Table& table) const {
        const auto row = std::ranges::find(table, text(), [](const auto& one) { return one.name; });
        if (row == table.end()) require(false, fmt::format("be a known name, such as {}", table[0].name));
        return row->value;
    }

    /// What `read` makes of each item.
    template <class Read>
    [[nodiscard]] auto list(const Read& read) const {
        require(is_absent() || json_->is_array(), "be a list");
        std::vector<std::invoke_result_t<Read, Field>> items;
        for (const nlohmann::json& item : *json_)
            items.push_back(std::invoke(read, Field(item, fmt::format("{}[{}]", place_, items.size()))));
        return items;
    }

    /// What `read` makes of each key and its value.
    template <class Read>
    [[nodiscard]] auto table(const Read& read) const {
        require(is_absent() || json_->is_object(), "be an object");
        std::map<std::string, std::invoke_result_t<Read, std::string, Field>> entries;
        for (const auto& entry : json_->items())
            entries[entry.key()] = read(entry.key(), (*this)[entry.key()]);
        return entries;
    }

private:
    const nlohmann::json* json_;
    std::string place_;
};

}  // namespace clarion::captured
