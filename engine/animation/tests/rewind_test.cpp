#include "rewind_trial.hpp"
#include "test_rig.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/animation/animator.hpp>
#include <cairn/animation/shown_pose.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/visuals/visuals.hpp>

namespace cairn {
namespace {

constexpr const char* state_machine = R"({"Model": {"asset": "game:figure"}, "Animator": {"clip": "Move",
    "parameters": {"speed": 0, "wave": false}, "root_joint": "Leg", "layers": [{"name": "top", "mask": ["Spine"]}],
    "states": {"Move": {"x": "speed", "blend": [{"clip": "Walk"}, {"clip": "Run", "x": 1}]}},
    "transitions": [{"from": "Run", "to": "Move", "at_end": true}, {"from": "Move", "to": "Run", "when": "speed > 0.8"},
                    {"to": "Wave", "when": "wave", "layer": "top"}]},
    "children": [{"Socket": {"joint": "Hand"}}]})";

class RewoundAnimators : public WorldFixture {
protected:
    RewoundAnimators() {
        ok(add_visuals(world));
        ok(add_animation(world, jobs));
        for (const std::string name : {"figure", "twin", "moves"}) {
            folder.write(name + ".glb", name);
        }
        ok(assets.open({.root = folder.path(), .importers = {.model = import_test_rig}}));
    }

    Status call(Entity entity, std::string_view method, const List& arguments = {}) {
        return call_part(world, entity, store_of<Animator>(world), method, arguments);
    }

    /// Gives the entity a model that lacks its clips.
    void replace_model(Entity entity) { ok(set_field(world, entity, store_of<Model>(world), 0, "game:moves", {})); }

    JobPool jobs{2};
};

TEST_F(RewoundAnimators, RandomPlayContinuesAsTheUnbrokenRun) {
    world.time_scale = 4;
    RewindTrial trial{
        world,
        {state_machine, R"({"Model": {"asset": "game:figure"}, "Animator": {"clip": "Run", "loop": false}})"},
        {{"Animator", "play", R"(["Run"])"},
         {"Animator", "play", R"(["Grin", {"loop": false, "hold": false, "fade": 0}])"},
         {"Animator", "stop", "[]"},
         {"Animator", "seek", "[0.3]"},
         {"Animator", "set", R"(["speed", 0.4])"},
         {"Animator", "set", R"(["speed", 0.9])"},
         {"Animator", "trigger", R"(["wave"])"},
         {"Animator", "set_weight", R"(["top", 0.5])"},
         {"Animator", "set_morph", R"(["Smile", 0.5])"},
         {"Animator", "reach", R"(["Hand", [1, 2, 3]])"},
         {"Animator", "release", R"(["Hand"])"},
         {"Animator", "clip", R"("Walk")"},
         {"Animator", "clip", R"("Nothing")"},
         {"Animator", "speed", "0"},
         {"Animator", "speed", "-1"},
         {"Animator", "root_joint", R"("Hips")"},
         {"Animator", "layers", R"([{"name": "low"}, {"name": "top", "mode": "add"}])"},
         {"Model", "asset", R"("game:twin")"},
         {"Model", "asset", R"("game:figure")"},
         {"Model", "asset", R"("core:box")"},
         {"Socket", "joint", R"("Head")"}},
        [&](Random&) {
            // With no model, an Animator accepts a clip that will be an error once it has one.
            NativeStore<Animator>& animators = store_of<Animator>(world);
            animators.each([&](Entity entity, const Animator& animator) {
                ok(animator.clip == "Nothing" ? animators.set(animators.slot_of(entity), 0, "") : Status());
            });
            ok(step_animation(world));
            ok(send_animation_events(world));
        },
        [&](Hasher& hasher) {
            store_of<Animator>(world).each(Side::shared, [&](Entity entity, const Animator& animator) {
                hasher.add(animator.root_velocity);
                const ShownPose pose = shown_pose(world, entity).value_or(ShownPose());
                std::ranges::for_each(pose.nodes, [&](const JointMatrix& node) { hasher.add(node); });
                std::ranges::for_each(pose.morph_weights, [&](float weight) { hasher.add(weight); });
            });
        }};
    trial.run(12);
}

TEST_F(RewoundAnimators, KeepTheirPlayers) {
    const Entity figure = make(state_machine);
    const std::shared_ptr<AnimationPlayer> player = part<Animator>(figure).player;
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    ok(call(figure, "set", {"speed", 1}));
    ok(call(figure, "set_weight", {"top", 0.5}));
    ok(call(figure, "reach", {"Hand", Vec3(1)}));
    ok(step_animation(world));
    ok(rewind(world, *snapshot));
    EXPECT_EQ(part<Animator>(figure).clip, "Move");
    EXPECT_EQ(part<Animator>(figure).player, player);
}

TEST_F(RewoundAnimators, OneWhoseModelWasJustReplacedKeepsItsClipUntilTheNextStep) {
    const Entity figure = make(R"({"Model": {"asset": "game:figure"}, "Animator": {"clip": "Walk"}})");
    replace_model(figure);
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    {
        const AccessScope scope(world, Access::local);
        const std::vector<Function> methods = Animator::methods();
        ok(std::ranges::find(methods, "finished", &Function::name)->invoke({world, figure}, {}));
    }
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(part<Animator>(figure).clip, "Walk");
        ok(step_animation(world));
        EXPECT_EQ(part<Animator>(figure).clip, "");
        ok(rewind(world, *snapshot));
    }
}

TEST_F(RewoundAnimators, ALocalOneIsLeftAloneByRewindsLoadsAndRepeatedTicks) {
    const Entity figure =
        make(R"({"local_only": true, "Model": {"asset": "game:figure"}, "Animator": {"clip": "Walk"}})");
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    const std::string save = ok(save_world(world));
    ok(step_animation(world));
    ok(rewind(world, *snapshot));
    ok(restore_world(world, save));
    world.rerunning = true;
    ok(step_animation(world));
    EXPECT_NEAR(part<Animator>(figure).tracks.at(0).phase, 1.0 / 60, 1e-9);
}

TEST_F(RewoundAnimators, ASharedOneCannotReachForALocalEntity) {
    const Entity marker = make(R"({"local_only": true})");
    EXPECT_TRUE(contains(error_of(call(make(state_machine), "reach", {"Hand", marker})), "local_only"));
}

} // namespace
} // namespace cairn
