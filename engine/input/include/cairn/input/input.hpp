#pragma once

#include <cairn/input/online_input.hpp>
#include <cairn/schema/type.hpp>

#include <optional>
#include <unordered_map>

namespace cairn {

/// For each action or axis, the names of its controls. A leading `-` inverts a control.
using NamedBindings = std::map<std::string, std::vector<std::string>>;

struct PlayerSettings {
    std::vector<std::string> devices;
    NamedBindings actions;
    NamedBindings axes;

    static const Record& schema();
};

/// The `input` of cairn.json.
struct InputSettings {
    NamedBindings actions;
    NamedBindings axes;
    std::vector<PlayerSettings> players;
    double dead_zone = 0.15;

    static const Record& schema();
};

/// Reads actions, axes and raw controls from this tick's record and the last.
class Input {
public:
    struct Records {
        InputRecord previous;
        InputRecord current;
    };

    /// With raw controls only, and the default players.
    Input();

    /// An error's field is the path to the wrong name within `settings`.
    Status configure(const InputSettings& settings);

    void advance(const InputRecord& next) { records = {records.current, next}; }

    /// What an action, axis or control did.
    struct Reading {
        bool down = false;
        bool was_down = false;
        double value = 0;
        /// The same in the parts that an `ActionState` has.
        bool is_held = false;
        double amount = 0;
    };

    /// Reads it for one player, counted from 1, or for all players together if none is given.
    Result<Reading> read(const std::string& name, std::optional<int> player) const;

    /// Whether the name is the control's own, or is bound to it for any player.
    bool depends_on(const std::string& name, Control control) const;

    double dead_zone() const { return dead_zone_; }
    int player_count() const { return static_cast<int>(players_.size()); }
    /// Whether any of the player's devices is plugged in.
    Result<bool> connected(int player) const;

    /// The gamepads that a player has on this machine, were it offline.
    Result<std::bitset<max_gamepads>> gamepads_of(int player) const;

    /// One player's devices. Offline, they are all of this machine's.
    Result<const InputRecord*> devices_of(int player) const;

    // Online, shared code sees the players' input in `records`, and local code sees this machine's own devices.

    bool is_online() const { return shared().current.online != nullptr; }
    bool is_own_view() const { return is_own_view_ || !is_online(); }
    const Records& shared() const { return is_own_view_ ? other_ : records; }
    const Records& own() const { return is_own_view() ? records : other_; }
    /// Gives this machine's devices their next tick, which is `next_own` if that is set.
    void advance_own();
    /// This machine's devices as a player sends them.
    PlayerInput resolve_own() const;

    /// While one exists, `records` are this machine's own.
    class OwnView {
    public:
        explicit OwnView(Input& input) : input_(input.is_own_view() ? nullptr : &input) { swap(); }
        OwnView(const OwnView&) = delete;
        OwnView& operator=(const OwnView&) = delete;
        ~OwnView() { swap(); }

    private:
        void swap();

        Input* input_;
    };

    Records records;
    std::optional<InputRecord> next_own;
    /// Set by the game: the pointer is hidden and captured, so that its motion is unbounded.
    bool relative_mouse = false;

private:
    struct Binding {
        Control control;
        double sign = 1;
    };
    using Bindings = std::unordered_map<std::string, std::vector<Binding>>;

    struct Player {
        bool keyboard = false;
        bool mouse = false;
        std::bitset<max_gamepads> gamepads;
        Bindings bindings;
    };

    static Status bind(Bindings& bindings, const NamedBindings& actions, const NamedBindings& axes);
    static Status give_devices(Player& player, const std::vector<std::string>& devices);
    Status check_player(int player) const;
    double value_of(Control control, const Player& player, const InputRecord& record) const;
    Reading read(std::span<const Binding> bindings, const Player& player, const InputRecord& previous,
                 const InputRecord& current) const;
    /// For all of this machine's players together, unless one is given.
    Reading read_action(const std::string& name, const Player* player, const Records& from) const;
    /// `control` is null for an action. `index` counts from 0.
    Reading read_online(const std::string& name, const Control* control, int index) const;
    Error unknown(const std::string& name) const;

    std::vector<Player> players_;
    /// Every device, with the shared bindings: used when no player is named.
    Player anyone_;
    double dead_zone_ = 0;
    /// Sorted.
    std::vector<std::string> action_names_;
    /// Whichever of the shared records and this machine's own is not in `records`.
    Records other_;
    bool is_own_view_ = false;
};

} // namespace cairn
