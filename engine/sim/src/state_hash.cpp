#include <cairn/sim/sim.hpp>

#include <cairn/core/hash.hpp>
#include <cairn/state/save.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// Adding zero makes -0 into 0: compiled and interpreted Lua do not always agree on which they give.
void hash_poses(const World& world, std::span<const Entity> entities, Hasher& hasher) {
    for (const Entity entity : entities) {
        auto numbers = std::bit_cast<std::array<double, sizeof(Pose) / sizeof(double)>>(world.transforms.local(entity));
        for (double& number : numbers) {
            number += 0.0;
        }
        hasher.add(numbers);
    }
}

void hash_entities(const World& world, std::span<const Entity> entities, Hasher& hasher) {
    for (const Entity entity : entities) {
        hasher.add(entity);
        hasher.add(world.hierarchy.parent(entity));
        hasher.add(world.hierarchy.visible(entity));
        hasher.add_text(world.entities.name(entity));
        for (const std::string& tag : world.entities.tags(entity)) {
            hasher.add_text(tag);
        }
    }
}

} // namespace

Result<StateHashes> state_hashes(World& world) {
    const AccessScope scope(world, Access::shared);
    StateHashes hashes;
    Status status;
    const std::uint64_t of_nothing = Hasher().finish();
    // What is empty is left out, so that a part which no entity has changes no hash.
    const auto add = [&](std::string name, const auto& fill) {
        Hasher hasher;
        fill(hasher);
        if (const std::uint64_t hash = hasher.finish(); hash != of_nothing) {
            hashes.emplace_back(std::move(name), hash);
        }
    };

    const auto stores = world.parts.ordered();
    for (PartStore* store : *stores) {
        add(store->name(), [&](Hasher& hasher) { status = store->hash(hasher); });
        CAIRN_TRY(status);
    }
    const std::vector<Entity> entities = world.entities.all(Side::shared);
    add("transforms", [&](Hasher& hasher) { hash_poses(world, entities, hasher); });
    add("entities", [&](Hasher& hasher) { hash_entities(world, entities, hasher); });
    add("timers", [&](Hasher& hasher) { world.timers.hash(world, hasher); });
    add("math.random", [&](Hasher& hasher) { hasher.add(world.random.state); });
    add("time", [&](Hasher& hasher) { hasher.add(std::array{static_cast<double>(world.tick), world.game_ticks}); });
    for (const SaveHooks& hooks : world.save_hooks) {
        if (hooks.hash != nullptr) {
            add(hooks.name, [&](Hasher& hasher) { hooks.hash(world, hasher); });
        }
    }
    for (const Function& property : world.functions) {
        if (persistent_setter(property, world.functions) != nullptr) {
            const Result<Value> value = property.invoke({world, {}}, {});
            CAIRN_TRY(value);
            add("cairn." + property.name, [&](Hasher& hasher) { hash(hasher, *value); });
        }
    }
    return hashes;
}

Result<std::uint64_t> state_hash(World& world) {
    return state_hashes(world).transform([](const StateHashes& hashes) {
        Hasher hasher;
        for (const auto& [name, hash] : hashes) {
            hasher.add_text(name);
            hasher.add(hash);
        }
        return hasher.finish();
    });
}

} // namespace cairn
