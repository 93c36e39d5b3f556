#pragma once

#include "heap/graph.hpp"

#include <cairn/state/saved_world.hpp>

#include <deque>

namespace cairn {

/// A world with its Lua state, as plain data.
struct GameState {
    SavedWorld world;
    Graph graph;
};

/// What a game was once its files had run, before any play. Every save holds it, so that a later version can tell what
/// play has altered from what its own start does otherwise.
struct Start {
    using Bytes = std::shared_ptr<const std::string>;

    /// The world, with a hash in place of each made asset.
    static Result<Bytes> world_bytes(SavedWorld world);

    Value to_value() const;
    /// For untrusted data.
    static Result<Start> from(const Value& value);
    Result<GameState> read() const;
    bool has_same_state(const Start& other) const;

    /// Null if the game's files were never run.
    Bytes world;
    /// The pieces of its graph: that of the start, then one for each module that was first required in play.
    std::vector<Bytes> graph;
    /// See `StartInputs`.
    Bytes inputs;
};

/// What a made asset's bytes are replaced with in a `Start`.
Value asset_hash(const Value& bytes);

/// Calls `visit(section, id, entry)` for each made asset in a saved world. An entry is its retention and its bytes.
void each_made_asset(const SavedWorld& world,
                     const std::function<void(const std::string&, const std::string&, const List&)>& visit);

/// All that reached a game from outside as it started. Another version is started with the same, so that only the patch
/// makes the two starts differ.
class StartInputs {
public:
    /// Starts to note what `world` gets.
    void record(World& world);
    /// The same, but first gives it what these untrusted bytes recorded. `outside` answers questions that are new.
    Status repeat(World& world, std::string_view recorded, World& outside);
    /// Stops, and returns what it has noted.
    std::string finish(World& world);

    /// Call it before each `math.random`, while it returns true. `place` stands for the lines that made the call.
    bool note_draw(World& world, std::uint64_t place);

private:
    struct Noted {
        std::uint64_t random = 0;
        std::vector<std::pair<std::string, Value>> answers;
        /// Each place with the generator's state. A line gets the numbers that it got before, even if a patch has put
        /// another draw above it.
        std::vector<std::pair<std::uint64_t, std::uint64_t>> draws;

        void serialize(Archive& archive);
    };

    Noted noted_;
    std::map<std::uint64_t, std::deque<std::uint64_t>> earlier_draws_;
    std::map<std::string, std::deque<Value>> earlier_answers_;
};

} // namespace cairn
