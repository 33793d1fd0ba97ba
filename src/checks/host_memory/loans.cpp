#include "checks/host_memory/loans.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <algorithm>
#include <bit>
#include <map>

#include "base/text.hpp"
#include "checks/host_memory/blocks.hpp"
#include "intercept/mirror/registry.hpp"

namespace clarion::checks::host_memory {

using namespace intercept;

namespace {

struct DriverMemory {
    heap::Block block;
    std::weak_ptr<const Object> mapped;
};

struct Ledger {
    std::mutex mutex;
    std::multimap<std::uintptr_t, std::shared_ptr<Loan>> loans;  ///< By first byte. Some have ended.
    std::size_t next_sweep = 0;                                  ///< At so many loans.
    std::size_t longest = 0;                                     ///< Of all spans so far.
    std::vector<DriverMemory> driver_memory;
    std::vector<heap::Block> held;
    std::atomic<bool> holds_any = false;
};

thread_local bool has_loan_lock = false;

/// Never destroyed, since memory is freed during exit too. A forked child starts afresh: its copy of the
/// memory is not what the commands use.
Ledger& ledger() {
    static Ledger* current = [] {
        pthread_atfork(nullptr, nullptr, [] { current = new Ledger; });
        return new Ledger;
    }();
    return *current;
}

/// For blocks that no command uses: a program that leaks its buffers must not leak their memory too.
bool has_room_to_hold() {
    constexpr std::size_t most_blocks = 1024;
    constexpr std::size_t most_bytes = std::size_t{256} << 20;
    if (ledger().held.size() >= most_blocks) return false;
    std::size_t bytes = 0;
    for (const heap::Block& block : ledger().held) bytes += block.size;
    return bytes < most_bytes;
}

bool is_in_use(const Loan& loan) {
    return loan.state != Loan::State::lost && (loan.pending_borrower() != nullptr || loan.has_living_owner());
}

auto loans_in(const heap::Block& block) {
    auto& loans = ledger().loans;
    return std::ranges::subrange(loans.lower_bound(block.begin), loans.lower_bound(block.end()));
}

void report_early_free(const heap::Release& release, const Loan& loan, const Borrower& borrower,
                       const channel::CallStack& freed) {
    using By = heap::Release::By;
    const auto owner = loan.owner.lock();
    const char* verb = release.by == By::realloc  ? "reallocated"
                       : release.by == By::munmap ? "unmapped"
                                                  : "freed";
    const std::string use =
        loan.span.parameter == Param::host_ptr
            ? fmt::format("{} may still use it through CL_MEM_USE_HOST_PTR", borrower.function)
            : fmt::format("a non-blocking {} may still {} it", borrower.function,
                          loan.span.is_written ? "write" : "read");
    std::vector<channel::HostPlace> places{{verb, freed}, {"command queued", borrower.stack}};
    if (owner) places.push_back({std::string(owner->noun) + " created", owner->created});
    channel::journal::record({.kind = "host-memory",
                              .title = "host memory freed while in use",
                              .message = fmt::format("a {} of {} was {} while {}; wait for the command first",
                                                     release.by == By::munmap ? "mapping" : "heap block",
                                                     base::count_of(release.block.size, "byte"), verb, use)},
                             places);
}

bool judge_release(const heap::Release& release) {
    using By = heap::Release::By;
    std::vector<std::shared_ptr<Loan>> live;
    const LoanLock lock;
    for (const auto& [begin, loan] : loans_in(release.block)) {
        if (loan->state == Loan::State::lent && is_in_use(*loan)) live.push_back(loan);
    }
    if (live.empty()) return false;
    const channel::CallStack freed = without_allocator(channel::CallStack::here());
    bool is_reported = false;
    for (const auto& loan : live) {
        const Borrower* borrower = loan->pending_borrower();
        if (borrower != nullptr && !std::exchange(is_reported, true))
            report_early_free(release, *loan, *borrower, freed);
    }
    // Pages that are held back stay for good, since the program may map others in their place. So they are
    // held only for a command.
    const bool is_heap = release.by == By::free || release.by == By::realloc;
    const bool is_held =
        is_heap ? is_reported || has_room_to_hold() : release.by == By::munmap && is_reported;
    for (const auto& loan : live) {
        loan->state = is_held ? Loan::State::held_back : Loan::State::lost;
        if (!is_reported || !is_held) loan->freed = freed;
    }
    if (is_heap && is_held) {
        ledger().held.push_back(release.block);
        ledger().holds_any = true;
    }
    return is_held;
}

bool on_release(const heap::Release& release) noexcept {
    if (has_loan_lock) return false;
    try {
        return judge_release(release);
    } catch (const std::exception&) {
        channel::journal::count_missed_call();
        return false;
    }
}

}  // namespace

Borrower Borrower::of(Call& call) {
    return {common::timeline::current_command(), call.function.name, call.stack()};
}

const Borrower* Loan::pending_borrower() const {
    const auto pending =
        std::ranges::find_if_not(borrowers, common::timeline::has_host_seen_end, &Borrower::stamp);
    return pending != borrowers.end() ? &*pending : nullptr;
}

bool Loan::has_living_owner() const {
    const auto memory = owner.lock();
    return memory && memory->alive;
}

void Loan::add(Borrower borrower) {
    std::erase_if(borrowers, [&](const Borrower& earlier) {
        return (earlier.stamp.lane == borrower.stamp.lane && earlier.stamp.number < borrower.stamp.number) ||
               common::timeline::has_host_seen_end(earlier.stamp);
    });
    borrowers.push_back(std::move(borrower));
}

LoanLock::LoanLock() {
    ledger().mutex.lock();
    has_loan_lock = true;
}

LoanLock::~LoanLock() {
    has_loan_lock = false;
    ledger().mutex.unlock();
}

void watch_frees() {
    if (heap_library() != nullptr) heap_library()->watch(on_release);
}

bool lend(const std::shared_ptr<Loan>& loan) {
    const std::uintptr_t begin = loan->span.begin;
    if (const auto svm = find_svm(std::bit_cast<void*>(begin)); svm && svm->alive) return false;
    const LoanLock lock;
    Ledger& all = ledger();
    for (const auto& [block, mapped] : all.driver_memory) {
        if (begin - block.begin < block.size && !mapped.expired()) return false;
    }
    if (all.loans.size() >= all.next_sweep) {
        std::erase_if(all.loans, [](const auto& entry) { return !is_in_use(*entry.second); });
        all.next_sweep = 2 * all.loans.size() + 16;
    }
    all.loans.emplace(begin, loan);
    all.longest = std::max(all.longest, loan->span.size());
    if (heap_library() != nullptr) heap_library()->mark(begin);
    return true;
}

std::vector<Loan*> loans_overlapping(const HostSpan& span) {
    const std::size_t reach = std::min(ledger().longest, span.begin);
    std::vector<Loan*> found;
    for (const auto& [begin, loan] : loans_in({span.begin - reach, reach + span.size()})) {
        if (begin + loan->span.size() > span.begin && is_in_use(*loan)) found.push_back(loan.get());
    }
    return found;
}

void note_driver_memory(const Call& call, const Command& command) {
    if (command.type == CommandType::unmap && call.has(Param::mapped_ptr)) {
        const LoanLock lock;
        auto& mappings = ledger().driver_memory;
        const auto found = std::ranges::find(mappings, call.get(Param::mapped_ptr),
                                             [](const DriverMemory& each) { return each.block.begin; });
        if (found != mappings.end()) mappings.erase(found);
    } else if (command.type == CommandType::map && !command.uses.empty()) {
        Memory* memory = command.uses.front().memory();
        if (memory == nullptr || (memory->storage().flags & CL_MEM_USE_HOST_PTR) != 0) return;
        const LoanLock lock;
        std::erase_if(ledger().driver_memory, [](const DriverMemory& each) { return each.mapped.expired(); });
        ledger().driver_memory.push_back(
            {{call.result, memory->is_buffer() ? command.bytes : memory->size}, call.objects[1]});
    }
}

void end_loans_of_storage(std::uint64_t storage) {
    const LoanLock lock;
    std::erase_if(ledger().loans, [=](const auto& entry) { return entry.second->storage == storage; });
}

void end_loans_at(std::uintptr_t address) {
    const heap::Block block = heap_library() != nullptr ? heap_library()->find(address, 1) : heap::Block{};
    const LoanLock lock;
    const auto inside = loans_in(block);
    ledger().loans.erase(inside.begin(), inside.end());
}

void free_held_blocks() {
    if (!ledger().holds_any) return;
    const LoanLock lock;
    std::erase_if(ledger().held, [](const heap::Block& block) {
        if (std::ranges::any_of(loans_in(block), [](const auto& entry) { return is_in_use(*entry.second); }))
            return false;
        std::free(std::bit_cast<void*>(block.begin));
        return true;
    });
    ledger().holds_any = !ledger().held.empty();
}

}  // namespace clarion::checks::host_memory
