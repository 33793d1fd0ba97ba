#pragma once

// Runs the scheduler against made-up devices on a simulated clock.

#include <random>

#include "runtime/group/selector.hpp"

namespace clarion::test {

struct ModelDevice {
    double seconds = 1;  ///< For the whole job, without overhead or latency.
    double latency = 0;
    double worst_slowdown = 250;
    double build_seconds = 0;
    double drag = 0;  ///< While it works, every other device takes so much longer: 0.5 for a half.
    bool fails = false;
};

class Simulation {
public:
    /// The first device is the one that looks best. Each part takes up to `noise` longer, at random.
    Simulation(std::vector<ModelDevice> models, detail::scheduling::Workload workload, double noise = 0,
               unsigned seed = 1);

    /// The seconds of one call. Fails the test unless each item is done just once.
    double call();
    double mean_of(std::size_t calls);

    /// What the best device takes alone, once it is set up.
    [[nodiscard]] double best_alone() const;

    std::vector<ModelDevice> devices;
    std::vector<std::size_t> items_done;  ///< By each device in the last call.
    std::size_t parts = 0;                ///< In the last call.

private:
    double dispatched_call(detail::scheduling::DeviceSet set);
    double seconds_for(std::size_t member, std::size_t count);

    detail::scheduling::Workload workload_;
    detail::scheduling::Selector selector_;
    double noise_;
    std::mt19937 random_;
};

}  // namespace clarion::test
