// After a save is loaded, in the same world or another, the run matches an uninterrupted one bit for bit.
#include "fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/physics/character.hpp>
#include <cairn/physics/joint.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/state/save.hpp>
#include <cairn/terrain/terrain.hpp>

namespace cairn {
namespace {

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
    explicit TestScene(int threads) : jobs(threads) {
        ok(add_terrain(world, jobs));
        ok(add_physics(world, {}, jobs));
        ok(register_part<EventLog>(world));
    }

    Entity make(std::string_view json) { return ok(spawn(world, ok(parse_json(json, "test")))); }
    Entity named(const std::string& name) const { return world.entities.find(name); }

    template <class Part>
    void set(const std::string& name, const char* field, Value value) {
        ok(set_field(world, named(name), store_of<Part>(world), ok(Part::schema().find(field)), std::move(value),
                     entity_lookup(world)));
    }

    void build() {
        const Function& flat = *std::ranges::find(world.functions, "heightmap.new", &Function::name);
        List arguments{Map{{"width", 65}, {"height", 65}}};
        ok(conform_arguments(flat, arguments, {}));
        ok(spawn(world,
                 Map{{"name", "land"}, {"Terrain", Map{{"heightmap", ok(flat.invoke({world, {}}, arguments))}}}}));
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
        // Enough bodies that each step uses the worker threads.
        for (int ball = 0; ball < 64; ++ball) {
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

TEST(PhysicsSaves, ALoadedRunMatchesAnUninterruptedOneAtEveryTick) {
    constexpr int length = 170;
    TestScene uninterrupted(1);
    uninterrupted.build();
    std::vector hashes{uninterrupted.hash_all()};
    for (int tick = 0; tick < length; ++tick) {
        uninterrupted.play(1);
        hashes.push_back(uninterrupted.hash_all());
    }
    EXPECT_TRUE(contains(part_of<EventLog>({uninterrupted.world, uninterrupted.named("link5")}).text, "!"));

    TestScene saver(2);
    saver.build();
    TestScene reused(2);
    for (const int at : {0, 1, 31, 60, 81, 90, 110}) {
        saver.play(at - static_cast<int>(saver.world.tick));
        ASSERT_EQ(saver.hash_all(), hashes[at]) << "saving changed the run";
        const std::string bytes = ok(save_world(saver.world));
        TestScene fresh(1);
        for (TestScene* loader : {&fresh, &reused}) {
            ok(load_world(loader->world, bytes));
            for (int tick = at; tick < at + 60; ++tick) {
                ASSERT_EQ(loader->hash_all(), hashes[tick]) << "saved at " << at << ", now at " << tick;
                loader->play(1);
            }
        }
    }
}

TEST(PhysicsSaves, AnotherBuildStartsFromTheFieldsAndRepeatsNoEvent) {
    TestScene saver(1);
    saver.build();
    saver.play(50);
    TestScene loader(1);
    SaveHooks& hooks = *std::ranges::find(loader.world.save_hooks, "physics", &SaveHooks::name);
    static const SaveHooks real = hooks;
    hooks.prepare = [](World& world, const SavedState& saved) { return real.prepare(world, {saved.state, false}); };
    hooks.restore = [](World& world, const SavedState& saved) { return real.restore(world, {saved.state, false}); };
    ok(load_world(loader.world, ok(save_world(saver.world))));
    saver.play(5);
    loader.play(5);
    for (const char* name : {"sleeper", "idler", "rider", "walker", "wheel", "link3"}) {
        EXPECT_TRUE(near(loader.world.transforms.world_position(loader.named(name)),
                         saver.world.transforms.world_position(saver.named(name)), 0.1))
            << name;
    }
    for (const char* name : {"sleeper", "idler"}) {
        EXPECT_EQ(part_of<EventLog>({loader.world, loader.named(name)}).text,
                  fmt("+{}@1 ", loader.named("land").index));
    }
    EXPECT_FALSE(part_of<Character>({loader.world, loader.named("idler")}).crouching);
}

} // namespace
} // namespace cairn
