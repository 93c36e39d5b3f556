// Layers, real level pieces, other tick lengths, and outlines. The script module's Lua tests cover the rest.
#include "fixture.hpp"

#include <cairn/import/model.hpp>
#include <cairn/physics/character.hpp>
#include <cairn/physics/joint.hpp>
#include <cairn/physics/trigger.hpp>
#include <cairn/state/save.hpp>
#include <cairn/visuals/debug_lines.hpp>
#include <cairn/visuals/visuals.hpp>

namespace cairn {
namespace {

class LayersTest : public PhysicsFixture {
protected:
    LayersTest() : PhysicsFixture({.layers = {{"debris", {{"debris", "player"}}}, {"player", {}}}}) {}

    Value call_getter(Entity entity, PartStore& store, std::string_view name) {
        return ok(std::ranges::find(store.methods(), name, &Function::name)->invoke({world, entity}, {}));
    }
};

TEST_F(LayersTest, LayersThatIgnoreEachOtherPassThrough) {
    add_ground();
    const Entity lower = make(R"({"position": [0, 0.5, 0], "Body": {"layer": "debris"}})");
    const Entity upper = make(R"({"position": [0, 2, 0], "Body": {"layer": "debris"}})");
    const Entity top = make(R"({"position": [0, 4, 0], "Body": {}})");
    make(R"({"position": [5, 0.5, 0], "Body": {"layer": "debris", "motion": "static"}})");
    const Entity walker =
        make(R"({"position": [3, 0, 0], "Character": {"layer": "player", "desired_velocity": [2, 0, 0]}})");
    step(120);
    EXPECT_NEAR(place_of(lower).y, 0.5, slop);
    EXPECT_NEAR(place_of(upper).y, 0.5, slop);
    EXPECT_NEAR(place_of(top).y, 1.5, 2 * slop);
    EXPECT_NEAR(place_of(walker).x, 7, 0.01);

    ok(set(top, "layer", "player"));
    step(60);
    EXPECT_NEAR(place_of(top).y, 0.5, slop);
}

TEST_F(LayersTest, QueriesAndTriggersSeeOnlyTheirLayers) {
    const Entity ground = add_ground();
    const Entity chip = make(R"({"position": [0, 0.5, 0], "Body": {"layer": "debris"}})");
    const Entity crate = make(R"({"position": [2, 0.5, 0], "Body": {}})");
    const Entity zone = make(R"({"scale": [9, 9, 9], "Trigger": {"layer": "player"}})");
    step();
    const auto below = [&](const std::vector<std::string>& layers) {
        return raycast(world, {0, 3, 0}, {0, -1, 0}, 10, {.layers = layers});
    };
    EXPECT_EQ(ok(below({"default"})).value().entity, ground);
    EXPECT_EQ(ok(below({"default", "debris"})).value().entity, chip);
    EXPECT_FALSE(ok(below({"player"})));
    EXPECT_TRUE(contains(error_of(below({"debri"})), "there is no layer 'debri'"));
    EXPECT_EQ(call_getter(zone, store_of<Trigger>(world), "inside"), Value(List{crate}));
}

TEST_F(LayersTest, UnknownLayersAreRefusedByName) {
    EXPECT_TRUE(contains(error_of(try_spawn(R"({"name": "x", "Body": {"layer": "players"}})")),
                         "entity \"x\": Body.layer: there is no layer 'players'"));
    World other(assets);
    EXPECT_TRUE(contains(error_of(add_physics(other, {.layers = {{"ghost", {{"wall"}}}}}, jobs)),
                         "cairn.json: physics.layers.ghost.ignore: there is no layer 'wall'"));
}

/// Both pieces fill a cube of 4 m and rise towards -X: the stairs in eight steps of 0.5 m, the slope at 45°.
class KayKitTest : public PhysicsFixture {
protected:
    void SetUp() override { CAIRN_NEED_SHARED_DATA(); }

    /// Adds the piece with a landing behind it, and a character 2 m in front of it that walks at 2 m/s.
    Entity approach(const std::string& file, std::string_view fields) {
        ok(assets.open({.root = shared_data("characters/kaykit_prototype_props"),
                        .importers = all_importers(),
                        .single_file = file}));
        add_ground();
        make(fmt(R"({{"Body": {{"motion": "static", "shapes": [{{"type": "mesh", "model": "{}"}},
                                                             {{"size": [20, 4, 4], "position": [-12, 2, 0]}}]}}}})",
                 assets.id_of(file)));
        return make(fmt(R"({{"position": [4, 0, 0], "Character": {{"desired_velocity": [-2, 0, 0], {}}}}})", fields));
    }

    int ticks_in_the_air(Entity walker, int ticks) {
        int count = 0;
        for (int tick = 0; tick < ticks; ++tick) {
            step();
            count += part<Character>(walker).grounded ? 0 : 1;
        }
        return count;
    }

    void expect_up_and_down(Entity walker) {
        EXPECT_EQ(ticks_in_the_air(walker, 360), 0);
        EXPECT_LT(place_of(walker).x, -2.5);
        EXPECT_NEAR(place_of(walker).y, 4, 0.01);
        ok(set<Character>(walker, "desired_velocity", Vec3(4, 0, 0)));
        EXPECT_EQ(ticks_in_the_air(walker, 240), 0);
        EXPECT_GT(place_of(walker).x, 3);
        EXPECT_NEAR(place_of(walker).y, 0, 0.01);
    }
};

