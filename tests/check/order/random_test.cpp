// Random programs of queues, events, barriers and waits, against the transitive closure of their order.

#include <algorithm>
#include <array>
#include <bitset>
#include <random>

#include "check/order/harness.hpp"

namespace clarion::test::order {

namespace {

constexpr std::size_t step_count = 32;
constexpr std::size_t slice = 4;  // Ints that a command touches: one of two shared slices, or its own.
constexpr int program_count = 150;

enum class Action { write, read, launch, marker, barrier, user_event, set, wait, finish };

struct Step {
    Action action = Action::write;
    std::size_t queue = 0;            ///< Queue 2 may be out of order.
    std::vector<std::size_t> events;  ///< The steps that made them.
    std::size_t place = 0;

    [[nodiscard]] bool is_command() const { return action <= Action::barrier; }
    [[nodiscard]] bool touches() const { return action <= Action::launch; }
};

/// Node 2i is the host's call of step i, and node 2i + 1 its command or event.
class RandomProgram {
public:
    RandomProgram(std::mt19937& random, bool is_out_of_order) : is_out_of_order_(is_out_of_order) {
        while (steps_.size() + unset_.size() + 1 < step_count) propose(random);
        while (!unset_.empty()) set(0);
        for (std::size_t via = 0; via < follows_.size(); ++via) {
            for (auto& node : follows_) {
                if (node[via]) node |= follows_[via];
            }
        }
    }

    /// Moves commands to slices of their own until at most that many pairs race, and says how many do.
    std::size_t keep_races(std::size_t most, std::mt19937& random) {
        for (;;) {
            std::vector<std::size_t> racing;
            for (std::size_t one = 0; one < steps_.size(); ++one) {
                for (std::size_t other = 0; other < one; ++other) {
                    if (race(one, other)) racing.push_back(random() % 2 == 0 ? one : other);
                }
            }
            if (racing.size() <= most) return racing.size();
            const std::size_t moved = racing[random() % racing.size()];
            steps_[moved].place = 2 + moved;
        }
    }

    void play() const {
        Stage stage;
        cl_mem buffer = stage.buffer();
        const std::array queues{stage.queue(), stage.queue(),
                                is_out_of_order_ ? stage.out_of_order_queue() : stage.queue()};
        Events made;
        for (const Step& step : steps_) {
            cl_command_queue queue = queues[step.queue];
            const std::size_t first = step.place * slice;
            Events list;
            for (const std::size_t maker : step.events) list.push_back(made[maker]);
            cl_event& event = made.emplace_back();
            switch (step.action) {
                case Action::write: event = stage.write(queue, buffer, first, slice, list); break;
                case Action::read: event = stage.read(queue, buffer, first, slice, list); break;
                case Action::launch:
                    event = stage.launch(queue, stage.kernel("spread", buffer, static_cast<int>(first), 1),
                                         slice, list);
                    break;
                case Action::marker: event = stage.marker(queue, list); break;
                case Action::barrier: event = stage.barrier(queue, list); break;
                case Action::user_event: event = stage.user_event(); break;
                case Action::set: require(clSetUserEventStatus(list[0], CL_COMPLETE)); break;
                case Action::wait: require(clWaitForEvents(1, list.data())); break;
                case Action::finish: require(clFinish(queue)); break;
            }
            require(clFlush(queue));
        }
    }

private:
    using Nodes = std::bitset<2 * step_count>;

    [[nodiscard]] bool race(std::size_t one, std::size_t other) const {
        const Step& a = steps_[one];
        const Step& b = steps_[other];
        return a.touches() && b.touches() && a.place == b.place &&
               (a.action != Action::read || b.action != Action::read) &&
               !follows_[2 * one + 1][2 * other + 1] && !follows_[2 * other + 1][2 * one + 1];
    }

