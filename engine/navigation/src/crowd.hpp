#pragma once

#include "distances.hpp"
#include "lookahead.hpp"
#include "stepper.hpp"

#include <deque>
#include <functional>
#include <map>
#include <memory>

namespace cairn {
class Hasher;
}

namespace cairn::nav {

/// Walkers that come, go and change goals at any time, each at its own speed.
///
/// Who goes where is settled by the `Stepper`, on the cells that walkers will be on when their moves are over. Each
/// move is then given a time such that it starts and ends no earlier than the move that frees its cell. So there is no
/// common beat, and yet the centres of two walkers of size 1 are never nearer than half a cell's diagonal.
///
/// crowd.cpp has places and orders; crowd_turns.cpp the tick; crowd_plans.cpp what is done within the budget;
/// crowd_tangles.cpp the last resort; crowd_saves.cpp all that lasts.
class Crowd final : private Guide {
public:
    /// The game's time, in parts of a tick that is not slowed.
    using Time = std::int64_t;
    static constexpr Time one_tick = 1 << 20;
    static constexpr int highest_team = 250;

    struct Settings {
        /// Work for each tick. One unit is about one cell of a search.
        std::int64_t budget = 60'000;
        /// If not, each walks its own shortest way and makes room for no one.
        bool cooperative = true;
    };

    struct Traits {
        /// Of a straight step. At least one tick.
        Time pace = 30 * one_tick;
        int priority = 0;
        int team = 0;
        bool holds_ground = false;
    };

    struct Move {
        Cell from = no_cell;
        Direction step = stay;
        Time start = 0;
        Time end = 0;

        void serialize(Archive& archive);
    };

    /// The end of an errand.
    struct Event {
        int walker;
        bool arrived;
    };

    explicit Crowd(Grid grid, std::uint64_t seed = 0);
    Crowd(const Crowd&) = delete;
    Crowd& operator=(const Crowd&) = delete;

    Settings settings;

    const Grid& grid() const { return grid_; }
    void set_cost(Cell cell, int cost);
    /// Counts something that does not cooperate onto a cell (1) or off it (-1).
    void obstruct(Cell cell, int change);
    bool is_obstructed(Cell cell) const { return obstacles_[cell] != 0; }
    /// The nearest cell within `reach` on which a walker fits, or `no_cell`.
    Cell nearest_floor(int x, int y, int size, int reach) const;

    /// Puts a new walker on the nearest free cell. Gives `nobody` if there is none.
    int join(int x, int y, int size, const Traits& traits);
    void leave(int walker);
    void set_traits(int walker, const Traits& traits);
    /// It takes the free cell nearest to `spot`, once it is near. `no_cell` is unreachable.
    void go_to(int walker, Cell spot);
    void stop(int walker);

    /// `span` is more than zero, and at most `one_tick`.
    void tick(Time span = one_tick);
    /// Of the last tick.
    std::span<const Event> events() const { return events_; }
    /// Those that were not at rest in the last tick.
    std::span<const int> stirred() const { return active_; }
    std::int64_t work_done() const { return work_done_; }
    std::size_t table_bytes() const;

    Time now() const { return now_; }
    /// Where its moves end.
    Cell cell_of(int walker) const { return stepper_[walker].cell; }
    int size_of(int walker) const { return stepper_[walker].size; }
    /// Those that are not over, in order.
    std::span<const Move> moves(int walker) const { return members_[walker].moves; }
    /// The cells that it expects to pass after its moves, as far as it knows them.
    std::vector<Cell> outlook(int walker, std::size_t most) const;

    /// The corners of a shortest way that heeds walls, costs and obstacles but no walker. Empty if there is none.
    std::vector<Cell> route(Cell start, Cell goal, int size, bool smooth);

    void hash(Hasher& hasher) const;
    /// Between ticks. It is read into a new crowd on an equal grid.
    void serialize(Archive& archive);
    /// One more than the highest number that a walker has had.
    int numbers() const { return static_cast<int>(members_.size()); }
    bool has(int walker) const { return walker >= 0 && walker < numbers() && members_[walker].present; }

private:
    /// A step of a way, and whether it leads into a corridor.
    struct Stretch {
        Direction step;
        std::uint8_t narrowness;
    };

    struct Member {
        std::vector<Move> moves;
        /// It takes no turn before this.
        Time next_turn = 0;
        /// When its last move ends.
        Time free_at = 0;
        bool present = false;
        bool active = false;
        /// It has somewhere to go. If not, it only keeps to its target, and makes way for all.
        bool on_errand = false;
        /// The target is its own: no other will settle there.
        bool claimed = false;
        /// It is marked in `presence_`.
        bool standing = false;
        /// It waits for something that no friend can help with.
        bool held_up = false;
        bool wants_table = false;
        Traits traits;
        /// Where it was sent, and where it heads.
        Cell spot = no_cell;
        Cell target = no_cell;
        /// When it was last at rest. The longer ago, the higher its priority.
        Time since = 0;
        std::shared_ptr<const DistanceTable> table;
        /// The way that it had in that table at first, as it is counted in `tolls_`.
        Cell way_start = no_cell;
        std::vector<Stretch> way;
        /// The least distance that it has had in that table, where that was, and its turns since.
        int closest = 0;
        Cell closest_cell = no_cell;
        int stalls = 0;
        Intent intent;
        /// How many of the intent's steps it has taken.
        int followed = 0;

