#pragma once

#include <cairn/state/snapshot.hpp>

#include <deque>
#include <set>

// `cairn.net`, and the players' coming and going. The `net` module does what the game asks for here.
namespace cairn {

inline constexpr int default_port = 27800;

struct HostOptions {
    std::string address = fmt("0.0.0.0:{}", default_port);
    int players = 2;
    std::optional<int> max_players;
    std::string code;
    bool listed = false;

    static const Record& schema();
};

struct JoinOptions {
    std::string address;
    std::string code;
    bool spectate = false;

    static const Record& schema();
};

enum class NetState { offline, connecting, waiting, playing, reconnecting };

constexpr auto names_of(NetState /*tag*/) {
    return std::array{"offline", "connecting", "waiting", "playing", "reconnecting"};
}

struct NetStatus {
    NetState state = NetState::offline;
    bool is_host = false;
    std::string address;
    std::string code;
    int players = 0;
    double ping = 0;
    double loss = 0;
    int delay = 0;
    double rollbacks = 0;
    int predicted = 0;
    int mismatches = 0;
    std::optional<std::string> problem;

    static const Record& schema();
};

struct FoundGame {
    std::string address;
    std::string title;
    int players = 0;
    int max_players = 0;

    static const Record& schema();
};

/// A service of every world.
struct NetService {
    struct Leave {};
    struct Search {
        std::string address;
    };
    struct Save {
        std::string slot;
        Value info;
        Side side = Side::shared;
    };

    using Request = std::variant<HostOptions, JoinOptions, Leave, Search>;

    /// What the game has asked for since they were last taken.
    std::vector<Request> requests;
    std::vector<Save> saves;
    /// What `cairn.net.send` was given, each through `put_value`.
    std::deque<std::string> outbox;

    NetStatus status;
    std::vector<FoundGame> games;
    /// Zero for a machine that has no player.
    int local_player = 1;
    /// Whether this machine writes the files that shared code asks for online.
    bool is_host = false;
    /// The keys of the stored values that shared code has read, and written, in this match.
    std::set<std::string> keys_read_as_nil;
    std::set<std::string> keys_stored;
    /// The players of whom the parts have been told. It is shared state.
    std::bitset<max_players> announced;
};

void add_net_service(World& world);

inline NetService& net_service(const World& world) {
    return *world.service<NetService>();
}

/// What a guest passes to `go_online`: a save, and the local entities that shared code has spawned. The world is
/// `ticks_ahead` of the snapshot.
Result<std::string> state_for_guests(const World& world, const Snapshot& snapshot, std::int64_t ticks_ahead);

/// Between ticks: makes the world one of an online game. Unless `state` is empty, it is the host's, and replaces the
/// world's own; then local parts get `on_load`.
Status go_online(World& world, int player, std::string_view state);

/// In a tick: tells the parts who has come or gone, what they have sent, and which saves the host has written.
Status announce_input(World& world);

} // namespace cairn
