#pragma once

#include "fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/physics/character.hpp>
#include <cairn/physics/joint.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/state/save.hpp>
#include <cairn/terrain/terrain.hpp>

namespace cairn {

/// Logs every event with its tick.
struct EventLog {
    std::string text;

    static const Record& schema() {
        static const Record record{"EventLog", "", {field<&EventLog::text>("text", "")}};
        return record;
    }
    template <char Sign>
    static void note(const Self& self, Entity other) {
        part_of<EventLog>(self).text += fmt("{}{}@{} ", Sign, other.index, self.world.tick);
    }
    static std::vector<Function> methods() {
        return {function<note<'+'>>("on_collision_enter", {"other"}, Effect::writes, ""),
                function<note<'-'>>("on_collision_exit", {"other"}, Effect::writes, ""),
                function<note<'['>>("on_trigger_enter", {"other"}, Effect::writes, ""),
                function<note<']'>>("on_trigger_exit", {"other"}, Effect::writes, ""),
                function<note<'!'>>("on_joint_break", {"joint"}, Effect::writes, "")};
    }
};

/// A scene that uses every physics feature, scripted by the tick number alone.
struct TestScene {
    explicit TestScene(int threads, const PhysicsSettings& settings = {}) : jobs(threads) {
        ok(add_terrain(world, jobs));
        ok(add_physics(world, settings, jobs));
        ok(register_part<EventLog>(world));
    }

    Entity make(std::string_view json) { return ok(spawn(world, ok(parse_json(json, "test")))); }
    Entity named(const std::string& name) const { return world.entities.find(name); }

    template <class Part>
    void set(const std::string& name, const char* field, Value value) {
        ok(set_field(world, named(name), store_of<Part>(world), ok(Part::schema().find(field)), std::move(value),
                     entity_lookup(world)));
    }

    void add_land() {
        const Function& flat = *std::ranges::find(world.functions, "heightmap.new", &Function::name);
        List arguments{Map{{"width", 65}, {"height", 65}}};
        ok(conform_arguments(flat, arguments, {}));
        ok(spawn(world,
                 Map{{"name", "land"}, {"Terrain", Map{{"heightmap", ok(flat.invoke({world, {}}, arguments))}}}}));
    }

    /// The default number of balls makes each step use the worker threads.
    void build(int balls = 64) {
        add_land();
        make(R"({"name": "sleeper", "position": [20, 0.5, 20], "Body": {}, "EventLog": {}})");
        make(R"({"name": "idler", "position": [-20, 0, 20], "Character": {}, "EventLog": {}})");
        make(R"({"name": "lift", "position": [10, 1, 0], "scale": [4, 0.5, 4], "Body": {"motion": "kinematic"}})");
        make(R"({"position": [11, 2, 0], "Body": {}})");
        make(R"({"name": "rider", "position": [9, 1.3, 0], "Character": {}, "EventLog": {}})");
        make(R"({"name": "walker", "position": [-5, 0, 0], "Character": {"desired_velocity": [2, 0, 0]}, "EventLog": {},
                 "children": [{"position": [1, 1, 0], "Trigger": {}, "EventLog": {}},
                              {"position": [0, 1, 1], "Body": {"motion": "kinematic"}}]})");
        make(R"({"position": [0, 2, 0], "scale": [4, 1, 4], "Trigger": {}, "EventLog": {}})");
        make(R"({"name": "wheel", "position": [0, 0.6, 3], "scale": [4, 1, 0.3], "Body": {"mass": 20},
                 "Joint": {"type": "hinge", "motor_speed": 2, "motor_strength": 300}})");
        for (int ball = 0; ball < balls; ++ball) {
            make(fmt(
                R"({{"position": [{}, 0.5, {}], "Body": {{"shapes": [{{"type": "sphere"}}], "can_sleep": false}}}})",
                ball % 8 - 25, ball / 8 - 25));
        }
        for (int link = 0; link < 8; ++link) {
            const char* type = std::array{"ball", "cone", "hinge", "distance"}[link % 4];
            make(fmt(
                R"({{"name": "link{}", "position": [{}, 9, -6], "scale": [0.9, 0.2, 0.2], "Body": {{}},
                         "EventLog": {{}},
                         "Joint": {{"type": "{}", "anchor": [-0.5, 0, 0], "axis": [0, 0, 1], "break_force": {} {}}}}})",
                link, link, type, link == 5 ? 45 : 1e6, link > 0 ? fmt(R"(, "other": "link{}")", link - 1) : ""));
        }
    }

    /// Does what a script would do before the step or, if `late`, after it.
    void run_script(bool late) {
        const auto tick = static_cast<int>(world.tick);
        if (tick % 3 == (late ? 1 : 0)) {
            make(fmt(R"({{"name": "drop{}", "position": [{}, 4, {}], "EventLog": {{}},
                         "Body": {{"shapes": [{{"type": "{}"}}]}}}})",
                     tick, tick % 7 * 0.3 - 1, tick % 5 * 0.3, tick % 2 == 0 ? "box" : "sphere"));
        }
        if (const Entity old = named(fmt("drop{}", tick - 70)); old && !late) {
            destroy(world, old);
        }
        if (!late) {
            world.dt = (tick % 40 < 5 ? 2.5 : 1) / 60;
            return;
        }
        world.transforms.edit(named("lift")).position = {10, 1.5 - std::cos(tick / 20.0) / 2, std::sin(tick / 30.0)};
        set<Character>("walker", "crouch", tick % 50 > 30);
        if (tick == 60) {
            ok(call_part(world, named("rider"), store_of<Character>(world), "jump", List{3}));
            set<Body>("link2", "mass", 3);
            destroy(world, named("link7"));
        }
        if (tick == 90 || tick == 120) {
            world.transforms.edit(named("land")).position.y -= 0.25;
        }
    }

    void play(int ticks) {
        for (int left = ticks; left > 0; --left) {
            ++world.tick;
            run_script(/*late=*/false);
            ok(step_physics(world));
            ok(send_collisions(world));
            run_script(/*late=*/true);
            ok(finish_destruction(world));
            ok(sync_physics(world));
        }
    }

    /// Hashes every pose and every field, including derived fields.
    std::uint64_t hash_all() {
        Hasher hasher;
        for (const Entity entity : world.entities.all()) {
            hasher.add(world.transforms.local(entity));
            for (const auto& store : world.parts.registered()) {
                for (std::size_t field = 0; store->has(entity) && field < store->schema().fields.size(); ++field) {
                    hash(hasher, ok(store->get(store->slot_of(entity), field)));
                }
            }
        }
        return hasher.finish();
    }

    JobPool jobs;
    AssetLibrary assets;
    World world{assets};
};

} // namespace cairn
