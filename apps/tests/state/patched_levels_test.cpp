// Patches to a level, whether the game starts with it or makes it in play.
#include "patches_fixture.hpp"

namespace cairn {
namespace {

class PatchedGround : public Patches, public testing::WithParamInterface<const char*> {};

TEST_P(PatchedGround, FollowsItsStrokesWhereverPlayLeftItAlone) {
    // Flat ground at 0. Each stroke lifts its middle by its amount.
    game.write("flat.r16", std::string(std::size_t{2} * 65 * 65, '\0'));
    game.write("assets.json",
               R"({"heightmaps": {"flat": {"file": "flat.r16", "import": {"cell_size": 1, "height_range": [0, 9]}}}})");
    game.write("land.scene.json", R"({"name": "land", "Terrain": {"heightmap": "game:flat", "strokes": [
        {"radius": 2, "amount": 3, "points": [[-20, 0, 0]]}, {"radius": 2, "amount": 4, "points": [[10, 0, 0]]}]}})");
    save(fmt(R"(
        {}
        at(2, function() cairn.find("land").Terrain:raise(vec3(20, 0, 0), 2, -1) end)
        function report()
          for _, x in ipairs {{ -20, 0, 10, 20 }} do print(math.floor(cairn.find("land").Terrain:height_at(x, 0) + 0.5)) end
        end)",
             GetParam()));
    edit("land.scene.json",
         {{"[[-20, 0, 0]]", "[[0, 0, 0]]"},
          {"\"amount\": 4", "\"amount\": 6"},
          {"[[10, 0, 0]]}", R"([[10, 0, 0]]}, {"radius": 2, "amount": 1, "points": [[10, 0, 0]]})"}});
    EXPECT_TRUE(play("--load s --ticks 1").ends_with("0\n3\n7\n-1\n"));
}

INSTANTIATE_TEST_SUITE_P(InTheFirstSceneOrALaterOne, PatchedGround,
                         testing::Values("cairn.spawn { prefab = 'game:land' }",
                                         "at(1, function() cairn.spawn { prefab = 'game:land' } end)"));

TEST_F(Patches, DoNotTakeADamagedModelForADeletedOne) {
    std::filesystem::copy(examples / "animation/hiker.glb", game.path());
    save(R"(at(1, function() cairn.spawn { Model = { asset = "game:hiker#Hiker" } } end))");
    game.write("hiker.glb", "cut short");
    const CommandResult result = run("--load s --ticks 1");
    EXPECT_TRUE(result.code == 1 && contains(result.text, "hiker.glb")) << result.text;
}

TEST_F(Patches, ThatRenameAJointTakeItOutOfWhatAScriptSet) {
    game.write("arm.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [
        {"name": "hips", "children": [1]}, {"name": "neck", "children": [2]}, {"name": "head"}]})");
    save(R"(
        at(1, function()
          local layers = { { name = "upper", mask = { "hips", "-head" } } }
          hero = cairn.spawn { Model = { asset = "game:arm" }, Animator = { root_joint = "head", layers = layers } }
          hero.Animator:look_at("neck", vec3(1, 2, 3))
          hero.Animator:look_at("head", vec3(1, 2, 3))
          cairn.spawn { parent = hero, Socket = { joint = "head" } }
        end)
        function report()
          local animator = hero.Animator
          print(#animator.goals, animator.goals[1].joint, animator.root_joint, #animator.layers[1].mask, hero.children[1].Socket)
        end)");
    edit("arm.gltf", {{"head", "skull"}});
    const std::string text = play("--load s --ticks 1");
    EXPECT_TRUE(contains(text, "1\tneck\t\t1\tnil\n"));
    EXPECT_TRUE(contains(text, "a name is left out of a saved Animator's `goals`"));
}

class PatchedAssets : public Patches, public testing::WithParamInterface<const char*> {};

TEST_P(PatchedAssets, MayBeRenamedOrDeletedWithWhatUsedThem) {
    for (const char* name : {"rock", "crate", "wall"}) {
        game.write(fmt("{}.obj", name), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    }
    const std::string removed = R"({"name": "rock", "Model": {"asset": "game:rock"}},
        {"name": "crate", "Model": {"asset": "game:crate"}, "Body": {}},)";
    game.write("level.scene.json", R"({"children": [)" + removed + R"(
        {"name": "wall", "position": [9, 0, 0], "Model": {"asset": "game:wall"},
         "Body": {"mass": 2, "shapes": [{"type": "hull", "model": "game:wall"}]}}]})");
    save(fmt(R"(
        {}
        at(2, function() cairn.find("wall").Body.mass = 7 end)
        function report()
          local wall = cairn.find("wall")
          print(cairn.find("rock"), cairn.find("crate"), wall.Model.asset, wall.Body.shapes[1].model, wall.Body.mass)
        end)",
             GetParam()));
    edit("level.scene.json", {{removed, ""}, {"game:wall", "game:fence"}, {"game:wall", "game:fence"}});
    std::filesystem::rename(game.path() / "wall.obj", game.path() / "fence.obj");
    for (const char* name : {"rock.obj", "crate.obj", "assets.json"}) {
        std::filesystem::remove(game.path() / name);
    }
    Process loaded(fmt("{} {}", tool, run_line("--load s --ticks 2")));
    EXPECT_EQ(loaded.wait(), 0) << loaded.log();
    EXPECT_EQ(loaded.out(), "nil\tnil\tgame:fence\tgame:fence\t7\n");
    EXPECT_TRUE(contains(loaded.log(), "\"crate\" and its asset 'game:crate' are no longer in the game"));
}

