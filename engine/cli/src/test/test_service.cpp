#include "test_service.hpp"

#include <cairn/input/input_state.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/ui/ui.hpp>
#include <cairn/visuals/camera.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

struct Hold {
    double value = 1;
    std::optional<int> player;

    static const Record& schema() {
        static const Record record{"Hold", "", {field<&Hold::value>("value", ""), field<&Hold::player>("player", "")}};
        return record;
    }
};

TestHands& hands_of(const Self& self) {
    return *self.world.service<TestHands>();
}

Status declare(const Self& self, std::string name, TestSetUp set_up) {
    if (std::ranges::contains(std::views::keys(hands_of(self).declared), name)) {
        return fail("this file already has a test named '{}'", name);
    }
    hands_of(self).declared.emplace_back(std::move(name), std::move(set_up));
    return {};
}

Status step(const Self& self, int ticks) {
    if (self.world.exit_code) {
        return fail("the game has quit, so it has no more ticks");
    }
    hands_of(self).ticks_wanted = ticks;
    return ticks >= 0 ? Status() : fail("test.step: ticks cannot be negative, got {}", ticks);
}

void release(const Self& self, const std::string& name) {
    TestHands& hands = hands_of(self);
    if (const auto held = hands.held.extract(name)) {
        set_control(hands.input, held.mapped().first, held.mapped().second, 0);
    }
}

/// Tries each control in turn on the game's own bindings, so that it holds whatever they have been changed to.
Status hold(const Self& self, const std::string& name, std::optional<Hold> options) {
    const Hold wish = options.value_or(Hold());
    Input trial = self.world.input;
    CAIRN_TRY(trial.read(name, wish.player));
    release(self, name);
    const auto nearness = [&](Control control, int gamepad, double value) {
        trial.records = {};
        set_control(trial.records.current, control, gamepad, value);
        const double read = trial.read(name, wish.player)->value;
        // Of two that do equally well, a key is taken before a gamepad.
        return read * wish.value > 0 ? 1 / (1 + std::abs(read - wish.value)) - (is_on_gamepad(control) ? 1e-6 : 0) : 0;
    };
    double best = 0;
    std::tuple<Control, int, double> chosen;
    for (const Control control : std::views::values(controls_by_name())) {
        if (!trial.depends_on(name, control)) {
            continue;
        }
        for (int gamepad = 0; gamepad < (is_on_gamepad(control) ? max_gamepads : 1); ++gamepad) {
            for (const double value : {wish.value, -wish.value}) {
                if (const double near = nearness(control, gamepad, value); near > best) {
                    best = near;
                    chosen = {control, gamepad, value};
                }
            }
        }
    }
    if (best == 0) {
        return fail("no control makes '{}' {}", name, wish.value);
    }
    const auto [control, gamepad, value] = chosen;
    set_control(hands_of(self).input, control, gamepad, value);
    hands_of(self).held[name] = {control, gamepad};
    return {};
}

Result<Vec2> pixel_of(World& world, const Value& target) {
    if (const auto* pixel = target.get_if<Vec3>()) {
        return Vec2(*pixel);
    }
    if (target.get_if<Entity>() == nullptr && target.get_if<std::string>() == nullptr) {
        return fail("expected an entity, its name, or a vec3 of pixels, got {}", describe(target));
    }
    const Result<Entity> entity = entity_lookup(world)(target);
    CAIRN_TRY(entity);
    if (!world.hierarchy.shown(*entity)) {
        return fail("entity {} is hidden", world.entities.label(*entity));
    }
    if (const std::optional<Vec2> centre = centre_of_widget(world, *entity)) {
        return *centre;
    }
    const Vec2 picture = world.input.records.current.viewport;
    const std::optional<Vec2> place = project(current_view(world), picture, world.transforms.world_position(*entity));
    if (is_widget(world, *entity) || !place || *place != glm::clamp(*place, Vec2(0), picture)) {
        return fail("entity {} is not in the picture", world.entities.label(*entity));
    }
    return *place;
}

Status point_at(const Self& self, const Value& target) {
    const Result<Vec2> pixel = pixel_of(self.world, target);
    CAIRN_TRY(pixel);
    if (!(glm::length(*pixel) < 1e9)) {
        return fail("{} is no place in a picture", describe(target));
    }
    InputRecord& input = hands_of(self).input;
    input.mouse_position = *pixel;
    return {};
}

void type(const Self& self, const std::string& text) {
    hands_of(self).input.text += text;
}

Status screenshot(const Self& self, const std::string& name) {
    CAIRN_TRY(check_storage_name("a screenshot", name));
    hands_of(self).screenshot_wanted = name;
    return {};
}

std::optional<int> exit_code(const Self& self) {
    return self.world.exit_code;
}

} // namespace

const Record& TestSetUp::schema() {
    static const Record record{
        "TestSetUp",
        "",
        {
            field<&TestSetUp::seed>("seed", "", {.range = Range{0, 0x1p53}}),
            field<&TestSetUp::size>("size", "", {.range = Range{1, 16384}}),
            field<&TestSetUp::replay>("replay", ""),
            field<&TestSetUp::unchecked>("unchecked", ""),
        },
    };
    return record;
}

void add_test_hands(World& world) {
    using enum Effect;
    world.add_service<TestHands>();
    world.functions.append_range(std::array{
        function<declare>("runtime.declare_test", {"name", "options"}, reads, ""),
        function<step>("runtime.test_step", {"ticks"}, reads, ""),
        function<hold>("runtime.test_hold", {"name", "options"}, reads, ""),
        function<release>("runtime.test_release", {"name"}, reads, ""),
        function<point_at>("runtime.test_point_at", {"target"}, reads, ""),
        function<type>("runtime.test_type", {"text"}, reads, ""),
        function<screenshot>("runtime.test_screenshot", {"name"}, reads, ""),
        function<exit_code>("runtime.test_exit_code", {}, reads, ""),
    });
}

} // namespace cairn
