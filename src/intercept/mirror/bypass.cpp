#include "intercept/mirror/bypass.hpp"

#include <set>

#include "intercept/mirror/registry.hpp"

namespace clarion::intercept {

namespace {

std::atomic<unsigned> unseen_types = 0;
std::atomic<bool> unseen_writes = false;
std::atomic<bool> unseen_launches_expected = false;

/// Guarded, and never destroyed.
std::set<const void*>& unseen_handles() {
    static auto* const handles = new std::set<const void*>;
    return *handles;
}

unsigned bit_of(ObjectType type) {
    return 1U << static_cast<unsigned>(type);
}

}  // namespace

void allow_unseen(ObjectType type) {
    unseen_types |= bit_of(type);
}

bool may_be_created_unseen(ObjectType type) {
    return (unseen_types & bit_of(type)) != 0;
}

void allow_unseen(const void* handle) {
    const auto lock = lock_objects();
    unseen_handles().insert(handle);
}

bool may_be_created_unseen(ObjectType type, const void* handle) {
    const auto lock = lock_objects();
    return may_be_created_unseen(type) || unseen_handles().contains(handle);
}

void allow_unseen_writes() {
    unseen_writes = true;
}

bool may_buffers_be_written_unseen() {
    return unseen_writes;
}

void expect_unseen_launches() {
    unseen_launches_expected = true;
}

bool are_unseen_launches_expected() {
    return unseen_launches_expected;
}

}  // namespace clarion::intercept
