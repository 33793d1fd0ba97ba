#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace clarion::channel {

/// A hash table whose values are never changed or freed. It takes no lock, so it works after fork() and
/// during exit. Threads that race may each add the same value.
template <class Value>
class Interned {
public:
    /// The value with that hash that `fits`, or else the one that `make` gives.
    template <class Fits, class Make>
    const Value& find_or_add(std::size_t hash, Fits fits, Make make) {
        std::atomic<const Node*>& chain = chains_[(std::uint64_t{hash} * 0x9e3779b97f4a7c15) >> (64 - bits)];
        for (const Node* node = chain; node != nullptr; node = node->next) {
            if (node->hash == hash && fits(node->value)) return node->value;
        }
        auto* node = new Node{hash, make(), chain};
        while (!chain.compare_exchange_weak(node->next, node)) continue;
        return node->value;
    }

private:
    static constexpr unsigned bits = 12;

    struct Node {
        std::size_t hash;
        Value value;
        const Node* next;
    };

    std::array<std::atomic<const Node*>, std::size_t{1} << bits> chains_{};
};

}  // namespace clarion::channel
