#include <cairn/sim/sim.hpp>

#include <cairn/animation/animation.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/navigation/navigation.hpp>
#include <cairn/terrain/terrain.hpp>
#include <cairn/ui/text.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {

Status set_up_world(World& world, const Settings& settings, JobPool& jobs, std::uint64_t seed) {
    world.dt = 1 / settings.tick_rate;
    world.random = {seed};
    CAIRN_TRY(world.input.configure(settings.input));
    CAIRN_TRY(add_visuals(world));
    CAIRN_TRY(add_ui(world));
    CAIRN_TRY(add_animation(world, jobs));
    CAIRN_TRY(add_terrain(world, jobs));
    CAIRN_TRY(add_navigation(world));
    return add_physics(world, settings.physics, jobs);
}

Status tick(World& world, const InputRecord& input) {
    ++world.tick;
    world.input.advance(input);
    for (const auto& store : world.parts.registered()) {
        store->begin_tick();
    }

    CAIRN_TRY(run_phase(world, Phase::update, world.dt));
    CAIRN_TRY(world.timers.fire_due(world));
    CAIRN_TRY(step_navigation(world));
    CAIRN_TRY(step_animation(world));
    CAIRN_TRY(step_physics(world));
    CAIRN_TRY(send_collisions(world));
    CAIRN_TRY(send_arrivals(world));
    CAIRN_TRY(send_animation_events(world));
    CAIRN_TRY(run_phase(world, Phase::late_update, world.dt));
    CAIRN_TRY(finish_destruction(world));

    tidy_queries(world);
    // A body that was moved since the step must count as teleported in this tick's frames, not the next one's.
    return sync_physics(world);
}

Result<std::uint64_t> state_hash(World& world) {
    Hasher hasher;
    hasher.add(world.tick);
    hasher.add(world.random.state);
    world.timers.hash(hasher);
    hash_terrain(world, hasher);
    hash_navigation(world, hasher);
    // A property that can be set, such as gravity, is state that no part holds.
    for (const Function& property : world.functions) {
        if (property.form == Form::getter && is_writable(property, world.functions)) {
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
