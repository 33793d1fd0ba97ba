#pragma once

// The host's memory that OpenCL goes on using after a call has returned, and what happens when it is freed.

#include "checks/common/timeline.hpp"
#include "intercept/host_spans.hpp"

namespace clarion::checks::host_memory {

/// A command that uses a loan until the program has seen it end.
struct Borrower {
    common::timeline::Stamp stamp;
    std::string_view function;
    channel::CallStack stack;

    /// The command that is being queued.
    static Borrower of(intercept::Call& call);
};

/// The memory of a non-blocking transfer, or under a CL_MEM_USE_HOST_PTR object. Guarded by LoanLock.
struct Loan {
    enum class State { lent, held_back, lost };

    intercept::HostSpan span;
    std::uint64_t storage = 0;  ///< When the object that the commands work on was created; 0 for SVM.
    std::weak_ptr<const intercept::Memory> owner;  ///< The object that uses it for as long as it lives.
    std::vector<Borrower> borrowers;

    State state = State::lent;
    std::optional<channel::CallStack> freed;  ///< Until that has been reported.

    /// Null if the program has seen them all end.
    [[nodiscard]] const Borrower* pending_borrower() const;
    [[nodiscard]] bool has_living_owner() const;
    void add(Borrower borrower);
};

/// While a thread holds it, its own frees go unwatched, so it cannot wait for itself.
class LoanLock {
public:
    LoanLock();
    LoanLock(const LoanLock&) = delete;
    LoanLock& operator=(const LoanLock&) = delete;
    ~LoanLock();
};

/// Starts to follow the program's frees.
void watch_frees();

/// False for memory that the driver owns, and so frees when it knows best.
bool lend(const std::shared_ptr<Loan>& loan);

/// The loans in use that share bytes with the span. The caller holds the lock.
std::vector<Loan*> loans_overlapping(const intercept::HostSpan& span);

/// Follows the pointers that the driver gives for maps.
void note_driver_memory(const intercept::Call& call, const intercept::Command& command);

/// For when the program is told that the object created at that time, or the block at that address, is done
/// with.
void end_loans_of_storage(std::uint64_t storage);
void end_loans_at(std::uintptr_t address);

/// Frees what was held back and is no longer used.
void free_held_blocks();

}  // namespace clarion::checks::host_memory
