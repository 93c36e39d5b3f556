#include "joint_search.hpp"

#include "lookahead.hpp"
#include "stepper.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>
#include <bit>
#include <deque>
#include <optional>
#include <unordered_map>

namespace cairn::nav {
namespace {

/// The search starts afresh, with other luck, when it holds this much.
constexpr std::size_t most_bytes = 512UL << 20U;

struct Node {
    std::vector<Cell> cells;
    /// Those that have been away from their goals for longest come first.
    std::vector<int> order;
    const Node* parent = nullptr;
    /// The next try forces these choices on the first walkers of `order`. It counts up like an odometer that gains a
    /// wheel each time that it runs over.
    std::vector<std::uint8_t> forced;
    std::uint8_t shuffle = 0;
    bool exhausted = false;
};

class JointSearch final : Guide {
public:
    JointSearch(const Grid& grid, const Guide& guide, std::span<const Journey> journeys, const JointOptions& options)
        : grid_(grid), journeys_(journeys), options_(options), guide_(guide),
          stepper_(grid, options.scenic != nullptr ? *this : guide, options.seed) {
        if (options.lookahead > 0) {
            lookahead_.emplace(grid, options.scenic != nullptr ? *options.scenic : guide);
            intents_.resize(journeys.size());
        }
    }

    Solution run(std::vector<int> order) {
        Node start{.order = std::move(order)};
        for (const Journey& journey : journeys_) {
            stepper_.place(static_cast<int>(start.cells.size()), journey.start);
            start.cells.push_back(journey.start);
        }
        const std::size_t most_nodes = most_bytes / (2 * sizeof(Node) + 8 * journeys_.size());
        std::vector<Node*> stack{standing_at_ = remember(start)};
        while (!stack.empty()) {
            Node& node = *stack.back();
            if (std::ranges::equal(node.cells, journeys_, {}, {}, &Journey::goal)) {
                return {.verdict = Verdict::solved, .paths = paths_to(node)};
            }
            if (options_.gives_up()) {
                return {};
            }
            if (node.exhausted) {
                stack.pop_back();
            } else if (nodes_.size() + stack.size() / 16 > most_nodes) {
                nodes_.clear();
                known_.clear();
                standing_at_ = nullptr;
                stack = {remember(start)};
            } else if (Node* next = try_successor(node); next != nullptr && next != &node) {
                stack.push_back(next);
                // Going round in circles here may come of a bad choice long ago.
                if (next->parent != &node && stepper_.random.next_bits() % 1000 == 0) {
                    stack.push_back(&nodes_.front());
                }
            }
        }
        return {.verdict = Verdict::impossible};
    }

private:
    /// Advice and scenic ways can chase each other round in circles, so they are dropped while no more arrive.
    bool is_stalled() const { return stalls_ > 12; }

    Detours detours(int walker, Cell cell) const override {
        return (is_stalled() ? guide_ : *options_.scenic).detours(walker, cell);
    }

    /// The node with these cells: the one that is known, or else this one.
    Node* remember(Node node) {
        const std::uint64_t key =
            hash_bytes({reinterpret_cast<const char*>(node.cells.data()), node.cells.size() * sizeof(Cell)});
        for (auto [known, end] = known_.equal_range(key); known != end; ++known) {
            if (known->second->cells == node.cells) {
                return known->second;
            }
        }
        node.shuffle = stepper_.random.next_bits();
        return known_.emplace(key, &nodes_.emplace_back(std::move(node)))->second;
    }

    /// A bit for each step that a walker on the cell could take.
    unsigned steps_from(Cell cell) const { return (grid_.links(cell) & 15U) | 1U << stay; }

    bool force_steps(const Node& node) {
        for (std::size_t place = 0; place < node.forced.size(); ++place) {
            const int walker = node.order[place];
            unsigned steps = steps_from(node.cells[walker]);
            for (int skip = (node.forced[place] + node.shuffle) % std::popcount(steps); skip > 0; --skip) {
                steps &= steps - 1;
            }
            if (!stepper_.force(walker, std::countr_zero(steps))) {
                return false;
            }
        }
        return true;
    }

