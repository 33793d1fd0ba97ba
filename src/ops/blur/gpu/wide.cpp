// Launches blur_wide.cl.

#include <algorithm>
#include <limits>

#include "kernels/blur_divide.hpp"
#include "kernels/blur_runs.hpp"
#include "kernels/blur_wide.hpp"
#include "ops/blur/self_test.hpp"

namespace clarion::detail {

namespace {

constexpr int wide_run = 16;
constexpr int wide_block = wide_run * wide_run;

/// RUNS and PIXELS in the kernels.
struct WideGroup {
    int runs;
    int pixels;
};

/// Largest first. The last is of 64 work-items at most.
constexpr std::array wide_groups{WideGroup{2, 64}, WideGroup{2, 32}, WideGroup{2, 16}, WideGroup{1, 16}};

/// The sizes of a sum in the kernels, and of what lies between the passes.
struct WideWords {
    int sum_bytes;
    int column_bytes;
    int per_term;  // Two where samples may be missing.

    explicit WideWords(const BlurJob& job) : per_term(job.has_gaps() ? 2 : 1) {
        const auto bytes_for = [&](std::uint64_t most) {
            return job.has_floats()                                   ? job.sample_bytes()
                   : most > std::numeric_limits<std::uint32_t>::max() ? 8
                                                                      : 4;
        };
        sum_bytes = bytes_for(job.largest_sum());
        column_bytes = bytes_for(job.largest_term() * job.y.length);
    }

    /// Those that take any window.
    static WideWords widest(const BlurJob& job) {
        WideWords words(job);
        if (job.has_floats()) return words;
        words.sum_bytes = 8;
        words.column_bytes = job.largest_term() == 0xff ? 4 : 8;
        return words;
    }
};

/// `Layout` in the kernels.
struct WideLayout {
    int lanes;
    int blocks;
    int repeat_blocks;
    int groups_down;
    int area_bits;
};

/// The two launches that sum `windows` windows down each of `lanes` lines.
class WidePass {
public:
    WidePass(const BlurJob& job, const BlurAxis& axis, int windows, int lanes, int group_lanes, int runs)
        : group_lanes_(group_lanes), runs_(runs) {
        const int tiles = divide_up(windows, wide_run * runs_);
        // A shorter window has no whole chunk in its core.
        const int terms = axis.radius < wide_run ? 0 : tiles * wide_run * runs_ + 2 * axis.radius;
        tiled_ = {lanes, divide_up(terms, wide_block),
                  axis.has_repeats() ? divide_up(axis.size, wide_block) : 0, tiles, job.area_bits()};
    }

    [[nodiscard]] std::size_t table_size() const {
        return std::size_t{1} * tiled_.lanes *
               std::max(tiled_.blocks * (wide_run + 1) + tiled_.repeat_blocks, 1);
    }

    template <class... Arguments>
    Event total(const Kernel& kernel, const Arguments&... arguments) const {
        WideLayout layout = tiled_;
        layout.groups_down = layout.blocks + layout.repeat_blocks;
        return kernel(Range{items(layout, group_lanes_ * runs_)}, layout, arguments...);
    }

    template <class... Arguments>
    Event sum(const Kernel& kernel, const Arguments&... arguments) const {
        return kernel(Range{items(tiled_, group_lanes_), runs_}, tiled_, arguments...);
    }

private:
    static std::size_t items(const WideLayout& layout, int group_width) {
        return std::size_t{1} * round_up(layout.lanes, group_width) * layout.groups_down;
    }