TEST_F(KayKitTest, ACharacterWalksUpAndDownTheStairs) {
    expect_up_and_down(approach("Primitive_Stairs.gltf", R"("step_height": 0.5)"));
}

TEST_F(KayKitTest, ACharacterWalksUpAndDownTheSlope) {
    expect_up_and_down(approach("Primitive_Slope.gltf", R"("max_slope_degrees": 46)"));
}

TEST_F(KayKitTest, ACharacterStopsAtTooHighAStep) {
    const Entity walker = approach("Primitive_Stairs.gltf", R"("step_height": 0.47)");
    EXPECT_EQ(ticks_in_the_air(walker, 240), 0);
    EXPECT_TRUE(near(place_of(walker), {2 + 0.35, 0, 0}, 0.03));
}

TEST_F(KayKitTest, ACharacterStopsAtTooSteepASlope) {
    const Entity walker = approach("Primitive_Slope.gltf", R"("max_slope_degrees": 40)");
    step(240);
    // Its round foot touches both the floor and the slope.
    EXPECT_TRUE(near(place_of(walker), {2 + 0.35 * std::tan(glm::radians(22.5)), 0, 0}, 0.03));
}

class TimeScaleTest : public PhysicsFixture, public testing::WithParamInterface<double> {
protected:
    TimeScaleTest() { world.dt = GetParam() / 60; }

    void pass(double seconds) { step(static_cast<int>(std::lround(seconds / world.dt))); }
};

TEST_P(TimeScaleTest, FallingWalkingAndJumpingFollowGameTime) {
    add_ground();
    const Entity stone = make(R"({"position": [9, 100, 0], "Body": {}})");
    const Entity walker = make(R"({"Character": {"desired_velocity": [0, 0, 2]}})");
    make(R"({"position": [0, 0.15, 2.5], "scale": [2, 0.3, 4], "Body": {"motion": "static"}})");
    pass(0.5);
    // A step of h seconds puts a falling body g t h / 2 ahead.
    EXPECT_NEAR(place_of(stone).y, 100 - g / 8, g * 0.5 / 120 + 0.01);
    EXPECT_NEAR(place_of(walker).y, 0.3, 0.01);
    EXPECT_NEAR(place_of(walker).z, 1, 0.15);

    ok(call_part(world, walker, store_of<Character>(world), "jump", List{g / 2}));
    pass(0.5);
    EXPECT_NEAR(place_of(walker).y, 0.3 + g / 8, 0.01);
}

INSTANTIATE_TEST_SUITE_P(TimeScales, TimeScaleTest, testing::Values(0.01, 0.25, 1, 2.5, 10));

class FastForwardTest : public PhysicsFixture {};

TEST_F(FastForwardTest, AStackStandsAtTenTimesNormalSpeed) {
    add_ground();
    Entity top;
    for (int level = 0; level < 6; ++level) {
        top = make(fmt(R"({{"position": [0, {}, 0], "Body": {{"can_sleep": false}}}})", level + 0.5));
    }
    world.dt = 10.0 / 60;
    step(30);
    EXPECT_TRUE(near(place_of(top), {0, 5.5, 0}, 0.05));
}

class OutlineTest : public PhysicsFixture {};

TEST_F(OutlineTest, ABoxIsOutlinedByItsTwelveEdgesAndTheSettingIsNotSaved) {
    ok(add_visuals(world));
    make(R"({"position": [1, 2, 3], "scale": [2, 4, 6], "Body": {"motion": "static"}})");
    const auto getter = std::ranges::find(world.functions, "debug.colliders", &Function::name);
    EXPECT_EQ(persistent_setter(*getter, world.functions), nullptr);
    ok(std::next(getter)->invoke({world, {}}, List{true}));
    ASSERT_EQ(debug_lines(world).size(), 12);
    for (const DebugLine& line : debug_lines(world)) {
        EXPECT_TRUE(near(glm::abs(line.from - Vec3(1, 2, 3)), {1, 2, 3}));
        EXPECT_TRUE(near(glm::abs(line.to - Vec3(1, 2, 3)), {1, 2, 3}));
    }
}

} // namespace
} // namespace cairn