        /// All but the table.
        void serialize(Archive& archive);
    };

    /// The last moves that used a cell.
    struct Passage {
        Move left;
        /// When the last move along each diagonal of the square that starts at this cell ends.
        std::array<Time, 2> crossed{};
    };

    /// Walkers with one target, size and team can share a table.
    using TableKey = std::tuple<Cell, int, int>;
    struct Destination {
        int walkers = 0;
        std::weak_ptr<const DistanceTable> shared;
    };

    Detours detours(int walker, Cell cell) const override;
    Yield yields(int walker, int to) const override;

    // crowd.cpp
    bool is_home(int walker) const { return members_[walker].claimed && cell_of(walker) == members_[walker].target; }
    bool is_due(int walker) const { return members_[walker].next_turn < tick_end_; }
    void wake(int walker);
    void set_standing(int walker, bool standing);
    void refresh_presence(Cell cell);
    void aim(int walker, Cell target);
    void claim_near(int walker, Cell spot);
    Cell flood(Cell from, int size, const std::function<bool(Cell)>& accepts);

    // crowd_turns.cpp
    bool outranks(int walker, int other) const;
    void take_turns();
    void commit_moves();
    void finish_moves();

    // crowd_plans.cpp
    Presence friends_of(int walker) const { return members_[walker].traits.team + 1; }
    bool is_barrier(int walker, Cell cell) const;
    bool is_barred(int walker, Cell from, Direction step) const;
    Direction downhill(int walker, Cell cell) const;
    Detours slopes(int walker, Cell cell) const;
    TableKey key_of(int walker) const;
    void ask_for_table(int walker);
    void give_table(int walker, std::shared_ptr<const DistanceTable> table);
    void count_way(const Member& member, int change);
    void make_tables(std::int64_t allowance);
    void begin_table(int walker);
    void finish_table();
    void resettle(int walker);
    void check_way(int walker);
    void advise(int walker, int depth);

    // crowd_tangles.cpp
    bool untangle(int walker);
    bool can_be_moved(int other, int walker) const;
    bool rearrange(int walker);
    bool make_way(int walker);

    // crowd_saves.cpp
    bool is_sound(const Member& member, const Stepper::Walker& own) const;
    bool lists_are_sound() const;
    void put_back(int walker);
    void serialize_tables(Archive& archive);
    void serialize_passages(Archive& archive);

    Grid grid_;
    Stepper stepper_;
    Lookahead lookahead_;
    Time now_ = 0;
    Time tick_end_ = 0;
    std::vector<Member> members_;
    /// By walker, when its first move ends. Until then a tick need not read its member.
    std::vector<Time> busy_until_;
    std::vector<int> free_members_;
    std::vector<int> active_;
    std::vector<Event> events_;
    /// The sum of steps a tick, over all walkers, and the clock that intents go by, which runs at the mean of that.
    double total_rate_ = 0;
    double beats_ = 0;

    // By cell.
    std::vector<Presence> presence_;
    /// How many cells have each value of that.
    std::array<int, 256> presence_counts_{grid_.cell_count()};
    std::vector<std::uint16_t> obstacles_;
    std::vector<int> claims_;
    std::vector<Passage> passages_;
    std::vector<bool> flooded_;
    /// Kept between calls for their room alone.
    struct {
        std::vector<std::pair<int, Cell>> open;
        std::vector<Cell> seen;
        std::vector<int> movers;
        std::vector<std::pair<int, int>> follows;
    } scratch_;
    std::vector<Tolls> tolls_;
    /// The steps of all the ways that are counted in `tolls_`.
    std::int64_t traffic_ = 0;

    /// Rises whenever a cost changes.
    std::uint32_t revision_ = 0;
    /// That of the last change that took a wall away.
    std::uint32_t opened_revision_ = 0;
    std::map<TableKey, Destination> destinations_;
    std::vector<std::weak_ptr<const DistanceTable>> shared_tables_;
    std::deque<int> table_queue_;
    DistanceSearch search_;
    /// Whom the search is for, or `nobody` if it is idle, and when it began.
    int searching_for_ = nobody;
    Time search_began_ = 0;
    std::uint32_t search_revision_ = 0;

    std::int64_t work_left_ = 0;
    std::int64_t work_done_ = 0;
    /// What the turns took in the last tick.
    std::int64_t turns_work_ = 0;
    std::vector<int> ready_;

    /// For `route`, which must not disturb the search that is under way.
    std::vector<Presence> obstacle_presence_;
    std::unique_ptr<DistanceSearch> route_search_;
};

} // namespace cairn::nav
