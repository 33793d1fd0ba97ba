#include "ops/idw/search/device_tree.hpp"

#include "ops/idw/records.hpp"

namespace clarion::detail::shepard {
namespace {

void put_point(const Point& point, std::size_t axes, double scale, double* numbers) {
    for (std::size_t axis = 0; axis < axes; ++axis) numbers[axis] = point[axis] * scale;
}

void upload_boxes(const Context& context, const DeviceMeasure& scaled, const BalancedTree& tree,
                  DeviceTree& sent) {
    const std::size_t axes = scaled.axes;
    const auto put_box = [&](const Box& box, double* numbers) {
        put_point(box.low, axes, scaled.scale, numbers);
        put_point(box.high, axes, scaled.scale, numbers + axes);
    };
    const auto put_aligned = [&](std::size_t node, double* numbers) { put_box(tree.box(node), numbers); };
    sent.depth = static_cast<cl_uint>(tree.depth());
    sent.boxes = upload_records<double>(context, 2 * tree.leaf_count(), 2 * axes, put_aligned);

    std::vector<cl_uint> numbers_by_node(2 * tree.leaf_count());
    const OrientedBox unused{};
    std::vector<const OrientedBox*> oriented{&unused};
    for (std::size_t node = 2; node < numbers_by_node.size(); ++node) {
        if (tree.oriented_box(node) == nullptr) continue;
        numbers_by_node[node] = static_cast<cl_uint>(oriented.size());
        oriented.push_back(tree.oriented_box(node));
    }
    const auto put_oriented = [&](std::size_t number, double* numbers) {
        put_box(oriented[number]->box, numbers);
        for (std::size_t axis = 0; axis < axes; ++axis)
            put_point(oriented[number]->axes[axis], axes, 1, numbers + (2 + axis) * axes);
    };
    sent.oriented_box_numbers = context.upload(numbers_by_node);
    sent.oriented_boxes = upload_records<double>(context, oriented.size(), (2 + axes) * axes, put_oriented);
}

void upload_places(const Context& context, const Job& job, const Measure& measure,
                   const DeviceMeasure& scaled, std::span<const Entry> entries, DeviceTree& sent) {
    const auto upload_points = [&](const auto& point_of) {
        return upload_records<double>(
            context, entries.size(), scaled.axes, [&](std::size_t entry, double* numbers) {
                put_point(point_of(entries[entry]), scaled.axes, scaled.scale, numbers);
            });
    };
    sent.sites = sent.positions = upload_points([](const Entry& entry) { return entry.position; });
    if (measure.on_sphere())
        sent.sites = upload_points([&](const Entry& entry) { return measure.site(job.place(entry.index)); });
    // Only the order of the rows matters, and the job's are rising.
    sent.rows = upload_records<cl_uint>(context, entries.size(), 1, [&](std::size_t entry, cl_uint* row) {
        *row = static_cast<cl_uint>(entries[entry].index);
    });
}

void upload_values(const Context& context, const Job& job, const BalancedTree& tree, DeviceTree& sent) {
    const std::span<const Entry> entries = tree.entries();
    const CoincidentSamples& coincident = tree.coincident();
    const auto upload_columns = [&](const auto& value_of) {
        const std::size_t columns = job.columns.size();
        return upload_records<double>(context, entries.size(), columns,
                                      [&](std::size_t entry, double* numbers) {
                                          for (std::size_t column = 0; column < columns; ++column)
                                              numbers[column] = value_of(entries[entry].index, column);
                                      });
    };
    // The entries are in no order, so looking up a row would be a second miss of the cache for each.
    const bool has_all_rows = job.rows.size() * job.samples.columns == job.samples.values.size();
    const auto own_value = [&](std::size_t index, std::size_t column) {
        return has_all_rows ? job.samples.values[index * job.samples.columns + job.columns[column]]
                            : job.value(index, column);
    };
    const auto site_mean = [&](std::size_t index, std::size_t column) {
        return coincident.mean(index, column);
    };
    sent.hit_means = sent.values = coincident.empty() ? upload_columns(own_value) : upload_columns(site_mean);
    if (!coincident.empty() && !tree.merges_coincident()) sent.values = upload_columns(own_value);
    sent.multiplicities = upload_records<double>(
        context, tree.merges_coincident() ? entries.size() : 0, 1, [&](std::size_t entry, double* count) {
            *count = static_cast<double>(coincident.count(entries[entry].index));
        });
}

}  // namespace

DeviceTree upload_tree(const Context& context, const Job& job, const Measure& measure,
                       const DeviceMeasure& scaled, const BalancedTree& tree) {
    DeviceTree sent;
    upload_boxes(context, scaled, tree, sent);
    upload_places(context, job, measure, scaled, tree.entries(), sent);
    upload_values(context, job, tree, sent);
    return sent;
}

}  // namespace clarion::detail::shepard
