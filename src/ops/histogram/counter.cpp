#include "ops/histogram/counter.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/histogram_bins.hpp"
#include "kernels/histogram_cpu.hpp"
#include "kernels/histogram_extremes.hpp"
#include "kernels/histogram_gpu.hpp"
#include "kernels/vectors.hpp"
#include "ops/common/embedded_program.hpp"
#include "ops/common/rounding.hpp"
#include "ops/common/vendor.hpp"
#include "ops/histogram/keys.hpp"

namespace clarion::detail {

namespace {

/// The kernels index and count in 32 bits.
constexpr std::size_t launch_length = std::size_t{1} << 30U;

/// A CPU's work-item, or a GPU's group, takes at least so many elements.
constexpr std::size_t least_share = 16384;

constexpr std::size_t cpu_scratch_bytes = std::size_t{256} << 20U;

/// Words of local memory.
std::size_t gpu_counters(const Device& device) {
    return std::min<std::size_t>(device.local_memory * 3 / 4, 36 << 10) / sizeof(cl_uint);
}

DType bits_type(DType dtype) {
    return DType::integer(dtype.size, false);
}

DType key_type(DType dtype) {
    return dtype.size == 8 ? dtype_of<cl_ulong> : dtype_of<cl_uint>;
}

bool can_guess(const Device& device, DType dtype) {
    return dtype.scalar != Scalar::float64 || device.fp64;
}

Argument unsigned_argument(DType type, std::uint64_t number) {
    return Argument::value(type, narrowed({&number, 1}, type.size).data());
}

SizedKernel build_counter(const Context& context, DType dtype, bool is_cpu, bool is_cache) {
    const auto build = [&](std::size_t group_size) {
        const std::array sources{kernels::vectors, kernels::histogram_bins,
                                 is_cpu ? kernels::histogram_cpu : kernels::histogram_gpu,
                                 kernels::histogram_extremes};
        const auto defines = std::to_array<Define>({{"BITS", bits_type(dtype)},
                                                    {"KEY", key_type(dtype)},
                                                    {"ELEMENT_SIZE", static_cast<std::int64_t>(dtype.size)},
                                                    {"IS_FLOATING", dtype.is_floating()},
                                                    {"IS_SIGNED", dtype.is_signed_integer()},
                                                    {"CAN_GUESS", can_guess(context.device(), dtype)},
                                                    {"LANES", is_cpu ? 8 : 4},
                                                    {"GROUP_SIZE", static_cast<std::int64_t>(group_size)},
                                                    {"IS_CACHE", is_cache}});
        return embedded_program(context, sources, defines);
    };
    return build_within_group_limit(context.device(), "count_bins", is_cpu ? 1 : 256, build);
}

}  // namespace

std::vector<std::byte> narrowed(std::span<const std::uint64_t> numbers, std::size_t size) {
    std::vector<std::byte> bytes(numbers.size() * size);
    const std::size_t skipped = std::endian::native == std::endian::little ? 0 : sizeof(std::uint64_t) - size;
    for (std::size_t i = 0; i < numbers.size(); ++i)
        std::memcpy(&bytes[i * size], std::as_bytes(numbers.subspan(i)).data() + skipped, size);
    return bytes;
}

DeviceBinning::DeviceBinning(const Context& context, DType dtype, std::span<const PlainNumber> edges)
    : binning(make_binning(dtype, edges, can_guess(context.device(), dtype))),
      thresholds(context.upload(narrowed(binning.thresholds, key_type(dtype).size)), key_type(dtype),
                 {binning.thresholds.size()}) {}

Counter::Counter(Context context, DType dtype, KernelShape shape, std::size_t bins)
    : context_(std::move(context)),
      dtype_(dtype),
      is_cpu_(takes_cpu_shape(shape, context_.device())),
      is_cache_(!is_cpu_ && bins >= gpu_counters(context_.device())),
      count_(build_counter(context_, dtype, is_cpu_, is_cache_)) {}

std::size_t Counter::most_groups() const {
    return (is_cpu_ ? 4 : 8) * std::max<std::size_t>(1, context_.device().compute_units);
}

Counter::Tally Counter::cpu_tally(std::size_t count, std::size_t bins) const {
    // In whole cache lines, so that no two cores share one.
    const std::size_t size = round_up(bins + 1, 32);
    // Each work-item clears and empties its counters, which must not take longer than its counting.
    const std::size_t room = std::min<std::uint64_t>(cpu_scratch_bytes, context_.device().max_allocation);
    const std::size_t worthwhile =
        std::min(count / std::max(least_share, 8 * size), room / sizeof(cl_uint) / size);
    const std::size_t items = std::clamp<std::size_t>(worthwhile, 1, most_groups());
    return {items, context_.scratch<cl_uint>("clarion histogram counters", items * size), size};
}

Counter::Tally Counter::gpu_tally(std::size_t count, std::size_t bins) const {
    const std::size_t groups = std::min(divide_up(count, least_share), most_groups());
    const std::size_t room = gpu_counters(context_.device());
    if (is_cache_) {
        const std::size_t size = std::bit_floor(room / 2);
        return {groups, Local<cl_uint>{2 * size}, size};
    }
    const std::size_t copies = std::min<std::size_t>(std::bit_floor(room / (bins + 1)), 8);
    const std::size_t size = (bins + 1) * copies;
    return {groups, Local<cl_uint>{size}, size};
}

void Counter::add_counts(const DeviceArray& input, const DeviceBinning& bins,
                         const Buffer<std::int64_t>& counts) const {
    const Binning& binning = bins.binning;
    const std::size_t reached = binning.thresholds.size();
    if (reached == 0) return;
    const DType bits = bits_type(dtype_);
    const DType key = key_type(dtype_);
    for (std::size_t first = 0; first < input.size(); first += launch_length) {
        const std::size_t count = std::min(launch_length, input.size() - first);
        const Tally tally = is_cpu_ ? cpu_tally(count, reached) : gpu_tally(count, reached);
        count_.kernel.submit(Range{tally.groups * count_.group_size}.in_groups_of(count_.group_size),
                             Argument(input.bytes(), bits), cl_ulong{first}, static_cast<cl_uint>(count),
                             bins.thresholds, unsigned_argument(key, binning.lowest),
                             unsigned_argument(key, binning.span),
                             unsigned_argument(bits, KeyOrder(dtype_).bits(binning.lowest)), binning.scale,
                             binning.bias, static_cast<cl_uint>(reached - 1), binning.first_step,
                             counts.as<cl_uint>(), tally.room, static_cast<cl_uint>(tally.size));
    }
}

Buffer<cl_ulong> Counter::new_extremes() const {
    auto extremes = context_.scratch<cl_ulong>("clarion histogram extremes", 2 * most_groups());
    extremes.fill(0);
    return extremes;
}

void Counter::add_extremes(const DeviceArray& input, const Buffer<cl_ulong>& extremes) const {
    const Kernel kernel = count_.program.kernel("find_extremes");
    for (std::size_t first = 0; first < input.size(); first += launch_length) {
        const std::size_t count = std::min(launch_length, input.size() - first);
        const std::size_t groups = std::min(divide_up(count, least_share), most_groups());
        kernel.submit(Range{groups * count_.group_size}.in_groups_of(count_.group_size),
                      Argument(input.bytes(), bits_type(dtype_)), cl_ulong{first},
                      static_cast<cl_uint>(count), extremes);
    }
}

std::pair<std::uint64_t, std::uint64_t> Counter::read_extremes(const Buffer<cl_ulong>& extremes) {
    const std::vector<cl_ulong> found = extremes.download();
    std::array<cl_ulong, 2> most{};
    for (std::size_t i = 0; i < found.size(); ++i) most[i % 2] = std::max(most[i % 2], found[i]);
    return {~most[0], most[1]};
}

}  // namespace clarion::detail
