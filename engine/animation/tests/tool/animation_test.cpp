// Poses against outside files, and what Lua cannot see. engine/script/tests/lua/animation_test.lua has the rest.
#include "reference_pose.hpp"
#include "test_rig.hpp"
#include "world_fixture.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/animation/animator.hpp>
#include <cairn/animation/shown_pose.hpp>
#include <cairn/assets/models/posing.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/import/model.hpp>
#include <cairn/state/save.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {
namespace {

class Animating : public WorldFixture {
protected:
    Animating() {
        ok(add_visuals(world));
        ok(add_animation(world, jobs));
        folder.write("figure.glb", "figure");
        folder.write("moves.glb", "moves");
        ok(assets.open({.root = folder.path(), .importers = {.model = import_test_rig}, .placeholders = true}));
    }

    /// An entity that shows a file of the shared data.
    Entity show(const std::string& path) {
        const std::filesystem::path file = shared_data(path);
        ok(assets.open({.root = file.parent_path(), .importers = all_importers(), .single_file = file.filename()}));
        return make(fmt(R"({{"Model": {{"asset": "{}"}}, "Animator": {{"loop": false, "fade": 0}}}})",
                        assets.id_of(file.filename())));
    }

    ShownPose pose_at(Entity entity, const std::string& clip, double seconds) {
        ok(call_part(world, entity, store_of<Animator>(world), "play", std::array<Value, 1>{clip}));
        ok(call_part(world, entity, store_of<Animator>(world), "seek", std::array<Value, 1>{seconds}));
        return *shown_pose(world, entity);
    }

    JobPool jobs{2};
};

TEST_F(Animating, ASaveAtAnyTickGoesOnAsTheUnbrokenRunDoes) {
    const Entity ball = make(R"({"name": "ball"})");
    const Entity figure = make(R"({"Model": {"asset": "game:figure"}, "Animator": {"clip": "Run", "root_joint": "Leg",
        "transitions": [{"from": "Run", "to": "Walk", "at_end": true}, {"from": "Walk", "to": "Run", "at_end": true}],
        "goals": [{"joint": "Hand", "target": "ball"}]},
        "children": [{"name": "held", "Socket": {"joint": "Hand"}}, {"name": "dropped", "Socket": {"joint": "Head"}}]})");
    ok(world.transforms.set_parent(world.entities.find("dropped"), {}, true));
    world.time_scale = 4;
    // What a script could read before each step. The ball moves after it, as a body would.
    const auto tick = [&] {
        Hasher hasher;
        ok(store_of<Animator>(world).hash(hasher));
        hasher.add(part<Animator>(figure).root_velocity);
        hasher.add(shown_pose(world, figure)->nodes.back());
        hasher.add(place_of(world.entities.find("held")));
        advance_clock(world);
        ok(step_animation(world));
        ok(send_animation_events(world));
        world.transforms.edit(ball).position = Vec3(2, 0.1 * static_cast<double>(world.tick), 1);
        return hasher.finish();
    };
    for (int round = 0; round < 40; ++round) {
        const std::string save = ok(save_world(world));
        const std::array unbroken{tick(), tick(), tick()};
        ok(load_world(world, save));
        ASSERT_EQ((std::array{tick(), tick(), tick()}), unbroken) << round;
        ok(load_world(world, save));
        tick();
    }
}

TEST_F(Animating, FramesOfAPausedGameShowOnePose) {
    const Entity figure = make(R"({"Model": {"asset": "game:figure"}, "Animator": {"clip": "Walk"}})");
    for (int tick = 0; tick < 30; ++tick) {
        ok(step_animation(world));
    }
    world.paused = true;
    advance_clock(world);
    for (const double blend : {0.1, 0.9}) {
        const Frame frame(world, {});
        interpolate_animation(world, blend);
        // The leg's z is the phase.
        EXPECT_NEAR(shown_pose(world, figure)->nodes[2][3].z, 0.5, 1e-5);
    }
}

TEST_F(Animating, SimpleSkinBendsAsItsKeysSay) {
    CAIRN_NEED_SHARED_DATA();
    const Entity entity = show("gltf/SimpleSkin/glTF/SimpleSkin.gltf");
    // The upper joint is at y = 1 and turns 45 degrees about Z in each of the first two half seconds. The top right
    // vertex, (0.5, 2), is all its own.
    for (const double degrees : {22.5, 45.0, 90.0}) {
        const ShownPose pose = pose_at(entity, "clip0", degrees / 90);
        const ModelData::Skin& skin = pose.model->skins.at(0);
        const JointMatrix upper = pose.nodes[skin.joints[1]] * skin.inverse_binds[1];
        const double cosine = std::cos(glm::radians(degrees));
        const double sine = std::sin(glm::radians(degrees));
        EXPECT_TRUE(near(upper * glm::vec4(0.5, 2, 0, 1), {0.5 * cosine - sine, 1 + 0.5 * sine + cosine, 0}, 1e-3))
            << "its keys have three digits";
    }
}

