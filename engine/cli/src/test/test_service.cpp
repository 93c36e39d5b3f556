#include "test_service.hpp"

#include <cairn/input/input_state.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/script/script.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/storage.hpp>
#include <cairn/ui/ui.hpp>
#include <cairn/visuals/camera.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

struct HoldOptions {
    double value = 1;
    std::optional<int> player;

    static const Record& schema() {
        static const Record record{
            "Hold", "", {field<&HoldOptions::value>("value", ""), field<&HoldOptions::player>("player", "")}};
        return record;
    }
};

TestService& service_of(const Self& self) {
    return *self.world.service<TestService>();
}

Status declare(const Self& self, std::string name, TestSetUp set_up) {
    if (std::ranges::contains(service_of(self).declared, name, &DeclaredTest::name)) {
        return fail("this file already has a test named '{}'", name);
    }
    service_of(self).declared.emplace_back(std::move(name), std::move(set_up));
    return {};
}

Status step(const Self& self, int ticks) {
    if (self.world.exit_code) {
        return fail("the game has quit, so it has no more ticks");
    }
    service_of(self).requested_ticks = ticks;
    return ticks >= 0 ? Status() : fail("test.step: ticks cannot be negative, got {}", ticks);
}

/// Online, the machine that has the player. Otherwise the test's own.
Result<World*> machine_of(const Self& self, std::optional<int> player) {
    if (!player || !self.world.input.is_online() || net_service(self.world).local_player == player) {
        return &self.world;
    }
    const std::vector<World*>& guests = service_of(self).guests;
    const auto found = std::ranges::find_if(guests, [&](const World* guest) {
        return guest->input.is_online() && net_service(*guest).local_player == player;
    });
    return found != guests.end() ? Result<World*>(*found) : fail("no machine has player {}", *player);
}

/// For every player, unless one is given.
void release_on(World& world, const std::string& name, std::optional<int> player) {
    TestService& service = *world.service<TestService>();
    std::erase_if(service.held, [&](const auto& held) {
        const bool matches =
            held.first.first == name && (!player || held.first.second == 0 || held.first.second == player);
        if (matches) {
            set_control(service.input, held.second.first, held.second.second, 0);
        }
        return matches;
    });
}

Status release(const Self& self, const std::string& name, std::optional<HoldOptions> options) {
    const std::optional<int> player = options.value_or(HoldOptions()).player;
    for (World* guest : player ? std::vector<World*>() : service_of(self).guests) {
        release_on(*guest, name, player);
    }
    return machine_of(self, player).transform([&](World* world) { release_on(*world, name, player); });
}

/// Holds an action by trying each control against the game's current bindings, so that it works after rebinding.
Status hold(const Self& self, const std::string& name, std::optional<HoldOptions> options) {
    HoldOptions request = options.value_or(HoldOptions());
    const Result<World*> machine = machine_of(self, request.player);
    CAIRN_TRY(machine);
    World& world = **machine;
    // Online, all of a machine's devices are its player's.
    request.player = world.input.is_online() ? std::nullopt : request.player;
    const Input::OwnView view(world.input);
    Input scratch_input = world.input;
    CAIRN_TRY(scratch_input.read(name, request.player));
    release_on(world, name, request.player);
    const auto score_of = [&](Control control, int gamepad, double value) {
        scratch_input.records = {};
        set_control(scratch_input.records.current, control, gamepad, value);
        const double read = scratch_input.read(name, request.player)->value;
        if (value == request.value && control.kind == Control::Kind::gamepad_axis &&
            std::abs(value) <= scratch_input.dead_zone()) {
            return 1e-9;
        }
        // If two controls score equally, the first player's is preferred, and then a key to a gamepad.
        const bool is_anothers = !request.player && scratch_input.read(name, 1)->value == 0;
        const double penalty = (is_anothers ? 1e-5 : 0) + (is_on_gamepad(control) ? 1e-6 : 0);
        return read * request.value > 0 ? 1 / (1 + std::abs(read - request.value)) - penalty : 0;
    };
    double best = 0;
    std::tuple<Control, int, double> chosen;
    for (const Control control : std::views::values(controls_by_name())) {
        if (!scratch_input.depends_on(name, control)) {
            continue;
        }
        for (int gamepad = 0; gamepad < (is_on_gamepad(control) ? max_gamepads : 1); ++gamepad) {
            for (const double value : {request.value, -request.value}) {
                if (const double score = score_of(control, gamepad, value); score > best) {
                    best = score;
                    chosen = {control, gamepad, value};
                }
            }
        }
    }
    if (best == 0) {
        return fail("no control makes '{}' {}", name, request.value);
    }
    const auto [control, gamepad, value] = chosen;
    TestService& service = *world.service<TestService>();
    set_control(service.input, control, gamepad, value);
    service.held[{name, request.player.value_or(0)}] = {control, gamepad};
    return {};
}

