#include "instrumented/report_reader.hpp"

#include <algorithm>

namespace clarion::instrumented {

namespace {

Record earliest_record(const ReportHead& head, const Tally& tally) {
    const auto order = [](const Record& record) {
        return std::tuple{record.launch, record.item[2], record.item[1], record.item[0]};
    };
    Record earliest = tally.first;
    for (const Record& spare :
         std::span(head.spares).first(std::min<std::size_t>(head.spares_taken, __CLARION_SPARE_RECORDS))) {
        if (spare.tally == earliest.tally && order(spare) < order(earliest)) earliest = spare;
    }
    return earliest;
}

std::map<std::size_t, Record> records_of(std::string_view macro, std::span<const FaultKind> kinds,
                                         const ReportHead& head, std::span<const Tally> tallies) {
    std::map<std::size_t, Record> records;
    for (std::size_t number = std::ranges::find(kinds, macro, &FaultKind::macro) - kinds.begin();
         number < tallies.size(); number += kinds.size()) {
        if (tallies[number].count_low != 0)
            records[number / kinds.size()] = earliest_record(head, tallies[number]);
    }
    return records;
}

void record_fault(Batch& batch, const ReportHead& head, std::span<const Tally> tallies, std::size_t number,
                  const Recorder& recorder) {
    const Tally& tally = tallies[number];
    const std::uint64_t count = std::uint64_t{tally.count_high} << 32U | tally.count_low;
    if (count == 0) return;
    // What no check guards, such as inline assembly, can write over the report.
    const Record record = earliest_record(head, tally);
    Launch& launch = batch.launches[record.launch < batch.launches.size() ? record.launch : 0];
    const std::vector<FaultKind>& kinds = batch.program->plugins().faults;
    Fault fault(record, number / kinds.size(), launch, head, tally);
    fault.records_of = [&](std::string_view macro) { return records_of(macro, kinds, head, tallies); };
    std::optional<channel::Finding> finding = kinds[number % kinds.size()].describe(fault);
    if (!finding) return;

    finding->kernel = launch.kernel;
    finding->launch = launch.number;
    finding->count = count;
    if (finding->cause.empty() && finding->other_line.number == 0) finding->cause = fault.opening;
    std::vector<channel::HostPlace> places{{"launched", launch.stack}};
    if (launch.enqueued) places = {{"recorded", launch.stack}, {"enqueued", *launch.enqueued}};
    const intercept::Object* object = fault.argument != nullptr ? fault.argument->object.get() : nullptr;
    if (object != nullptr && object->created.addresses[0] != nullptr) {
        const auto* memory = dynamic_cast<const intercept::Memory*>(object);
        const bool is_image = memory != nullptr && memory->is_image();
        places.push_back({is_image ? "image created" : "buffer created", object->created});
    }
    recorder(
        *finding, places,
        fmt::format("{} {}", fault.object != nullptr ? fault.object->name : "", finding->other_line.number));
}

void add_confirmed(const Launch& launch, std::span<Tally> tallies) {
    for (const Record& record : launch.confirmed) {
        if (record.tally < tallies.size() && tallies[record.tally].count_low++ == 0)
            tallies[record.tally].first = record;
    }
}

}  // namespace

void describe_faults(Batch& batch, const ReportHead& head, std::span<const Tally> tallies,
                     const Recorder& recorder) {
    for (std::size_t number = 0; number < tallies.size(); ++number)
        record_fault(batch, head, tallies, number, recorder);
}

/// A clean batch costs one read of four bytes.
void read_report(Batch& batch) {
    for (Launch& launch : batch.launches) {
        for (const auto& action : launch.when_ended) action(launch);
    }
    const Launch& first = batch.launches.front();
    const auto read = [&](std::size_t offset, std::size_t size, void* into) {
        first.context->read(first.device, batch.report.memory.get(), offset, size, into);
    };
    uint has_faults = 0;
    read(offsetof(ReportHead, has_faults), sizeof has_faults, &has_faults);
    if (has_faults == 0) return first.context->give_back(std::move(batch.report));

    const auto head = std::make_unique<ReportHead>();
    read(0, sizeof(ReportHead), head.get());
    const std::vector<OmissionKind>& omissions = batch.program->plugins().omissions;
    for (std::size_t bit = 0; bit < omissions.size(); ++bit) {
        if ((head->omissions >> bit & 1U) == 0) continue;
        // The report does not say which of the launches it was.
        for (Launch& launch : batch.launches) launch.omissions.push_back(omissions[bit].omission);
    }
    std::vector<Tally> tallies(batch.program->count_tallies(*first.recipe));
    if (!tallies.empty()) read(sizeof(ReportHead), std::span(tallies).size_bytes(), tallies.data());
    for (const Launch& launch : batch.launches) add_confirmed(launch, tallies);
    describe_faults(batch, *head, tallies, channel::journal::record);
}

}  // namespace clarion::instrumented