TEST_F(Animating, InterpolationTestStepsLerpsAndCurves) {
    CAIRN_NEED_SHARED_DATA();
    const Entity entity = show("gltf/InterpolationTest/glTF-Binary/InterpolationTest.glb");
    for (const ModelData::Clip& clip : shown_pose(world, entity)->model->clips) {
        const ModelData::Channel& channel = clip.channels.at(0);
        const auto at = [&](double share) {
            return Affine(pose_at(entity, clip.name, glm::mix<double>(channel.times[0], channel.times[1], share))
                              .nodes[channel.node]);
        };
        // With flat tangents, a cubic is 3 t^2 - 2 t^3 of the way.
        const double share = clip.name.starts_with("Step") ? 0 : clip.name.starts_with("Linear") ? 0.25 : 0.15625;
        const Affine first = at(0);
        const Affine second = at(1);
        const Affine between = at(0.25);
        if (clip.name.ends_with("Translation")) {
            EXPECT_TRUE(near(between[3], glm::mix(first[3], second[3], share), 1e-4)) << clip.name;
            EXPECT_GT(glm::distance(first[3], second[3]), 1);
        } else if (clip.name.ends_with("Scale")) {
            EXPECT_NEAR(between[0].x, glm::mix(first[0].x, second[0].x, share), 1e-4) << clip.name;
            EXPECT_GT(std::abs(first[0].x - second[0].x), 0.4);
        } else {
            // From no turn to 45 degrees. The cubic's keys are 5/12 s apart and its tangents (0, 0, 0, 1) and
            // (0, 0, -0.04789, 0.99885), which gives z = -0.058859 and w = 1.027191.
            const double expected =
                clip.name.starts_with("Cubic") ? 2 * std::atan2(0.058859, 1.027191) : share * glm::radians(45.0);
            EXPECT_NEAR(std::abs(std::atan2(between[0].y, between[0].x)), expected, 1e-4) << clip.name;
        }
    }
}

/// The plain one is checked against the reference OBJs in engine/import/tests/assimp_test.cpp.
TEST_F(Animating, EveryClipOfTheSharedRigsMatchesThePlainEvaluator) {
    CAIRN_NEED_SHARED_DATA();
    for (const char* path :
         {"fbx/max/max_transformed_skin_7500_binary.fbx", "fbx/maya/maya_kenney_character_7700_binary.fbx",
          "fbx/maya/maya_game_sausage_7500_binary_combined.fbx", "fbx/blender/blender_279_sausage_7400_binary.fbx",
          "characters/kaykit_knight/Knight.glb", "characters/quaternius_robot/Robot.fbx",
          "gltf/Fox/glTF-Binary/Fox.glb", "gltf/MorphStressTest/glTF-Binary/MorphStressTest.glb",
          "gltf/BoxAnimated/glTF-Binary/BoxAnimated.glb"}) {
        const Entity entity = show(path);
        const LoadedModel& loaded = *part<Model>(entity).asset;
        const ModelData& model = *loaded.source;
        ASSERT_FALSE(model.clips.empty());
        double worst = 0;
        for (const ModelData::Clip& clip : model.clips) {
            for (const double share : {0.0, 0.37, 1.0}) {
                const ShownPose pose = pose_at(entity, clip.name, clip.duration * share);
                const ModelPose plain = sample_clip(model, clip, clip.duration * share);
                const std::vector<Affine> expected = node_transforms(model, plain);
                for (std::size_t node = 0; node < expected.size(); ++node) {
                    const Affine off = Affine(pose.nodes[node]) - expected[node];
                    worst = std::max({worst, glm::length(off[3]) / glm::distance(loaded.min, loaded.max),
                                      glm::length(Mat3(off) * Vec3(1, 2, 3)) /
                                          std::max(glm::length(Mat3(expected[node]) * Vec3(1, 2, 3)), 1.0)});
                    for (std::size_t morph = 0; morph < plain.morph_weights[node].size(); ++morph) {
                        worst = std::max<double>(worst, std::abs(pose.morph_weights[pose.first_morphs[node] + morph] -
                                                                 plain.morph_weights[node][morph]));
                    }
                }
            }
        }
        EXPECT_LT(worst, 1e-4) << path;
    }
}

