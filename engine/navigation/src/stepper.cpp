#include "stepper.hpp"

#include <algorithm>
#include <bit>

namespace cairn::nav {
namespace {

/// Bounds the stack.
constexpr int longest_push = 400;
/// Bounds the look down a corridor, which may be a ring.
constexpr int longest_corridor = 256;

} // namespace

Stepper::Stepper(const Grid& grid, const Guide& guide, std::uint64_t seed)
    : random{seed}, grid_(grid), guide_(guide), cells_(grid.cell_count()) {}

void Stepper::place(int walker, Cell cell, int size) {
    walkers_.resize(std::max<std::size_t>(walkers_.size(), walker + 1));
    walkers_[walker] = {.cell = cell, .size = static_cast<std::uint8_t>(size)};
    grid_.cover(cell, size, [&](Cell covered) { cells_[covered].now = walker; });
}

void Stepper::lift(int walker) {
    grid_.cover(walkers_[walker].cell, walkers_[walker].size, [&](Cell covered) { cells_[covered].now = nobody; });
}

bool Stepper::force(int walker, Direction step) {
    if (clashes(walker, step)) {
        return false;
    }
    reserve(walker, step);
    decided_.push_back(walker);
    return true;
}

bool Stepper::choose(int walker) {
    if (walkers_[walker].step != no_advice) {
        return true;
    }
    leader_ = walker;
    return decide(walker, nobody, 0);
}

void Stepper::commit() {
    for (const int walker : decided_) {
        if (walkers_[walker].step != stay) {
            lift(walker);
        }
    }
    for (const int index : decided_) {
        Walker& walker = walkers_[index];
        walker.cell = grid_.beside(walker.cell, walker.step);
        walker.step = no_advice;
        grid_.cover(walker.cell, walker.size, [&](Cell covered) { cells_[covered] = {.now = index}; });
    }
    decided_.clear();
}

void Stepper::cancel() {
    for (const int walker : decided_) {
        release(walker);
        walkers_[walker].step = no_advice;
    }
    decided_.clear();
}

void Stepper::reserve(int walker, Direction step) {
    Walker& self = walkers_[walker];
    self.step = step;
    grid_.cover(grid_.beside(self.cell, step), self.size, [&](Cell covered) { cells_[covered].next = walker; });
}

void Stepper::release(int walker) {
    const Walker& self = walkers_[walker];
    grid_.cover(grid_.beside(self.cell, self.step), self.size, [&](Cell covered) {
        if (cells_[covered].next == walker) {
            cells_[covered].next = nobody;
        }
    });
}

// One may follow another into its cell at a right angle or less. Any sharper, and their bodies would meet on the way.
bool Stepper::clashes(int walker, Direction step) const {
    const auto step_of = [&](int other) {
        return other == nobody || other == walker ? stay : std::min(walkers_[other].step, stay);
    };
    const auto goes = [&](Cell from, Cell to) { return grid_.beside(from, step_of(cells_[from].now)) == to; };
    return grid_.any_covered(walkers_[walker].cell, walkers_[walker].size, [&](Cell from) {
        const Use target = cells_[grid_.beside(from, step)];
        if (target.next != nobody || opposed(step, step_of(target.now)) || opposed(step, step_of(cells_[from].next))) {
            return true;
        }
        // A ring may close on one that is still asking, but a large walker can fail after some have made way for it.
        if (large_asking_ > 0 && target.now != nobody && target.now != walker && walkers_[target.now].asking) {
            return true;
        }
        if (!is_diagonal(step)) {
            return false;
        }
        const Cell left = grid_.beside(from, step - 4);
        const Cell right = grid_.beside(from, (step + 1) % 4);
        return goes(left, right) || goes(right, left);
    });
}

bool Stepper::try_step(int walker, Direction step, int depth) {
    const int size = walkers_[walker].size;
    const Cell target = grid_.beside(walkers_[walker].cell, step);
    const auto in_the_way = [&](Cell cell) {
        const int other = cells_[cell].now;
        return other != nobody && other != walker && walkers_[other].step == no_advice;
    };
    // No one is pushed by a diagonal step, which would hold up all behind it by its greater length.
    const auto is_fixed = [&](Cell cell) {
        return in_the_way(cell) &&
               (depth >= longest_push || is_diagonal(step) || guide_.yields(cells_[cell].now, leader_) == Yield::never);
    };
    if (clashes(walker, step) || grid_.any_covered(target, size, is_fixed)) {
        return false;
    }
    reserve(walker, step);
    const auto stays = [&](Cell cell) { return in_the_way(cell) && !decide(cells_[cell].now, walker, depth + 1); };
    const auto is_lost = [&](Cell cell) { return cells_[cell].next != walker; };
    if (grid_.any_covered(target, size, stays) || grid_.any_covered(target, size, is_lost)) {
        release(walker);
        return false;
    }
    return true;
}

Stepper::Choices Stepper::rank(int walker, int pusher, const Detours& detours) {
    const Walker& self = walkers_[walker];
    std::array<std::uint32_t, 9> hindrance{};
    const auto keep_clear_of = [&](int other, std::uint32_t weight) {
        const Cell entered = other == pusher ? grid_.beside(walkers_[other].cell, walkers_[other].step) : self.cell;
        const Detours theirs = guide_.detours(other, entered);
        for (Direction step = 0; step < stay; ++step) {
            if (theirs[step] == 0 && grid_.beside(self.cell, step) != walkers_[other].cell) {
                hindrance[step] += weight;
            }
        }
    };
    if (pusher != nobody) {
        keep_clear_of(pusher, 2);
    }
    // One that is not pushed, and has one best step, seldom has a tie to break.
    const bool has_ties = pusher != nobody || std::ranges::count(detours, 0) > 1;
    for (unsigned links = self.size == 1 && has_ties ? grid_.links(self.cell) & 15U : 0; links != 0;
         links &= links - 1) {
        const int other = cells_[grid_.beside(self.cell, std::countr_zero(links))].now;
        if (other != nobody && other != pusher && walkers_[other].size == 1) {
            keep_clear_of(other, 1);
        }
    }

    // Sorted by insertion, with the step in the lowest bits of its key.
    std::array<std::uint32_t, 9> keys{};
    Choices choices;
    std::uint64_t luck = random.next_bits();
    for (Direction step = 0; step <= stay; ++step, luck >>= 6U) {
        if (detours[step] == closed) {
            continue;
        }
        const std::uint32_t turns = step == self.heading ? 0 : 1;
        const std::uint32_t key =
            detours[step] << 14U | hindrance[step] << 11U | turns << 10U | (luck & 63U) << 4U | step;
        int place = choices.count++;
        for (; place > 0 && keys[place - 1] > key; --place) {
            keys[place] = keys[place - 1];
        }
        keys[place] = key;
    }
    for (int place = 0; place < choices.count; ++place) {
        choices.steps[place] = keys[place] & 15U;
    }
    return choices;
}

bool Stepper::decide(int walker, int pusher, int depth) {
    Walker& self = walkers_[walker];
    const Detours detours = guide_.detours(walker, self.cell);
    if (detours[stay] == 0 && self.advice >= stay && pusher == nobody && force(walker, stay)) {
        return true;
    }
    Choices choices = rank(walker, pusher, detours);
    const std::span steps(choices.steps.data(), choices.count);
    const bool obliges = pusher == nobody || guide_.yields(walker, leader_) == Yield::anywhere;
    const int partner = obliges && self.size == 1 && steps[0] < 4 ? partner_to_pass(walker, steps[0]) : nobody;
    if (partner != nobody) {
        std::ranges::reverse(steps);
    } else if (const auto advised = std::ranges::find(steps, self.advice); advised != steps.end()) {
        std::rotate(steps.begin(), advised, advised + 1);
    }

    self.asking = true;
    large_asking_ += self.size > 1 ? 1 : 0;
    const auto tried = steps.first(obliges ? steps.size() : 1);
    const auto taken = std::ranges::find_if(tried, [&](Direction step) { return try_step(walker, step, depth); });
    large_asking_ -= self.size > 1 ? 1 : 0;
    self.asking = false;
    decided_.push_back(walker);

    if (taken == tried.end()) {
        reserve(walker, stay);
        return false;
    }
    if (partner != nobody && taken == tried.begin() && walkers_[partner].step == no_advice) {
        for (Direction step = 0; step < 4; ++step) {
            if (grid_.beside(walkers_[partner].cell, step) == self.cell) {
                force(partner, step);
            }
        }
    }
    return true;
}

// Takes the walk one cell on, and turns it to a way out of that cell. Gives how many there are, not counting the way
// back, or a niche in which someone has settled.
int Stepper::ways_on(int walker, Walk& walk) const {
    walk.cell = grid_.beside(walk.cell, walk.direction);
    const Direction back = opposite(walk.direction);
    const Detours detours = guide_.detours(walker, walk.cell);
    int ways = 0;
    for (Direction step = 0; step < 4; ++step) {
        if (step == back || detours[step] == closed) {
            continue;
        }
        const Cell next = grid_.beside(walk.cell, step);
        const int other = cells_[next].now;
        if (other == nobody || !std::has_single_bit(grid_.links(next)) || guide_.detours(other, next)[stay] != 0) {
            walk.direction = step;
            ++ways;
        }
    }
    return ways;
}

// Whether pushing `ahead` along the walk would end, with no junction on the way, in its wanting to come back.
bool Stepper::must_pass(int behind, int ahead, Walk walk) const {
    const auto leads_nearer = [&](int walker, Cell cell, Direction step) {
        const Detours detours = guide_.detours(walker, cell);
        return detours[step] < detours[stay];
    };
    bool is_dead_end = false;
    for (int length = 0; !is_dead_end && leads_nearer(behind, walk.cell, walk.direction); ++length) {
        Walk further = walk;
        const int ways = ways_on(behind, further);
        if (ways > 1 || length == longest_corridor) {
            return false;
        }
        is_dead_end = ways == 0;
        walk = is_dead_end ? walk : further;
    }
    return leads_nearer(ahead, grid_.beside(walk.cell, walk.direction), opposite(walk.direction)) &&
           (is_dead_end || guide_.detours(behind, walk.cell)[stay] == 0);
}

bool Stepper::reaches_junction(int walker, Walk walk) const {
    for (int length = 0; length < longest_corridor; ++length) {
        if (const int ways = ways_on(walker, walk); ways != 1) {
            return ways > 1;
        }
    }
    return false;
}

// The neighbour, if any, that the walker must lead back to a junction before it can go ahead.
int Stepper::partner_to_pass(int walker, Direction ahead) const {
    const Cell here = walkers_[walker].cell;
    const Cell next = grid_.beside(here, ahead);
    // There is room to pass where three sides are open, unless one is only a niche.
    int wide_ways = 0;
    for (Direction step = 0; step < 4; ++step) {
        const bool is_open = (grid_.links(next) >> step & 1U) != 0;
        wide_ways += is_open && !std::has_single_bit(grid_.links(grid_.beside(next, step))) ? 1 : 0;
    }
    if (wide_ways > 2) {
        return nobody;
    }
    const auto can_be_led = [&](int other) {
        return other != nobody && walkers_[other].size == 1 && guide_.yields(other, leader_) == Yield::anywhere;
    };
    const Walk forwards{here, ahead};
    const Walk backwards{next, opposite(ahead)};
    const int blocker = cells_[next].now;
    if (can_be_led(blocker) && walkers_[blocker].step == no_advice && must_pass(walker, blocker, forwards) &&
        reaches_junction(walker, backwards)) {
        return blocker;
    }
    // One that is behind it may have to go deeper into the corridor than it does.
    for (unsigned links = grid_.links(here) & 15U & ~(1U << ahead); links != 0; links &= links - 1) {
        const int other = cells_[grid_.beside(here, std::countr_zero(links))].now;
        const bool follows = other != nobody && walkers_[other].size == 1 && (other == leader_ || can_be_led(other));
        if (follows && must_pass(other, walker, forwards) && reaches_junction(walker, backwards)) {
            return other;
        }
    }
    return nobody;
}

} // namespace cairn::nav