TEST_P(PatchedAssets, LeaveAloneWhatPlayChangedBesideThem) {
    game.write("red.material.json", "{}");
    game.write("level.scene.json", R"({"children": [{"name": "a", "Model": {"material": "game:red"}}]})");
    save(fmt(R"(
        {}
        at(2, function() cairn.find("a"):clone().name = "b" cairn.find("b").Model.cast_shadows = false end)
        function report() print(cairn.find("a").Model.material, cairn.find("b").Model.cast_shadows) end)",
             GetParam()));
    edit("level.scene.json", {{"game:red", "game:rust"}});
    std::filesystem::rename(game.path() / "red.material.json", game.path() / "rust.material.json");
    std::filesystem::remove(game.path() / "assets.json");
    const std::string text = play("--load s --ticks 1");
    EXPECT_TRUE(contains(text, "game:rust\tfalse\n"));
    EXPECT_TRUE(contains(text, "'game:red' is no longer in the game, so a saved Model goes without it"));
}

TEST_P(PatchedAssets, AndLayersAgentsAndJointsMayGoToo) {
    game.write("cairn.json", R"({"save_folder": "state", "physics": {"layers": {"debris": {}}}})");
    const std::string removed = R"({"name": "guard", "Agent": {}}, {"name": "post", "Body": {"motion": "static"}},)";
    const std::string joint = R"(, "Joint": {"other": "post"})";
    game.write("level.scene.json", R"({"NavGrid": {"map": ["..."]}, "children": [)" + removed +
                                       R"({"name": "bob", "position": [0, 3, 0], "Body": {"layer": "debris"})" + joint +
                                       "}]}");
    save(fmt(R"(
        {}
        function report()
          print(cairn.find("guard"), cairn.find("post"), cairn.find("bob").Body.layer, cairn.find("bob").Joint)
        end)",
             GetParam()));
    edit("cairn.json", {{"debris", "junk"}});
    edit("level.scene.json", {{"debris", "junk"}, {removed, ""}, {joint, ""}});
    EXPECT_EQ(play("--load s --ticks 2"), "nil\tnil\tjunk\tnil\n");
}

TEST_P(PatchedAssets, AndNamesThatAScriptSetGetTheirDefaults) {
    std::filesystem::copy(test_files / "formats/content/checks.png", game.path());
    std::filesystem::copy(test_files / "formats/content/blip.wav", game.path());
    game.write("cairn.json", R"({"save_folder": "state", "physics": {"layers": {"debris": {}}},
                                 "sound": {"buses": {"speech": {}}}})");
    game.write("level.scene.json", R"({"NavGrid": {"map": ["..."], "kinds": {"scout": [1]}}})");
    save(fmt(R"(
        {}
        at(2, function()
          cairn.spawn {{ name = "a", Body = {{ layer = "debris" }}, Sound = {{ asset = "game:blip", bus = "speech" }} }}
          cairn.spawn {{ name = "b", Agent = {{ kind = "scout" }} }}
          made = cairn.material.new {{ texture = "game:checks", roughness = 0.25 }}
        end)
        function report()
          local a, material = cairn.find("a"), cairn.material.get(made)
          print(a.Body.layer, a.Sound.bus, cairn.find("b").Agent.kind, material.texture, material.roughness)
        end)",
             GetParam()));
    edit("cairn.json", {{"debris", "junk"}, {"speech", "voice"}});
    edit("level.scene.json", {{"scout", "archer"}});
    for (const char* name : {"checks.png", "assets.json"}) {
        std::filesystem::remove(game.path() / name);
    }
    const std::string text = play("--load s --ticks 2");
    EXPECT_TRUE(contains(text, "default\teffects\tnil\t\t0.25\n"));
    EXPECT_TRUE(
        contains(text, "Body.layer gets its default, as the saved value does not fit it: there is no layer 'debris'"));
}

TEST_P(PatchedAssets, AndAJointFollowsItsAnchorAndMusicGoesWithItsTrack) {
    std::filesystem::copy(test_files / "formats/content/blip.wav", game.path());
    const std::string music = R"({"name": "band", "Music": {"asset": "game:blip"}},)";
    game.write("level.scene.json", R"({"children": [)" + music + R"(
        {"name": "bob", "position": [0, 5, 0], "Body": {}, "Joint": {"type": "ball", "anchor": [0, 1, 0]}}]})");
    save(fmt(R"(
        {}
        at(20, function()
          print(cairn.find("band"), #cairn.find_all("Sound"), math.floor(cairn.find("bob").Joint._rest.other_position.y + 0.5))
        end))",
             GetParam()));
    edit("level.scene.json", {{music, ""}, {"[0, 1, 0]", "[0, 3, 0]"}});
    EXPECT_EQ(play("--load s --ticks 18"), "nil\t0\t8\n");
}

INSTANTIATE_TEST_SUITE_P(InTheFirstSceneOrALaterOne, PatchedAssets,
                         testing::Values("cairn.spawn { prefab = 'game:level' }",
                                         "at(1, function() cairn.spawn { prefab = 'game:level' } end)"));

} // namespace
} // namespace cairn
