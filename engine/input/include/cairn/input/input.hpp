#pragma once

#include <cairn/input/controls.hpp>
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
    };

    /// Reads it for one player, counted from 1, or for all players together if none is given.
    Result<Reading> read(const std::string& name, std::optional<int> player) const;

    /// Whether the name is the control's own, or is bound to it for any player.
    bool depends_on(const std::string& name, Control control) const;

    int player_count() const { return static_cast<int>(players_.size()); }
    /// Whether any of the player's devices is plugged in.
    Result<bool> connected(int player) const;

    Records records;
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
    Reading read(std::span<const Binding> bindings, const Player& player) const;
    Error unknown(const std::string& name) const;

    std::vector<Player> players_;
    /// Every device, with the shared bindings: used when no player is named.
    Player anyone_;
    double dead_zone_ = 0;
};

} // namespace cairn
