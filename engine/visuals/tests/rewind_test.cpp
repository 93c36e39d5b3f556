#include "rewind_trial.hpp"

#include <cairn/core/jobs.hpp>
#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/debug_lines.hpp>
#include <cairn/visuals/emitter.hpp>
#include <cairn/visuals/model_changes.hpp>
#include <cairn/visuals/particles.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/frame.hpp>

#include <chrono>

namespace cairn {
namespace {

class RewoundVisuals : public WorldFixture {
protected:
    RewoundVisuals() {
        ok(add_visuals(world));
        ok(add_particles(world, jobs));
    }

    template <class Part>
    void set(Entity entity, const std::string& field, Value value) {
        ok(set_field(world, entity, store_of<Part>(world), ok(Part::schema().find(field)), std::move(value), {}));
    }

    Result<Value> choose_camera(Entity entity) { return camera_functions().at(1).invoke({world, {}}, List{entity}); }

    JobPool jobs{2};
};

TEST_F(RewoundVisuals, RandomPlayContinuesAsTheUnbrokenRunAndTheRendererIsToldOfEveryChange) {
    // What a renderer would hold for each shared Model, if it read only those that it was told of.
    std::map<std::int32_t, std::string> drawn;
    ModelChangeTracker tracker;
    const auto look_of = [&](Entity entity) {
        const Model& model = part<Model>(entity);
        const Vec3 place = place_of(entity);
        return fmt("{} {} {} {} {} {}", model.asset->pieces.front().mesh->vertices.size(), model.tint.r,
                   model.material_of(model.asset->pieces.front())->material.roughness, place.x, place.y, place.z);
    };
    const auto observe = [&](Hasher& hasher) {
        const ModelChanges& changes = tracker.poll(world);
        for (const std::vector<Entity>* reported : {&changes.changed, &changes.moved}) {
            for (const Entity entity : *reported) {
                const Entity now = world.entities.at(entity.index);
                drawn[entity.index] = now && store_of<Model>(world).has(now) ? look_of(now) : "";
            }
        }
        std::size_t models = 0;
        store_of<Model>(world).each([&](Entity entity, const Model&) {
            EXPECT_EQ(drawn[entity.index], look_of(entity));
            ++models;
            if (!entity.is_local()) {
                hasher.add_text(drawn[entity.index]);
            }
        });
        EXPECT_EQ(std::ranges::count_if(drawn, [](const auto& entry) { return !entry.second.empty(); }), models);
    };
    RewindTrial trial{world,
                      {R"({"Model": {}, "children": [{"Model": {"asset": "core:cone"}, "Light": {}}]})",
                       R"({"Camera": {}})", R"({"Camera": {"current": true}, "Environment": {}, "Decal": {}})",
                       R"({"Particles": {"rate": 300, "lifetime": 0.1, "inherit_velocity": 1}})",
                       R"({"Particles": {"rate": 90, "duration": 0.1, "lifetime": 0.2}, "Model": {}})",
                       R"({"Particles": {"burst": 5, "lifetime": 0.1, "destroy_at_end": true}})"},
                      {{"Model", "tint", "[0.5, 1, 1]"},
                       {"Model", "asset", R"("core:sphere")"},
                       {"Model", "material_changes", R"({"roughness": 0.125})"},
                       {"Model", "material", R"({"roughness": 0.25})"},
                       {"Camera", "current", "true"},
                       {"Camera", "current", "false"},
                       {"Light", "intensity", "3"},
                       {"Environment", "fog", "{}"},
                       {"Decal", "size", "[2, 2, 2]"},
                       {"Particles", "emitting", "true"},
                       {"Particles", "emitting", "false"},
                       {"Particles", "space", R"("local")"},
                       {"Particles", "space", R"("world")"},
                       {"Particles", "emit", "[3]"},
                       {"Particles", "clear", "[]"}},
                      [&](Random& random) { ok(random.next() < 0.9 ? step_particles(world) : Status()); },
                      observe};
    trial.run(12);
}

TEST_F(RewoundVisuals, ARewindReportsOnlyTheModelsThatDiffer) {
    const Entity tinted = make(R"({"Model": {}})");
    const Entity moved = make(R"({"Model": {}})");
    make(R"({"Model": {}})");
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    set<Model>(tinted, "tint", List{1, 0, 0});
    world.transforms.edit(moved).position.x = 1;
    ModelChangeTracker tracker;
    tracker.poll(world);
    ok(rewind(world, *snapshot));
    const ModelChanges& changes = tracker.poll(world);
    EXPECT_FALSE(changes.restarted);
    EXPECT_EQ(changes.changed, std::vector{tinted});
    EXPECT_EQ(changes.moved, std::vector{moved});
}

TEST_F(RewoundVisuals, StillModelsAndIdleEmittersAreNotReadByASnapshotOrARewind) {
    const Value still = ok(parse_json(R"({"Model": {}, "Particles": {}})", "test"));
    for (int count = 0; count < 20'000; ++count) {
        ok(spawn(world, still));
    }
    ok(step_particles(world));
    const auto seconds_for_a_round = [&] {
        const auto start = std::chrono::steady_clock::now();
        ok(rewind(world, *ok(take_snapshot(world))));
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    // The first reads everything.
    const double first = seconds_for_a_round();
    const double later = std::min({seconds_for_a_round(), seconds_for_a_round(), seconds_for_a_round()});
    RecordProperty("microseconds", static_cast<int>(later * 1e6));
    EXPECT_LT(later, first / 100);
}

TEST_F(RewoundVisuals, ALocalEmitterIsLeftAloneByRewindsLoadsAndRepeatedTicks) {
    const Entity sparks = make(R"({"local_only": true, "Particles": {"rate": 60}})");
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    const std::string save = ok(save_world(world));
    ok(step_particles(world));
    ok(step_particles(world));
    ok(rewind(world, *snapshot));
    ok(restore_world(world, save));
    world.rerunning = true;
    ok(step_particles(world));
    ok(call_part(world, sparks, store_of<Particles>(world), "emit", List{5}));
    EXPECT_EQ(part<Particles>(sparks).state.particles.size(), 2);
}

TEST_F(RewoundVisuals, ACurrentLocalCameraWinsThePictureUntilASharedOneIsChosen) {
    const Entity first = make(R"({"Camera": {"current": true}})");
    const Entity second = make(R"({"Camera": {}})");
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    const std::string save = ok(save_world(world));
    ok(choose_camera(second));
    const Entity own = make(R"({"local_only": true, "Camera": {"current": true}})");
    EXPECT_EQ(current_camera(world), own);
    {
        const AccessScope scope(world, Access::shared);
        EXPECT_EQ(current_camera(world), second);
    }

    ok(rewind(world, *snapshot));
    EXPECT_TRUE(part<Camera>(first).current);
    world.rerunning = true;
    ok(choose_camera(second));
    world.rerunning = false;
    ok(restore_world(world, save));
    EXPECT_EQ(current_camera(world), own);

    ok(choose_camera(first));
    EXPECT_EQ(current_camera(world), first);
    EXPECT_FALSE(part<Camera>(own).current);
}

TEST_F(RewoundVisuals, LocalCodeChoosesOnlyAmongLocalCameras) {
    make(R"({"Camera": {}})");
    const Entity marked = make(R"({"Camera": {"current": true}})");
    const Entity own = make(R"({"local_only": true, "Camera": {}})");
    const AccessScope scope(world, Access::local);
    ok(choose_camera(own));
    EXPECT_TRUE(contains(error_of(choose_camera(marked)), "only a local_only camera"));
    EXPECT_EQ(current_camera(world), own);
    ok(camera_functions().at(1).invoke({world, {}}, List{Value()}));
    EXPECT_EQ(current_camera(world), marked);
}

TEST_F(RewoundVisuals, AFrameThatMarksASharedCameraLeavesTheLocalOneCurrent) {
    const Entity marked = make(R"({"Camera": {"current": true}})");
    const Entity own = make(R"({"local_only": true, "Camera": {"current": true}})");
    for (const bool current : {true, false}) {
        {
            const Frame frame(world, {});
            set<Camera>(marked, "current", current);
        }
        EXPECT_EQ(current_camera(world), own);
        EXPECT_TRUE(part<Camera>(marked).current);
    }
}

TEST_F(RewoundVisuals, DebugLinesAreNeitherRepeatedByARerunNorLeftFromTheFuture) {
    world.tick = 10;
    add_debug_line(world, {.last_tick = 100});
    world.rerunning = true;
    add_debug_line(world, {.last_tick = 100});
    world.rerunning = false;
    EXPECT_EQ(debug_lines(world).size(), 1);
    world.tick = 5;
    add_debug_line(world, {.last_tick = 5});
    EXPECT_EQ(debug_lines(world).size(), 1);
}

} // namespace
} // namespace cairn
