#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace clarion::rewrite {

/// Builds a statement expression, `({ ...; value; })`, which every Clang-based driver accepts. Types are
/// always spelt with __typeof__, so they are the driver's own, and need not have a name.
class Block {
public:
    /// Blocks nest, but an inner one can refer to an outer one's variables only if their prefixes differ.
    explicit Block(std::string prefix = "__clarion_") : prefix_(std::move(prefix)) {}

    std::string new_name() { return prefix_ + std::to_string(variables_++); }

    /// Gives the name of a new variable.
    std::string declare(const std::string& type, const std::string& value = {}) {
        std::string name = new_name();
        run(value.empty() ? fmt::format("{} {}", type, name) : fmt::format("{} {} = {}", type, name, value));
        return name;
    }

    void assign(const std::string& variable, const std::string& value) { run(variable + " = " + value); }

    void run(const std::string& statement) { statements_ += statement + "; "; }
    void run_all(const std::vector<std::string>& statements) {
        for (const std::string& statement : statements) run(statement);
    }

    /// The keyword keeps a cast before the block from taking it for a vector literal.
    [[nodiscard]] std::string giving(const std::string& value) const {
        return fmt::format(" __extension__({{ {}{}; }})", statements_, value);
    }

    /// The type of an expression's value: no qualifiers, no address space, and a pointer for an array.
    static std::string type_of(const std::string& expression) {
        return fmt::format("__typeof__(({{ {}; }}))", expression);
    }

    static std::string all_of(const std::vector<std::string>& conditions) {
        return conditions.empty() ? "1" : fmt::to_string(fmt::join(conditions, " && "));
    }

private:
    std::string prefix_;
    std::string statements_;
    int variables_ = 0;
};

}  // namespace clarion::rewrite