    void count_up(Node& node) const {
        for (std::size_t place = node.forced.size(); place-- > 0;) {
            if (++node.forced[place] < std::popcount(steps_from(node.cells[node.order[place]]))) {
                return;
            }
            node.forced[place] = 0;
        }
        node.exhausted = node.forced.size() == node.order.size();
        node.forced.push_back(0);
    }

    void advise(const Node& node) {
        ++beat_;
        for (const int walker : node.order) {
            Intent& intent = intents_[walker];
            lookahead_->withdraw(intent);
            stepper_[walker].advice = Stepper::no_advice;
            if (is_stalled() || !node.forced.empty()) {
                continue;
            }
            intent.start = node.cells[walker];
            intent.begins = beat_ * Intent::beat;
            lookahead_->plan(walker, intent, {.depth = options_.lookahead});
            lookahead_->reserve(intent);
            stepper_[walker].advice = intent.steps[0];
        }
    }

    Node* try_successor(Node& node) {
        if (standing_at_ != &node) {
            std::ranges::for_each(node.order, [&](int walker) { stepper_.lift(walker); });
            std::ranges::for_each(node.order, [&](int walker) { stepper_.place(walker, node.cells[walker]); });
            standing_at_ = &node;
        }
        if (lookahead_) {
            advise(node);
        }
        const bool found =
            force_steps(node) && std::ranges::all_of(node.order, [&](int walker) { return stepper_.choose(walker); });
        count_up(node);
        if (!found) {
            stepper_.cancel();
            return nullptr;
        }
        stepper_.commit();
        Node next{.cells = node.cells, .order = node.order, .parent = &node};
        for (const int walker : node.order) {
            next.cells[walker] = stepper_[walker].cell;
        }
        const auto is_away = [&](int walker) { return next.cells[walker] != journeys_[walker].goal; };
        const std::size_t arrived = std::ranges::stable_partition(next.order, is_away).size();
        stalls_ = arrived > most_arrived_ || arrived == 0 ? 0 : stalls_ + 1;
        most_arrived_ = std::max(most_arrived_, arrived);
        return standing_at_ = remember(std::move(next));
    }

    std::vector<Path> paths_to(const Node& last) const {
        std::vector<const Node*> chain;
        for (const Node* node = &last; node != nullptr; node = node->parent) {
            chain.push_back(node);
        }
        std::vector<Path> paths(journeys_.size());
        // Backwards in time, so that a path is given its length by the last step that is off its goal.
        for (std::size_t back = 0; back < chain.size(); ++back) {
            const std::size_t step = chain.size() - 1 - back;
            for (std::size_t walker = 0; walker < paths.size(); ++walker) {
                const Cell cell = chain[back]->cells[walker];
                if (!paths[walker].empty()) {
                    paths[walker][step] = cell;
                } else if (cell != journeys_[walker].goal) {
                    paths[walker].assign(step + 2, journeys_[walker].goal);
                    paths[walker][step] = cell;
                } else if (step == 0) {
                    paths[walker] = {cell};
                }
            }
        }
        return paths;
    }

    const Grid& grid_;
    std::span<const Journey> journeys_;
    const JointOptions& options_;
    const Guide& guide_;
    std::size_t most_arrived_ = 0;
    int stalls_ = 0;
    Stepper stepper_;
    /// Where the stepper's walkers are.
    Node* standing_at_ = nullptr;
    std::deque<Node> nodes_;
    std::unordered_multimap<std::uint64_t, Node*> known_;
    std::optional<Lookahead> lookahead_;
    std::vector<Intent> intents_;
    unsigned beat_ = 0;
};

} // namespace

Solution search_jointly(const Grid& grid, const Guide& guide, std::span<const Journey> journeys, std::vector<int> order,
                        const JointOptions& options) {
    return JointSearch(grid, guide, journeys, options).run(std::move(order));
}

} // namespace cairn::nav
