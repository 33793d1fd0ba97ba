#include <clarion/clarion.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

int main() try {
    const clarion::Context context;

    // Rainfall at four gauges, onto a raster of 10 m cells.
    const std::vector<double> gauges{500'100, 5'700'100, 500'900, 5'700'200,
                                     500'500, 5'700'700, 500'200, 5'700'600};
    const std::vector<double> rainfall{12.5, 3.0, 8.25, 20.0};
    const clarion::Samples rain{gauges, rainfall};
    const clarion::Grid grid{500'000, 5'700'000, 501'000, 5'700'800, 100, 80};
    const auto raster = clarion::idw(context, rain, grid);
    clarion::validate(raster, clarion::reference::idw(rain, {clarion::cell_centres(grid)}),
                      clarion::idw_tolerance(rain, 0, clarion::Precision::float32));

    // Cells with fewer than two gauges within 450 m stay empty.
    const auto local = clarion::idw(context, rain, grid, {.neighbors = 3, .radius = 450, .min_points = 2});
    std::cout << std::ranges::count_if(local, [](double value) { return std::isnan(value); })
              << " cells are empty\n";

    // From each cell's three nearest gauges, without holding the raster.
    double wettest = 0;
    clarion::idw_in_rows(
        context, rain, grid, {.neighbors = 3},
        [&](const clarion::GridRows& rows) { wettest = std::max(wettest, std::ranges::max(rows.values)); },
        [](double share_done) { std::cerr << 100 * share_done << "%\n"; });
    std::cout << "the wettest cell has " << wettest << " mm\n";

    // The raster as floats on the device, for a kernel to go on with.
    const auto on_device = context.allocate<float>(clarion::idw_result_size(grid));
    clarion::idw_into(context, {gauges, rainfall}, grid, on_device);

    // Temperature at three probes in a room, at two other places in it.
    const std::vector<double> probes{0, 0, 0, 4, 0, 1, 2, 3, 2.5};
    const std::vector<double> temperatures{18.5, 21, 23.5};
    const std::vector<double> places{1, 1, 1, 4, 0, 1};
    const clarion::Samples room{.coordinates = probes, .values = temperatures, .dimensions = 3};
    const clarion::IdwOptions options{.power = 2.5};
    const auto estimates = clarion::idw(context, room, clarion::Targets{places}, options);
    clarion::validate(estimates, clarion::reference::idw(room, {places}, options),
                      clarion::idw_tolerance(room, 0, options.precision));
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
