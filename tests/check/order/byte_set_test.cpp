#include "checks/order/byte_set.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace clarion::checks::order {

namespace {

struct Sample {
    ByteSet set;
    std::bitset<512> bits;
};

/// Series of runs with few different strides, which may touch or overlap.
Sample random_sample(std::mt19937& random) {
    Sample sample;
    std::size_t begin = random() % 16;
    for (auto series = random() % 4; series > 0; --series, begin += random() % 8) {
        const std::size_t stride = 2 + 3 * (random() % 3);
        const std::size_t length = random() % 4 == 0 ? 1 + random() % 9 : 1;
        for (auto runs = 1 + random() % 12; runs > 0; --runs) {
            begin += stride;
            sample.set.append({begin, begin + length});
            for (std::size_t byte = begin; byte < begin + length; ++byte) sample.bits.set(byte);
        }
    }
    return sample;
}

TEST(ByteSet, AgreesWithBits) {
    std::mt19937 random(1);
    for (int turn = 0; turn < 20'000; ++turn) {
        const Sample one = random_sample(random);
        const Sample other = random_sample(random);
        const auto common = one.bits & other.bits;
        ASSERT_EQ(one.set.includes(other.set), common == other.bits) << turn;
        const std::optional<Extent> found = one.set.first_common(other.set);
        ASSERT_EQ(found.has_value(), common.any()) << turn;
        for (std::size_t byte = 0; found && byte <= found->end; ++byte)
            ASSERT_EQ(common[byte], byte >= found->begin && byte < found->end) << turn;
    }
}

}  // namespace

}  // namespace clarion::checks::order