void request_link(const Self& self, std::optional<TestLink> link) {
    service_of(self).requested_link = link.value_or(TestLink());
}

Result<std::string> run_on(const Self& self, int machine, const std::string& line) {
    const std::vector<World*>& guests = service_of(self).guests;
    if (machine < 1 || machine > 1 + std::ssize(guests)) {
        return fail("test.on: there is no machine {}: they are numbered 1 to {}", machine, 1 + guests.size());
    }
    World& world = machine == 1 ? self.world : *guests[machine - 2];
    const Input::OwnView view(world.input);
    Result<std::string> result = evaluate(world, line, {});
    CAIRN_TRY(machine == 1 ? Status() : finish_destruction(world));
    return result;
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
        if (is_missed_by_captured_pointer(world, *entity)) {
            return fail("the pointer is captured, so the middle of the picture points: turn the camera to entity {}",
                        world.entities.label(*entity));
        }
        return *centre;
    }
    const Vec2 viewport = world.input.records.current.viewport;
    const std::optional<Vec2> pixel_position =
        project(current_view(world), viewport, world.transforms.world_position(*entity));
    if (is_widget(world, *entity) || !pixel_position ||
        *pixel_position != glm::clamp(*pixel_position, Vec2(0), viewport)) {
        return fail("entity {} is not in the picture", world.entities.label(*entity));
    }
    return *pixel_position;
}

Status point_at(const Self& self, const Value& target) {
    const Input::OwnView view(self.world.input);
    const Result<Vec2> pixel = pixel_of(self.world, target);
    CAIRN_TRY(pixel);
    if (!(glm::length(*pixel) < 1e9)) {
        return fail("{} is not a position in the picture", describe(target));
    }
    InputRecord& input = service_of(self).input;
    input.mouse_position = *pixel;
    return {};
}

void type_text(const Self& self, const std::string& text) {
    service_of(self).input.text += text;
}

Status screenshot(const Self& self, const std::string& name) {
    CAIRN_TRY(check_storage_name("a screenshot", name));
    service_of(self).requested_screenshot = name;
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

const Record& TestLink::schema() {
    static const Record record{
        "TestLink",
        "",
        {
            field<&TestLink::players>("players", "", {.range = Range{1, max_players}}),
            field<&TestLink::lag>("lag", "", {.range = Range{0, 2000}}),
            field<&TestLink::jitter>("jitter", "", {.range = Range{0, 2000}}),
            field<&TestLink::loss>("loss", "", {.range = Range{0, 100}}),
        },
    };
    return record;
}

void add_test_service(World& world) {
    using enum Effect;
    world.add_service<TestService>();
    world.functions.append_range(std::array{
        function<declare>("runtime.declare_test", {"name", "options"}, reads, ""),
        function<step>("runtime.test_step", {"ticks"}, reads, ""),
        function<hold>("runtime.test_hold", {"name", "options"}, reads, ""),
        function<release>("runtime.test_release", {"name", "options"}, reads, ""),
        function<request_link>("runtime.test_go_online", {"options"}, reads, ""),
        function<run_on>("runtime.test_on", {"machine", "line"}, runs_parts, ""),
        function<point_at>("runtime.test_point_at", {"target"}, reads, ""),
        function<type_text>("runtime.test_type", {"text"}, reads, ""),
        function<screenshot>("runtime.test_screenshot", {"name"}, reads, ""),
        function<exit_code>("runtime.test_exit_code", {}, reads, ""),
    });
}

} // namespace cairn