    int group_lanes_;
    int runs_;
    WideLayout tiled_{};
};

/// As many rows at a time as the scratch memory holds, in whole blocks where it holds one.
int rows_per_pass(const Device& device, std::size_t row_bytes) {
    const std::size_t room = std::min<std::size_t>(device.max_allocation / 4, 1U << 30U);
    const int rows = static_cast<int>(std::clamp<std::size_t>(room / row_bytes, 1, 1U << 20U));
    return rows < wide_block ? rows : rows / wide_block * wide_block;
}

bool suits(const WideGroup& group, const Device& device, const BlurJob& job, const WideWords& words) {
    const std::size_t size = std::size_t{1} * group.runs * group.pixels * job.channels;
    const std::size_t tile_bytes = (wide_run + 1) * size * words.sum_bytes * words.per_term;
    constexpr std::size_t other_local_bytes = 1024;
    const std::size_t most = job.channels == 3 ? 192 : 128;  // Whole warps, and four or more.
    return size <= std::min(most, device.max_group_size) &&
           tile_bytes + other_local_bytes <= device.local_memory;
}

Recipe wide_recipe(const BlurCall& call, const WideGroup& group, const WideWords& words) {
    const auto type_of_size = [&](int bytes) {
        return call.job.has_floats() ? call.job.type
                                     : DType::integer(bytes, call.job.type.is_signed_integer());
    };
    return call.recipe(std::array{kernels::blur_runs, kernels::blur_divide, kernels::blur_wide},
                       {{"RUN", wide_run},
                        {"RUNS", group.runs},
                        {"PIXELS", group.pixels},
                        {"COLUMN", type_of_size(words.column_bytes)},
                        {"SUM", type_of_size(words.sum_bytes)},
                        {"DIVIDEND", DType::integer(words.sum_bytes, false)}});
}

Event run_passes(const BlurCall& call, const Program& program, const WideGroup& group,
                 const WideWords& words) {
    const BlurJob& job = call.job;
    const std::size_t row_bytes = std::size_t{1} * words.column_bytes * words.per_term * job.row_length();
    // Beside a sum of floats is its weight, or the same scaled down.
    const std::size_t total_bytes = words.sum_bytes * (job.has_floats() ? 2 : words.per_term);
    const int height = rows_per_pass(call.context.device(), row_bytes);
    Event all;
    for (int done = 0; done < job.rows; done += height) {
        const int rows = std::min(height, job.rows - done);
        const int skipped = job.has_floats() ? (job.origin + done) % wide_block : 0;
        const int top = job.top + done;
        const WidePass down(job, job.y, skipped + rows, job.row_length(), group.pixels * job.channels,
                            group.runs);
        const WidePass along(job, job.x, job.x.size, rows * job.channels, group.pixels * job.channels,
                             group.runs);
        const auto totals =
            call.scratch("totals", total_bytes * std::max(down.table_size(), along.table_size()));
        const auto columns = call.scratch("sums", rows * row_bytes);

        const auto with_input = [&](const auto& launch) {
            all = all.through(launch(call.input.samples, call.input.first, call.input.stride, call.mask(),
                                     call.nodata(), call.substitute()));
        };
        with_input([&](const auto&... input) {
            return down.total(program.kernel("blur_total_columns"), input..., job.y, top - skipped, totals);
        });
        with_input([&](const auto&... input) {
            return down.sum(program.kernel("blur_sum_columns"), input..., job.y, top - skipped, totals,
                            columns, skipped, skipped + rows);
        });
        all = all.through(along.total(program.kernel("blur_total_rows"), columns, job.x, totals));
        with_input([&](const auto&... input) {
            return along.sum(program.kernel("blur_sum_rows"), input..., columns, job.x, totals,
                             call.output.samples, call.output.first + done * call.output.stride,
                             call.output.stride, job.y, top, job.rounding == Rounding::nearest ? 1 : 0);
        });
    }
    return all;
}

Event test_and_run_passes(const BlurCall& call, const Program& program, const WideGroup& group,
                          const WideWords& words) {
    self_test_once(call.context, program, blur_operation, [&] {
        try_tiny_blurs(call, assorted_tiny_blurs(call.job), [&](const BlurCall& tiny) {
            const WideWords own(tiny.job);
            if (own.sum_bytes > words.sum_bytes || own.column_bytes > words.column_bytes) return false;
            run_passes(tiny, program, group, words);
            return true;
        });
    });
    return run_passes(call, program, group, words);
}

/// The groups that the device may allow, largest first.
std::span<const WideGroup> groups_for(const BlurCall& call, const WideWords& words) {
    std::span<const WideGroup> groups = wide_groups;
    while (groups.size() > 1 && !suits(groups.front(), call.context.device(), call.job, words))
        groups = groups.subspan(1);
    return groups;
}

bool takes_group(const Program& program, const WideGroup& group, const BlurJob& job) {
    return group_limit_of(program,
                          {"blur_total_columns", "blur_sum_columns", "blur_total_rows", "blur_sum_rows"}) >=
           std::size_t{1} * group.runs * group.pixels * job.channels;
}

}  // namespace

Recipe general_wide_recipe(const BlurCall& call) {
    const auto words = WideWords::widest(call.job);
    return wide_recipe(call, groups_for(call, words).front(), words);
}

Event launch_general_wide_blur(const BlurCall& call) {
    const auto words = WideWords::widest(call.job);
    for (auto groups = groups_for(call, words);; groups = groups.subspan(1)) {
        const Program program = wide_recipe(call, groups.front(), words).build(call.context);
        if (groups.size() == 1 || takes_group(program, groups.front(), call.job))
            return test_and_run_passes(call, program, groups.front(), words);
    }
}

Event launch_wide_blur(const BlurCall& call) {
    const WideWords words(call.job);
    const WideGroup& group = groups_for(call, words).front();
    const auto program = call.specialised(wide_recipe(call, group, words), call.job.samples());
    return program && takes_group(*program, group, call.job)
               ? test_and_run_passes(call, *program, group, words)
               : launch_general_wide_blur(call);
}

}  // namespace clarion::detail