TEST_F(Animating, ClipsFitACopyOfTheirRigThatWasImportedFacingAnotherWay) {
    CAIRN_NEED_SHARED_DATA();
    for (const auto& [path, clip] :
         {std::pair("gltf/Fox/glTF-Binary/Fox.glb", "Run"), {"characters/kaykit_knight/Knight.glb", "Dodge_Left"}}) {
        folder.write("figure.glb", ok(read_file(shared_data(path))));
        folder.write("moves.glb", ok(read_file(shared_data(path))));
        for (const char* front : {"+z", "-x"}) {
            folder.write(
                "assets.json",
                fmt(R"({{"models": {{"figure": {{"file": "figure.glb", "import": {{"front": "{}"}}}}}}}})", front));
            ok(assets.open({.root = folder.path(), .importers = all_importers()}));
            const auto nodes_in = [&](const std::string& name) {
                const Entity entity = make(R"({"Model": {"asset": "game:figure"}, "Animator": {"fade": 0}})");
                std::vector nodes(std::from_range, pose_at(entity, name, 0.3).nodes);
                destroy(world, entity);
                ok(finish_destruction(world));
                return nodes;
            };
            for (const auto& [own, borrowed] : std::views::zip(nodes_in(clip), nodes_in(fmt("game:moves#{}", clip)))) {
                const Affine off = Affine(own) - Affine(borrowed);
                ASSERT_LT(glm::length(off[3]) + glm::length(off[0]) + glm::length(off[1]), 1e-3) << path << front;
            }
        }
    }
}

TEST_F(Animating, AFrameShowsPosesAndSocketsBetweenTicksAndLeavesNoTrace) {
    const Entity entity = make(
        R"({"Model": {"asset": "game:figure"}, "Animator": {"clip": "Wave", "speed": 20}, "children": [{"Socket": {"joint": "Hand"}}]})");
    const Entity stick = world.hierarchy.children(entity).front();
    const auto hand_at = [](double degrees) {
        return Vec3(7 * std::cos(glm::radians(degrees)), 1.5 + 7 * std::sin(glm::radians(degrees)), 0);
    };
    ok(step_animation(world));
    ok(step_animation(world));
    {
        const Frame frame(world, {});
        interpolate_animation(world, 0.5);
        EXPECT_TRUE(near(shown_pose(world, entity)->nodes.back()[3], hand_at(45), 1e-4));
        EXPECT_TRUE(near(place_of(stick), hand_at(45), 1e-4));
    }
    EXPECT_TRUE(near(shown_pose(world, entity)->nodes.back()[3], hand_at(60), 1e-4));
    EXPECT_TRUE(near(place_of(stick), hand_at(60), 1e-4));

    ok(call_part(world, entity, store_of<Animator>(world), "seek", std::array<Value, 1>{0}));
    ok(step_animation(world));
    const Frame frame(world, {});
    interpolate_animation(world, 0.5);
    EXPECT_TRUE(near(place_of(stick), hand_at(30), 1e-4)) << "a jump is not smeared over a tick";
}

TEST_F(Animating, PosesHaveTheSameBitsOnAnyNumberOfThreads) {
    const auto hash_on = [&](int threads) {
        JobPool pool(threads);
        World other(assets);
        ok(add_visuals(other));
        ok(add_animation(other, pool));
        for (int index = 0; index < 300; ++index) {
            ok(spawn(
                other,
                ok(parse_json(
                    fmt(R"({{"Model": {{"asset": "game:figure"}}, "Animator": {{"clip": "s", "speed": {0}, "parameters": {{"x": {0}}},
                "states": {{"s": {{"x": "x", "blend": [{{"clip": "Wave"}}, {{"clip": "Wheel", "x": 3}}]}}}}}}}})",
                        index / 100.0),
                    ""))));
        }
        Hasher hasher;
        for (int tick = 0; tick < 20; ++tick) {
            ok(step_animation(other));
            for (const Entity entity : animated_entities(other)) {
                hasher.add(shown_pose(other, entity)->nodes.back());
            }
        }
        return hasher.finish();
    };
    EXPECT_EQ(hash_on(1), hash_on(4));
}

TEST_F(Animating, AnAnimatorWaitsForAMissingModelAndFollowsReloadedClips) {
    const Entity entity =
        make(R"({"Model": {"asset": "game:late"}, "Animator": {"clip": "game:moves#Kick", "speed": 15}})");
    ok(step_animation(world));
    EXPECT_FALSE(shown_pose(world, entity));
    const auto leg_after_reload = [&] {
        assets.reload();
        ok(step_animation(world));
        return shown_pose(world, entity)->nodes[2][3].z;
    };
    folder.write("late.glb", "late");
    EXPECT_FLOAT_EQ(leg_after_reload(), -5 * 0.25);
    folder.write("moves.glb", "moves on");
    EXPECT_FLOAT_EQ(leg_after_reload(), -8 * 0.5);
}

} // namespace
} // namespace cairn
