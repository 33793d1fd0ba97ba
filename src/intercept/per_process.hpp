#pragma once

#include <pthread.h>

namespace clarion::intercept {

/// The one T of this process. It is never destroyed, since calls come during exit too, and a forked child
/// starts afresh.
template <class T>
T& per_process() {
    static T* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new T; });
        return new T;
    }();
    return *current;
}

}  // namespace clarion::intercept
