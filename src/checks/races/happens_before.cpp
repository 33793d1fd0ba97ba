#include "checks/races/happens_before.hpp"

#include <algorithm>
#include <numeric>

#include "checks/races/order_graph.hpp"

namespace clarion::checks::races {

namespace {

using Ends = OrderGraph::Ends;

/// Searches breadth first, along the edges or against them.
class Search {
public:
    Search(const OrderGraph& graph, bool is_forward, std::uint64_t& patience)
        : edges_(graph.edges()), starts_(graph.size() + 1), seen_(graph.size()), patience_(patience) {
        if (!is_forward) {
            for (auto& [from, to] : edges_) std::swap(from, to);
        }
        std::ranges::sort(edges_);
        for (const auto& [from, to] : edges_) ++starts_[from + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    }

    void begin_at(const Ends& ends) {
        ++round_;
        found_.clear();
        next_ = 0;
        for (const OrderGraph::Node node : ends) visit(node);
    }

    /// Goes on only as far as it has to.
    Answer reaches(const Ends& goal) {
        const auto is_seen = [&](OrderGraph::Node node) {
            return node != OrderGraph::none && seen_[node] == round_;
        };
        if (std::ranges::count(goal, OrderGraph::none) == std::ssize(goal)) return Answer::unordered;
        while (std::ranges::none_of(goal, is_seen)) {
            if (next_ == found_.size()) return Answer::unordered;
            if (patience_ == 0) return Answer::unknown;
            const OrderGraph::Node node = found_[next_++];
            patience_ -= std::min<std::uint64_t>(patience_, 1 + starts_[node + 1] - starts_[node]);
            for (std::size_t edge = starts_[node]; edge < starts_[node + 1]; ++edge)
                visit(edges_[edge].second);
        }
        return Answer::ordered;
    }

private:
    void visit(OrderGraph::Node node) {
        if (node == OrderGraph::none || seen_[node] == round_) return;
        seen_[node] = round_;
        found_.push_back(node);
    }

    std::vector<OrderGraph::Edge> edges_;
    std::vector<std::uint32_t> starts_;  ///< Of each node's edges.
    std::vector<std::uint32_t> seen_;    ///< In which round.
    std::uint32_t round_ = 0;
    std::vector<OrderGraph::Node> found_;
    std::size_t next_ = 0;
    std::uint64_t& patience_;
};

struct Path {
    Ends from;
    Ends to;
    std::size_t question = 0;
};

void answer(std::vector<Path>& paths, Search search, std::vector<Answer>& answers) {
    std::ranges::sort(paths, {}, &Path::from);
    for (std::size_t index = 0; index < paths.size(); ++index) {
        if (index == 0 || paths[index].from != paths[index - 1].from) search.begin_at(paths[index].from);
        answers[paths[index].question] = search.reaches(paths[index].to);
    }
}

}  // namespace

/// Many read what one wrote, or one reads what many wrote. A search from that one answers for them all.
std::vector<Answer> happens_before(std::span<const Event> events, std::span<const Question> questions,
                                   std::uint64_t patience) {
    const OrderGraph graph(events);
    std::vector<Path> paths;
    paths.reserve(questions.size());
    std::map<Ends, std::size_t> leaving;
    std::map<Ends, std::size_t> arriving;
    for (const Question& question : questions) {
        const Path& path = paths.emplace_back(Path{graph.after(question.earlier, question.earlier_is_event),
                                                   graph.before(question.later), paths.size()});
        ++leaving[path.from];
        ++arriving[path.to];
    }
    std::vector<Path> forward;
    std::vector<Path> backward;
    for (const Path& path : paths) {
        if (leaving[path.from] > arriving[path.to]) {
            forward.push_back(path);
        } else {
            backward.push_back({path.to, path.from, path.question});
        }
    }
    std::vector<Answer> answers(questions.size());
    answer(forward, Search(graph, true, patience), answers);
    answer(backward, Search(graph, false, patience), answers);
    return answers;
}

}  // namespace clarion::checks::races
