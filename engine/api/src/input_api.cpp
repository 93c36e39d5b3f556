#include "function_tables.hpp"

#include <cairn/input/input_queue.hpp>

namespace cairn {
namespace {

using Reading = Input::Reading;

/// Without what the interface has consumed, or is about to.
const Input& game_input(World& world) {
    auto* filter = world.frame_undo ? world.service<PendingInputFilter>() : nullptr;
    if (filter != nullptr && !std::exchange(filter->is_applied, true)) {
        world.frame_undo->emplace_back([filter] { filter->is_applied = false; });
        filter->remove_consumed(world, world.input.records.current);
        world.input.records.previous = world.input.records.current;
    }
    return world.input;
}

Result<bool> down(const Self& self, const std::string& name, std::optional<int> player) {
    return game_input(self.world).read(name, player).transform([](Reading reading) { return reading.down; });
}

Result<bool> pressed(const Self& self, const std::string& name, std::optional<int> player) {
    return game_input(self.world).read(name, player).transform([](Reading reading) {
        return reading.down && !reading.was_down;
    });
}

Result<bool> was_released(const Self& self, const std::string& name, std::optional<int> player) {
    return game_input(self.world).read(name, player).transform([](Reading reading) {
        return reading.was_down && !reading.down;
    });
}

Result<double> axis(const Self& self, const std::string& name, std::optional<int> player) {
    return game_input(self.world).read(name, player).transform([](Reading reading) { return reading.value; });
}

template <auto Read>
auto of_any_player(const Self& self, const std::string& name) -> decltype(Read(self, name, std::nullopt)) {
    return Read(self, name, std::nullopt);
}

Result<Vec3> player_pointer(const Self& self, const std::string& property, int player) {
    return game_input(self.world).devices_of(player).transform([&](const InputRecord* devices) {
        return Vec3(property == "mouse_position" ? devices->mouse_position
                    : property == "mouse_delta"  ? devices->mouse_delta
                                                 : Vec2(devices->viewport),
                    0);
    });
}

int player_count(const Self& self) {
    return self.world.input.player_count();
}

Vec3 mouse_position(const Self& self) {
    return {self.world.input.records.current.mouse_position, 0};
}

Vec3 mouse_delta(const Self& self) {
    return {game_input(self.world).records.current.mouse_delta, 0};
}

double wheel(const Self& self) {
    return game_input(self.world).records.current.wheel;
}

bool relative_mouse(const Self& self) {
    return self.world.input.relative_mouse;
}

void set_relative_mouse(const Self& self, bool relative) {
    self.world.input.relative_mouse = relative;
}

Vec3 window_size(const Self& self) {
    return {Vec2(self.world.input.records.current.viewport), 0};
}

} // namespace

std::vector<Function> input_functions() {
    using enum Effect;
    return {
        function<of_any_player<down>>("input.down", {"action"}, reads, "Whether an action, key or button is held."),
        function<of_any_player<pressed>>("input.pressed", {"action"}, reads, "Whether it went down in this tick."),
        function<of_any_player<was_released>>("input.released", {"action"}, reads, "Whether it came up in this tick."),
        function<of_any_player<axis>>("input.axis", {"axis"}, reads,
                                      "From -1 to 1 for keys and sticks, plus pixels or notches for the mouse."),
        // For `input.player(n)`.
        function<down>("runtime.player_down", {"action", "player"}, reads, ""),
        function<pressed>("runtime.player_pressed", {"action", "player"}, reads, ""),
        function<was_released>("runtime.player_released", {"action", "player"}, reads, ""),
        function<axis>("runtime.player_axis", {"axis", "player"}, reads, ""),
        function<player_pointer>("runtime.player_pointer", {"property", "player"}, reads, ""),
        getter<player_count>("input.player_count", "How many players there can be. `cairn.input.player(n)` has `down`, "
                                                   "`pressed`, `released`, `axis` and `connected` for one."),
        getter<mouse_position>("input.mouse_position", "In pixels from the top left, with z = 0."),
        getter<mouse_delta>("input.mouse_delta",
                            "Motion in this tick. In `frame_update`, the motion that no tick has had yet."),
        getter<wheel>("input.wheel", "Notches turned in this tick; away from the player is positive."),
        getter<relative_mouse>("input.relative_mouse", "Hides and holds the pointer, so that motion has no edge."),
        setter<set_relative_mouse>("input.relative_mouse", writes),
        getter<window_size>("window.size", "The picture's width and height in pixels, with z = 0."),
    };
}

} // namespace cairn
