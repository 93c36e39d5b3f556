#include <cairn/sim/sim.hpp>

#include <cairn/animation/animation.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/profile.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/terrain/terrain.hpp>
#include <cairn/visuals/particles.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/queries.hpp>
#include <cairn/world/save.hpp>

namespace cairn {

Status set_up_world(World& world, const Settings& settings, JobPool& jobs, std::uint64_t seed) {
    world.dt = world.tick_length = 1 / settings.tick_rate;
    world.random = {seed};
    CAIRN_TRY(add_visuals(world));
    CAIRN_TRY(add_particles(world, jobs));
    CAIRN_TRY(add_sound(world, settings.sound));
    CAIRN_TRY(add_ui(world, settings.window, settings.input));
    CAIRN_TRY(add_animation(world, jobs));
    CAIRN_TRY(add_terrain(world, jobs));
    CAIRN_TRY(add_navigation(world));
    return add_physics(world, settings.physics, jobs);
}

Status tick(World& world, const InputRecord& input) {
    const auto run = [&](std::string_view name, Status (*system)(World&)) {
        const Zone zone(world.profile, Profile::Group::system, name);
        return system(world);
    };

    advance_clock(world);
    for (const auto& store : world.parts.registered()) {
        store->begin_tick();
    }
    CAIRN_TRY(take_input(world, input));

    CAIRN_TRY(run_phase(world, Phase::update, world.tick_length));
    CAIRN_TRY(world.timers.fire_due(world));
    if (world.dt > 0) {
        CAIRN_TRY(run("navigation", step_navigation));
        CAIRN_TRY(run("animation", step_animation));
        CAIRN_TRY(run("physics", step_physics));
        CAIRN_TRY(run("events", send_collisions));
        CAIRN_TRY(run("events", send_arrivals));
        CAIRN_TRY(run("events", send_animation_events));
    }
    CAIRN_TRY(run_phase(world, Phase::late_update, world.tick_length));
    if (world.dt > 0) {
        CAIRN_TRY(run("particles", step_particles));
    }
    CAIRN_TRY(run("sound", step_sound));
    CAIRN_TRY(run("destruction", finish_destruction));
    CAIRN_TRY(run("interface", lay_out_ui));

    tidy_queries(world);
    // A body that was moved since the step must count as teleported in this tick's frames, not the next one's.
    return sync_physics(world);
}

Result<std::uint64_t> state_hash(World& world) {
    Hasher hasher;
    hasher.add(world.tick);
    hasher.add(world.random.state);
    world.timers.hash(world, hasher);
    for (const Keeper& keeper : world.keepers) {
        if (keeper.hash != nullptr) {
            keeper.hash(world, hasher);
        }
    }
    // A property that can be set, such as gravity, is state that no part holds.
    for (const Function& property : world.functions) {
        if (lasting_setter(property, world.functions) != nullptr) {
            Result<Value> value = property.invoke({world, {}}, {});
            CAIRN_TRY(value);
            hash(hasher, *value);
        }
    }
    for (const Entity entity : world.entities.all()) {
        hasher.add(entity);
        hasher.add(world.hierarchy.parent(entity));
        hasher.add(world.hierarchy.visible(entity));
        hasher.add(world.transforms.local(entity));
        hasher.add_text(world.entities.name(entity));
        for (const std::string& tag : world.entities.tags(entity)) {
            hasher.add_text(tag);
        }
    }
    const auto stores = world.parts.ordered();
    for (PartStore* store : *stores) {
        hasher.add_text(store->name());
        CAIRN_TRY(store->hash(hasher));
    }
    return hasher.finish();
}

} // namespace cairn
