#pragma once

#include <cairn/input/controls.hpp>

#include <optional>

namespace cairn {

inline constexpr int max_players = 8;

/// The limits on one player's input in one tick.
inline constexpr std::size_t max_message_bytes = 1024;
inline constexpr std::size_t max_messages = 16;
inline constexpr std::size_t max_text_bytes = 1024;
inline constexpr std::size_t max_actions = 1024;

/// An action or an axis, as its player's own bindings resolved it.
struct ActionState {
    /// From keys, buttons and sticks: -1 to 1.
    float position = 0;
    bool is_held = false;
    /// From the mouse's motion and wheel, which count once.
    float amount = 0;

    bool operator==(const ActionState&) const = default;
};

/// What one machine gives to one tick of an online game.
struct PlayerInput {
    /// With no `online`.
    InputRecord devices;
    /// In the order of their names.
    std::vector<ActionState> actions;
    double ui_scale = 1;

    bool operator==(const PlayerInput&) const = default;
};

/// The input that is taken to follow, if nothing else is known: the same, without what counts once.
PlayerInput continued(PlayerInput input);
/// The same with nothing held.
PlayerInput released(const PlayerInput& input);
/// Two ticks' input as one, so that no tap or motion is lost when input comes late.
PlayerInput merged(const PlayerInput& earlier, PlayerInput later);

struct OnlineInput {
    struct SaveOutcome {
        std::string slot;
        /// Empty if it was written.
        std::string problem;

        bool operator==(const SaveOutcome&) const = default;
    };

    /// None for a number that no one has.
    std::array<std::optional<PlayerInput>, max_players> players;
    /// The host's `os.time` at tick zero.
    double start_time = 0;
    /// The saves that the host has finished since the tick before.
    std::vector<SaveOutcome> saves;

    /// The player with the lowest number, or null.
    const PlayerInput* lead() const;

    bool operator==(const OnlineInput&) const = default;
};

OnlineInput continued(OnlineInput input);

/// The record of a tick with this input.
InputRecord to_record(std::shared_ptr<const OnlineInput> input);

} // namespace cairn