    /// The commands and events that the step waits for directly.
    [[nodiscard]] Nodes awaited_by(const Step& step) const {
        Nodes awaited;
        for (const std::size_t maker : step.events) awaited.set(2 * maker + 1);
        if (!step.is_command() && step.action != Action::finish) return awaited;
        const bool awaits_all =
            step.queue != 2 || !is_out_of_order_ || (!step.touches() && step.events.empty());
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            const Step& earlier = steps_[index];
            if (earlier.is_command() && earlier.queue == step.queue &&
                (awaits_all || earlier.action == Action::barrier))
                awaited.set(2 * index + 1);
        }
        return awaited;
    }

    void add(const Step& step, const Nodes& awaited) {
        const std::size_t call = 2 * steps_.size();
        if (call > 0) follows_[call].set(call - 2);
        follows_[call + 1].set(call);
        follows_[step.is_command() ? call + 1 : call] |= awaited;
        steps_.push_back(step);
    }

    void set(std::size_t index) {
        follows_[2 * unset_[index] + 1].set(2 * steps_.size());
        add({.action = Action::set, .events = {unset_[index]}}, {});
        unset_.erase(unset_.begin() + static_cast<std::ptrdiff_t>(index));
    }

    /// A host that waited for these could hang, since a driver may run any queue in order.
    [[nodiscard]] Nodes held() const {
        Nodes nodes;
        for (const std::size_t maker : unset_) nodes.set(2 * maker + 1);
        std::array<bool, 3> is_held{};
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            if (!steps_[index].is_command()) continue;
            bool& is_queue_held = is_held[steps_[index].queue];
            is_queue_held |= (follows_[2 * index + 1] & nodes).any();
            nodes[2 * index + 1] = is_queue_held;
        }
        return nodes;
    }

    void propose(std::mt19937& random) {
        Step step{
            static_cast<Action>(random() % (random() % 4 == 0 ? 3 : 9)), random() % 3, {}, random() % 2};
        if (step.action == Action::set) return unset_.empty() ? void() : set(random() % unset_.size());
        const std::size_t wanted = step.is_command() ? random() % 4 : step.action == Action::wait ? 1 : 0;
        for (std::size_t tries = 0; tries < wanted && !steps_.empty(); ++tries) {
            const std::size_t maker = steps_.size() - 1 - random() % std::min<std::size_t>(steps_.size(), 8);
            if (steps_[maker].action <= Action::user_event && std::ranges::count(step.events, maker) == 0)
                step.events.push_back(maker);
        }
        const Nodes awaited = awaited_by(step);
        if (!step.is_command() && (awaited & held()).any()) return;
        if (step.action == Action::wait && step.events.empty()) return;
        if (step.action == Action::user_event) unset_.push_back(steps_.size());
        add(step, awaited);
    }

    bool is_out_of_order_;
    std::vector<Step> steps_;
    std::vector<std::size_t> unset_;
    std::array<Nodes, 2 * step_count> follows_{};
};

/// Each program has at most that many racing pairs, so a miss cannot hide behind another pair.
void expect_races_found(std::size_t most) {
    const bool is_out_of_order = has_queues_with(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    std::mt19937 random(16);
    std::vector<RandomProgram> programs;
    std::size_t races = 0;
    for (int count = 0; count < program_count; ++count)
        races += programs.emplace_back(random, is_out_of_order).keep_races(most, random);
    ASSERT_GE(races, most * program_count / 2);

    const auto run = play_alone([&] { std::ranges::for_each(programs, &RandomProgram::play); });
    if (!run) return;
    std::size_t found = 0;
    for (const Reported& finding : run->findings) {
        EXPECT_EQ(finding.kind, "command-race");
        found += finding.count;
    }
    EXPECT_EQ(found, races) << run->err;
    EXPECT_EQ(run->launches_unchecked, 0U) << run->err;
}

TEST(RandomPrograms, WithoutARaceAreSilent) {
    expect_races_found(0);
}

TEST(RandomPrograms, HaveTheirOneRaceFound) {
    expect_races_found(1);
}

}  // namespace

}  // namespace clarion::test::order
