#include "callbacks.hpp"

#include <cairn/core/text.hpp>

#include <array>

namespace cairn {
namespace {

/// One wrong letter in these makes no other word.
constexpr std::array<std::string_view, 15> unmistakable{
    "update",
    "late_update",
    "frame_update",
    "shutdown",
    "on_collision_enter",
    "on_collision_exit",
    "on_trigger_enter",
    "on_trigger_exit",
    "on_joint_break",
    "on_animation_event",
    "on_animation_end",
    "on_unreachable",
    "on_sound_end",
    "on_save_failed",
    "on_load_failed",
};

/// A letter away from these lie a game's own names, such as `unit` and `on_charge`.
constexpr std::array<std::string_view, 7> brief{"init",      "on_arrived", "on_click", "on_change",
                                                "on_submit", "on_load",    "on_saved"};

std::string letters_of(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase(letters, '_');
    return letters;
}

} // namespace

std::optional<std::string_view> callback_meant_by(std::string_view method) {
    const std::string written = letters_of(method);
    for (const std::string_view callback : brief) {
        if (method != callback && written == letters_of(callback)) {
            return callback;
        }
    }
    for (const std::string_view callback : unmistakable) {
        // With a letter more it is another word, as `updates` is.
        if (!method.starts_with(callback) && edit_distance(written, letters_of(callback)) <= 1) {
            return callback;
        }
    }
    return std::nullopt;
}

} // namespace cairn
