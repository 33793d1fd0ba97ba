#include "checks/bounds/proof/slice.hpp"

namespace clarion::checks::bounds {

namespace {

void append_node(std::vector<std::int64_t>& words, const Node& node) {
    words.insert(words.end(), {static_cast<std::int64_t>(node.op), node.type.bits, node.type.is_signed,
                               node.type.is_pointer, node.a, node.b, std::ssize(node.operands)});
    for (const Node& operand : node.operands) append_node(words, operand);
}

std::int64_t take_word(std::span<const std::int64_t>& words) {
    const std::int64_t word = words.front();
    words = words.subspan(1);
    return word;
}

Node take_node(std::span<const std::int64_t>& words) {
    Node node{static_cast<Op>(take_word(words)),
              {static_cast<std::uint8_t>(take_word(words)), take_word(words) != 0, take_word(words) != 0},
              {},
              take_word(words),
              take_word(words)};
    node.operands.resize(take_word(words));
    for (Node& operand : node.operands) operand = take_node(words);
    return node;
}

}  // namespace

std::vector<std::int64_t> encode(const Slice& slice) {
    std::vector<std::int64_t> words{slice.guards, std::ssize(slice.variables)};
    for (const auto& [size, alignment, is_private, is_exposed] : slice.variables)
        words.insert(words.end(), {size, alignment, is_private, is_exposed});
    for (const Node& function : slice.functions) append_node(words, function);
    return words;
}

Slice decode(std::span<const std::int64_t> words) {
    Slice slice{.guards = take_word(words)};
    slice.variables.resize(take_word(words));
    for (Variable& variable : slice.variables)
        variable = {take_word(words), take_word(words), take_word(words) != 0, take_word(words) != 0};
    while (!words.empty()) slice.functions.push_back(take_node(words));
    return slice;
}

}  // namespace clarion::checks::bounds
