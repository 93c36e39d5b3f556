#include <cairn/sim/net_service.hpp>

#include <cairn/scene/joining.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/schema/patch.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/state/save.hpp>
#include <cairn/world/spawned_locals.hpp>

namespace cairn {
namespace {

constexpr std::size_t max_outbox = 64;

Status check_not_shared(const World& world) {
    return world.access == Access::shared
               ? fail("differs from machine to machine, so shared code cannot read it: use a local_only part")
               : Status();
}

template <class Request>
void request(const Self& self, Request asked) {
    if (!self.world.rerunning && !is_shared_online(self.world)) {
        net_service(self.world).requests.emplace_back(std::move(asked));
    }
}

void host(const Self& self, std::optional<HostOptions> options) {
    request(self, std::move(options).value_or(HostOptions()));
}

void join_host(const Self& self, JoinOptions options) {
    request(self, std::move(options));
}

Status leave(const Self& self) {
    return defer(self.world, [&world = self.world] {
        net_service(world).requests.emplace_back(NetService::Leave());
        return Status();
    });
}

void search(const Self& self, std::optional<std::string> address) {
    request(self, NetService::Search{std::move(address).value_or("")});
}

Result<std::vector<FoundGame>> found_games(const Self& self) {
    return check_not_shared(self.world).transform([&] { return net_service(self.world).games; });
}

Result<NetStatus> net_status(const Self& self) {
    return check_not_shared(self.world).transform([&] { return net_service(self.world).status; });
}

Result<std::optional<int>> local_player(const Self& self) {
    const int player = net_service(self.world).local_player;
    return check_not_shared(self.world).transform([&] { return player > 0 ? std::optional(player) : std::nullopt; });
}

Result<bool> send_message(const Self& self, const Value& value) {
    if (self.world.access == Access::shared) {
        return fail("is how a local_only part speaks to the game, so shared code cannot call it: use cairn.broadcast");
    }
    if (const ScriptObject* object = find_script_object(value); object != nullptr || value.is_nil()) {
        return fail("takes plain data, got {}", object != nullptr ? object->description : "nil");
    }
    ByteWriter out;
    put_value(out, value);
    if (out.bytes.size() > max_message_bytes) {
        return fail("takes up to {} bytes, and this is {}", max_message_bytes, out.bytes.size());
    }
    NetService& net = net_service(self.world);
    const bool is_sent = net.local_player > 0 && net.outbox.size() < max_outbox;
    if (is_sent) {
        net.outbox.push_back(std::move(out.bytes));
    }
    return is_sent;
}

/// The bytes are another machine's, so they may hold anything.
Status deliver_messages(World& world, int player, const InputRecord& devices) {
    for (const std::string& bytes : std::vector(devices.messages)) {
        ByteReader in(bytes);
        Value value = get_value(in);
        bool is_sound = in.ok() && !value.is_nil();
        each_value(value, [&](Value& item) {
            if (const auto* entity = item.get_if<Entity>();
                entity != nullptr && (entity->is_local() || !world.entities.alive(*entity))) {
                item = {};
            } else if (const auto* map = item.get_if<Map>()) {
                // Lua takes no NaN for a key.
                is_sound = is_sound &&
                           std::ranges::all_of(*map, [](const Entry& entry) { return entry.key == Value(entry.key); });
            }
        });
        CAIRN_TRY(is_sound ? broadcast(world, "on_net_message", std::array{Value(player), value}) : Status());
    }
    return {};
}

std::bitset<max_players> connected_players(const World& world) {
    std::bitset<max_players> connected;
    for (int index = 0; index < std::min(world.input.player_count(), max_players); ++index) {
        connected[index] = world.input.connected(index + 1).value_or(false);
    }
    return connected;
}

Result<Value> save_announced(World& world) {
    return static_cast<int>(net_service(world).announced.to_ulong());
}

/// A save that lacks them is of a game whose players were all there.
Status restore_announced(World& world, const SavedState& saved) {
    const Result<int> bits = decode<int>(saved.state);
    net_service(world).announced = bits ? std::bitset<max_players>(*bits) : connected_players(world);
    return {};
}

} // namespace

const Record& HostOptions::schema() {
    constexpr FieldOptions count{.range = Range{1, cairn::max_players}};
    static const Record record{
        "HostOptions",
        "The argument of `cairn.net.host`.",
        {
            field<&HostOptions::address>("address", "The address and UDP port to listen on. Port 0 takes a free one."),
            field<&HostOptions::players>("players", "How many players the game waits for, this machine's included.",
                                         count),
            field<&HostOptions::max_players>("max_players",
                                             "How many it admits. By default, `cairn.input.player_count`.", count),
            field<&HostOptions::code>("code", "What guests must give. If it is empty, a strong one is made."),
            field<&HostOptions::listed>("listed", "Whether `cairn.net.search` on the local network finds it."),
        },
    };
    return record;
}

const Record& JoinOptions::schema() {
    static const Record record{
        "JoinOptions",
        "The argument of `cairn.net.join`.",
        {
            field<&JoinOptions::address>("address", "The host's name or address, and its port unless that is 27800."),
            field<&JoinOptions::code>("code", "The host's code. Letter case, spaces and dashes do not matter."),
            field<&JoinOptions::spectate>("spectate", "Whether to watch, with no player."),
        },
    };
    return record;
}

const Record& NetStatus::schema() {
    static const Record record{
        "NetStatus",
        "This machine's connection.",
        {
            field<&NetStatus::state>("state", "A game is `waiting` until its first players have all come."),
            field<&NetStatus::is_host>("is_host", "Whether this machine is the host."),
            field<&NetStatus::address>("address", "What the host listens on."),
            field<&NetStatus::code>("code", "What guests must give."),
            field<&NetStatus::players>("players", "How many players there are."),
            field<&NetStatus::ping>("ping", "The round trip to the host, or on the host to its farthest guest.",
                                    {.unit = "ms"}),
            field<&NetStatus::loss>("loss", "The share of recent packets that did not arrive, from 0 to 1."),
            field<&NetStatus::delay>("delay", "The ticks by which this machine's input is delayed."),
            field<&NetStatus::rollbacks>("rollbacks", "How many times a wrong guess has been taken back."),
            field<&NetStatus::predicted>("predicted", "The ticks that have been run and are not yet confirmed."),
            field<&NetStatus::mismatches>("mismatches", "How many times a guest's state has differed from the host's."),
            field<&NetStatus::problem>("problem",
                                       "Why it is offline, if hosting or joining has failed or ended. Otherwise nil."),
        },
    };
    return record;
}

const Record& FoundGame::schema() {
    static const Record record{
        "FoundGame",
        "A host of this game on the local network.",
        {
            field<&FoundGame::address>("address", "For `cairn.net.join`."),
            field<&FoundGame::title>("title", "The title in its cairn.json."),
            field<&FoundGame::players>("players", "How many players it has."),
            field<&FoundGame::max_players>("max_players", "How many it admits."),
        },
    };
    return record;
}

void add_net_service(World& world) {
    using enum Effect;
    world.add_service<NetService>();
    world.save_hooks.push_back({.name = "players", .save = save_announced, .restore = restore_announced});
    world.functions.append_range(std::array{
        allow_local(
            function<host>("net.host", {"options"}, writes, "Puts this game online, once its players have come.")),
        allow_local(function<join_host>("net.join", {"options"}, writes, "Replaces this game with that of a host.")),
        allow_local(
            function<leave>("net.leave", {}, writes, "Goes offline, and carries on from the last confirmed tick.")),
        allow_local(function<search>("net.search", {"address"}, writes,
                                     "Asks the local network, or one address, for listed hosts of this game.")),
        function<found_games>("net.games", {}, reads, "The hosts that have answered the last search."),
        function<net_status>("net.status", {}, reads, "This machine's connection. Not for shared code."),
        getter<local_player>(
            "net.local_player",
            "This machine's player: 1 offline, and nil for a spectator or a server. Not for shared code."),
        allow_local(function<send_message>(
            "net.send", {"value"}, writes,
            "From local code: gives plain data to every `on_net_message`, as input. False if too much is waiting.")),
    });
}

Result<std::string> state_for_guests(const World& world, const Snapshot& snapshot, std::int64_t ticks_ahead) {
    prepare_to_save(snapshot);
    return save_snapshot(snapshot).transform([&](const std::string& save) {
        ByteWriter out;
        put_value(out, describe_spawned_locals(world, world.tick - ticks_ahead));
        return out.bytes + save;
    });
}

Status go_online(World& world, int player, std::string_view state) {
    NetService& net = net_service(world);
    net.local_player = player;
    const auto mark_online = [&] {
        InputRecord& current = world.input.records.current;
        current.online = current.online ? current.online : std::make_shared<const OnlineInput>();
    };
    if (!world.input.is_online()) {
        world.input.advance_own();
        net.keys_read_as_nil.clear();
        net.keys_stored.clear();
    }
    mark_online();
    if (state.empty()) {
        return {};
    }
    ByteReader in(state);
    const Value locals = get_value(in);
    const auto restore = [&, save = in.take(in.left())] {
        Status restored = restore_world(world, save);
        mark_online();
        return restored;
    };
    CAIRN_TRY(restore());
    protect_own_saves(world);
    // They may need shared parents, and shared variables may hold them.
    const Result<bool> has_new_locals = [&] {
        const Input::OwnView view(world.input);
        return adopt_spawned_locals(world, locals);
    }();
    const Status relinked = has_new_locals.and_then([&](bool is_needed) { return is_needed ? restore() : Status(); });
    world.service<SpawnedLocals>()->counterparts.clear();
    CAIRN_TRY(relinked);
    const Input::OwnView view(world.input);
    return broadcast(world, "on_load", {}, Side::local);
}

Status announce_input(World& world) {
    const std::bitset<max_players> connected = connected_players(world);
    const std::bitset<max_players> before = std::exchange(net_service(world).announced, connected);
    for (int index = 0; connected != before && index < max_players; ++index) {
        if (connected[index] != before[index]) {
            CAIRN_TRY(broadcast(world, connected[index] ? "on_player_joined" : "on_player_left",
                                std::array{Value(index + 1)}));
        }
    }
    const std::shared_ptr<const OnlineInput> online = world.input.records.current.online;
    if (!online) {
        net_service(world).local_player = 1;
        return deliver_messages(world, 1, world.input.records.current);
    }
    for (int index = 0; index < max_players; ++index) {
        CAIRN_TRY(online->players[index] ? deliver_messages(world, index + 1, online->players[index]->devices)
                                         : Status());
    }
    for (const auto& [slot, problem] : online->saves) {
        const std::array<Value, 2> arguments{slot, problem};
        CAIRN_TRY(broadcast(world, problem.empty() ? "on_saved" : "on_save_failed",
                            std::span(arguments).first(problem.empty() ? 1 : 2)));
    }
    return {};
}

} // namespace cairn
