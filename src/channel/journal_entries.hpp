#pragma once

// How a process adds entries to the journal. For this folder's own use.

#include <functional>

#include "base/checksum.hpp"
#include "channel/journal.hpp"
#include "channel/journal_layout.hpp"

namespace clarion::channel::journal {

/// Null outside a run.
Header* mapped();

class SiteHash {
public:
    SiteHash& add(std::uint64_t number) {
        value_ = base::mix(value_, number);
        return *this;
    }
    SiteHash& add(std::string_view text) { return add(std::hash<std::string_view>{}(text)); }

    /// The same in every process.
    SiteHash& add(const CallStack& stack);

    [[nodiscard]] std::uint64_t value() const { return value_; }

private:
    std::uint64_t value_ = 1;
};

std::uint64_t site_of(const Finding& finding, const std::vector<HostPlace>& places, std::string_view variant);

Stored stored_form(const Finding& finding, const std::vector<HostPlace>& places, std::string_view variant);

std::string encoded(Stored stored);

/// Adds to the site's count, and calls `describe` if the site is new. Null where there is no room.
Entry* count_site(Header& header, EntryType type, std::uint64_t site, std::uint64_t count,
                  const std::function<Stored()>& describe);

}  // namespace clarion::channel::journal
