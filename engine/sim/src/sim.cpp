#include <cairn/sim/sim.hpp>

#include "senses.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/api/api.hpp>
#include <cairn/core/profile.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/scene/prefab_instances.hpp>
#include <cairn/sim/game_requests.hpp>
#include <cairn/sim/loading.hpp>
#include <cairn/sim/net_service.hpp>
#include <cairn/sim/player_options.hpp>
#include <cairn/terrain/terrain.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/particles.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/tweens.hpp>

namespace cairn {
namespace {

Status fire_local_timers(World& world) {
    const Input::OwnView view(world.input);
    return world.rerunning ? Status() : world.local_timers.fire_due(world);
}

Status run_systems(World& world, const InputRecord& input) {
    const auto run = [&](std::string_view name, Status (*system)(World&)) {
        const ProfileZone zone(world.profile, Profile::Group::system, name);
        return system(world);
    };

    advance_clock(world);
    for (const auto& store : world.parts.registered()) {
        store->begin_tick();
    }
    CAIRN_TRY(handle_ui_input(world, choose_input(world, input)));
    CAIRN_TRY(announce_input(world));

    CAIRN_TRY(run_phase(world, Phase::update, world.tick_length));
    CAIRN_TRY(run("timers", [](World& timed) { return timed.timers.fire_due(timed); }));
    CAIRN_TRY(run("timers", fire_local_timers));
    CAIRN_TRY(run("tweens", step_tweens));
    if (world.dt > 0) {
        CAIRN_TRY(run("navigation", step_navigation));
        CAIRN_TRY(run("animation", step_animation));
        CAIRN_TRY(run("physics", step_physics));
        CAIRN_TRY(run("events", send_collisions));
        CAIRN_TRY(run("events", send_arrivals));
        CAIRN_TRY(run("events", send_animation_events));
    }
    CAIRN_TRY(run_phase(world, Phase::late_update, world.tick_length));
    CAIRN_TRY(run("animation", place_sockets));
    if (world.dt > 0) {
        CAIRN_TRY(run("particles", step_particles));
    }
    CAIRN_TRY(run("interface", step_ui));
    CAIRN_TRY(run("sound", step_sound));
    CAIRN_TRY(refresh_changed_materials(world));
    CAIRN_TRY(run("events", send_pending_exits));
    // Parts that shut down are still within the tick.
    return run("destruction", finish_destruction);
}

} // namespace

Status set_up_world(World& world, const Settings& settings, JobPool& jobs, std::uint64_t seed) {
    world.dt = world.tick_length = 1 / settings.tick_rate;
    world.random = {seed};
    add_world_functions(world);
    add_game_requests(world);
    add_net_service(world);
    world.add_service<Viewer>([&world] { return net_service(world).local_player; });
    add_tweens(world);
    add_prefab_instances(world);
    add_background_loading(world);
    add_sight(world);
    add_rumble(world);
    add_graphics_options(world, settings.graphics);
    CAIRN_TRY(add_visuals(world));
    CAIRN_TRY(add_particles(world, jobs));
    CAIRN_TRY(add_sound(world, settings.sound));
    CAIRN_TRY(add_ui(world, settings.window, settings.input, settings.language));
    CAIRN_TRY(add_animation(world, jobs));
    CAIRN_TRY(add_terrain(world, jobs));
    CAIRN_TRY(add_navigation(world, jobs));
    CAIRN_TRY(add_physics(world, settings.physics, jobs));
    add_player_options(world);
    return {};
}

Status tick(World& world, const InputRecord& input) {
    world.in_tick = true;
    world.access = Access::shared;
    const Status ran = run_systems(world, input);
    world.in_tick = false;
    world.access = Access::any;
    CAIRN_TRY(ran);
    CAIRN_TRY(finish_step(world));
    if (!world.rerunning) {
        muffle_sounds(world);
        advance_loading(world);
    }
    return {};
}

} // namespace cairn
