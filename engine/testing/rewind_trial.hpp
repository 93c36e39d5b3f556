#pragma once

#include "world_fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/state/save.hpp>

namespace cairn {

/// A seeded check that rewinds, loads and local entities change nothing about a run of random play.
struct RewindTrial {
    /// A field to set, or a method to call, with its value or its list of arguments in JSON.
    struct Action {
        std::string part;
        std::string member;
        std::string json;
        bool was_accepted = false;
    };

    World& world;
    /// Descriptions in JSON.
    std::vector<std::string> spawns;
    std::vector<Action> actions;
    /// Runs the systems for one tick.
    std::function<void(Random&)> step;
    /// Adds what a game or a renderer could see beside the fields, the poses and the hashed state.
    std::function<void(Hasher&)> observe = [](Hasher&) {};

    void run(std::uint64_t seeds, int ticks = 80, int jumps = 80) {
        const SharedSnapshot start = ok(take_snapshot(world));
        for (std::uint64_t seed = 1; seed <= seeds && !testing::Test::HasFailure(); ++seed) {
            ok(rewind(world, *start));
            run_seed(seed, ticks, jumps);
        }
        for (const Action& action : actions) {
            EXPECT_TRUE(action.was_accepted) << action.part << '.' << action.member << ' ' << action.json;
        }
    }

    /// A line for each section of the shared state, so that a failure names the one that differs.
    std::string state() const {
        const AccessScope scope(world, Access::shared);
        std::string lines;
        const auto add = [&](std::string_view name, const std::function<void(Hasher&)>& fill) {
            Hasher hasher;
            fill(hasher);
            lines += fmt("{} {:x}\n", name, hasher.finish());
        };
        for (const auto& store : world.parts.registered()) {
            add(store->name(), [&](Hasher& hasher) { ok(store->hash(hasher)); });
        }
        for (const SaveHooks& hooks : world.save_hooks) {
            if (hooks.hash != nullptr) {
                add(hooks.name, [&](Hasher& hasher) { hooks.hash(world, hasher); });
            }
        }
        for (const Function& property : world.functions) {
            if (persistent_setter(property, world.functions) != nullptr) {
                add(property.name, [&](Hasher& hasher) { hash(hasher, ok(property.invoke({world, {}}, {}))); });
            }
        }
        add("poses", [&](Hasher& hasher) {
            for (const Entity entity : world.entities.all(Side::shared)) {
                hasher.add(entity);
                hasher.add(world.transforms.local(entity));
            }
        });
        add("observed", observe);
        return lines;
    }

private:
    static std::size_t pick(Random& random, std::size_t count) { return random.next_bits() % count; }

    void run_seed(std::uint64_t seed, int ticks, int jumps) {
        std::vector snapshots{ok(take_snapshot(world))};
        std::vector unbroken{state()};
        for (int tick = 0; tick < ticks; ++tick) {
            play_tick(seed);
            snapshots.push_back(ok(take_snapshot(world)));
            unbroken.push_back(state());
        }
        Random random{~seed};
        for (int jump = 0; jump < jumps; ++jump) {
            // A future that turns out not to happen.
            for (std::size_t extra = pick(random, 3); extra > 0; --extra) {
                play_tick(random.next_bits());
            }
            const std::size_t target = pick(random, ticks);
            const std::size_t way = pick(random, 6);
            go_to(*snapshots[target], way);
            ASSERT_EQ(state(), unbroken[target]) << "seed " << seed << ", tick " << target << ", way " << way;
            for (std::size_t tick = target + 1; tick < std::min(target + 9, unbroken.size()); ++tick) {
                world.rerunning = tick < target + 4;
                if (!world.rerunning) {
                    const AccessScope scope(world, Access::local);
                    act(random, Side::local);
                    act(random, Side::local);
                }
                play_tick(seed);
                world.rerunning = false;
                ASSERT_EQ(state(), unbroken[tick]) << "seed " << seed << ", from " << target << " to " << tick;
                if (pick(random, 2) == 0) {
                    snapshots[tick] = ok(take_snapshot(world));
                }
            }
        }
    }

    void go_to(const Snapshot& snapshot, std::size_t way) const {
        if (way > 1) {
            ok(rewind(world, snapshot));
            return;
        }
        prepare_to_save(snapshot);
        if (way == 0) {
            ok(restore_world(world, ok(save_snapshot(snapshot))));
            return;
        }
        SavedWorld damaged = to_saved_world(snapshot);
        if (!damaged.parts.empty()) {
            const std::string before = state();
            damaged.parts.back().values.clear();
            EXPECT_FALSE(restore_world(world, ok(to_bytes(damaged, /*compressed=*/false))));
            EXPECT_EQ(state(), before) << "after a failed load";
        }
        ok(rewind(world, snapshot));
    }

    void play_tick(std::uint64_t seed) {
        advance_clock(world);
        Random random{Random{seed}.next_bits() + Random{static_cast<std::uint64_t>(world.tick)}.next_bits()};
        const AccessScope scope(world, Access::shared);
        act(random, Side::shared);
        act(random, Side::shared);
        step(random);
        act(random, Side::shared);
        ok(finish_destruction(world));
    }

    /// Does one random thing to that side's entities. Some are refused, as a script's would be.
    void act(Random& random, Side side) {
        const auto any_of = [&](const std::vector<Entity>& all) {
            return all.empty() ? Entity() : all[pick(random, all.size())];
        };
        const std::vector<Entity> own = world.entities.all(side);
        const Entity entity = any_of(own);
        const std::size_t kind = pick(random, 20);
        if (kind < 2 || own.size() < 4) {
            std::ignore = spawn(world, ok(parse_json(spawns[pick(random, spawns.size())], "trial")));
        } else if (kind == 2) {
            destroy(world, entity);
        } else if (kind == 3) {
            const Entity parent = pick(random, 2) == 0 ? any_of(world.entities.all(Side::shared)) : Entity();
            std::ignore = world.transforms.set_parent(entity, parent, /*keep_world=*/false);
        } else if (kind == 4) {
            world.hierarchy.set_visible(entity, pick(random, 3) != 0);
        } else if (kind < 7) {
            world.transforms.edit(entity).position = {random.next(), random.next(), -1 - random.next()};
            if (kind == 5) {
                world.transforms.mark_teleported(entity);
            }
        } else {
            Action& action = actions[pick(random, actions.size())];
            PartStore& store = *ok(world.parts.find(action.part));
            std::vector<Entity> owners = own;
            std::erase_if(owners, [&](Entity each) { return !store.has(each); });
            if (const Entity owner = any_of(owners)) {
                const Value value = ok(parse_json(action.json, "trial"));
                const Result<std::size_t> field = store.schema().find(action.member);
                const Status done = field ? set_field(world, owner, store, *field, value, entity_lookup(world))
                                          : call_part(world, owner, store, action.member, value.as<List>());
                action.was_accepted |= done && (field || store.handles(action.member));
            }
        }
    }
};

} // namespace cairn
