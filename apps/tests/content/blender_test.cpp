// The add-on in real Blender, from building a scene to playing it.
#include "process.hpp"

#include <cairn/assets/models/posing.hpp>
#include <cairn/import/image.hpp>
#include <cairn/import/model.hpp>

#include <algorithm>

namespace cairn {
namespace {

namespace fs = std::filesystem;

const fs::path add_ons = fs::path(CAIRN_ROOT) / "tools/blender";
const fs::path fixtures = fs::path(CAIRN_ROOT) / "apps/tests/blender";

std::string chosen_blender() {
    const char* chosen = std::getenv("CAIRN_BLENDER");
    return chosen != nullptr ? chosen : "blender";
}

/// A Blender that CAIRN_BLENDER names must exist, so it is not checked.
bool has_blender() {
    return std::getenv("CAIRN_BLENDER") != nullptr || installed({"blender"});
}

/// A command line that runs Blender with the system's Python, not the build environment's.
std::string blender(const std::string& arguments) {
    return fmt("PATH=/usr/bin:/bin:\"$PATH\" {} --background --factory-startup --python-exit-code 1 {}",
               shell_quote(chosen_blender()), arguments);
}

/// Returns the command's standard output.
std::string run_successfully(const std::string& command) {
    Process process(command);
    EXPECT_EQ(process.wait(), 0) << command << process.out() << process.log();
    return process.out();
}

void expect_fbx_like_the_scene(const fs::path& file) {
    const auto no_files = [](const std::string& name) -> Result<std::string> { return fail("asked for {}", name); };
    const ModelData model = ok(import_model({".fbx", ok(read_file(file)), no_files}, {}));
    const std::vector<Affine> places = node_transforms(model, rest_pose(model));
    const auto node = [&](const char* name) {
        return std::ranges::find(model.nodes, name, &ModelData::Node::name) - model.nodes.begin();
    };
    EXPECT_TRUE(near(places.at(node("Jar"))[3], {6, 3, -3}, 1e-4));

    const ModelData::AttachedPart& camera = model.cameras.at(0);
    EXPECT_TRUE(near(glm::normalize(Mat3(places.at(node("Eye"))) * (camera.aim * Vec3(0, 0, -1))), {0, 0, -1}, 1e-4));
    EXPECT_NEAR(Value(camera.fields).find("fov_degrees")->as<double>(), glm::degrees(2 * std::atan(9 / 32.0)), 0.01);
    const ModelData::AttachedPart& spot = model.lights.at(model.nodes.at(node("Lamp")).light);
    EXPECT_TRUE(near(glm::normalize(Mat3(places.at(node("Lamp"))) * (spot.aim * Vec3(0, 0, -1))), {0, -1, 0}, 1e-4));
    EXPECT_NEAR(Value(spot.fields).find("angle_degrees")->as<double>(), 30, 0.01);

    const int paint = model.groups.at(model.nodes.at(node("Jar")).group).primitives.at(0).material;
    const std::string name = model.materials.at(paint).material.texture.image.text.substr(1);
    const auto picture = std::ranges::find(model.images, name, &ModelData::ImageSource::name);
    ASSERT_NE(picture, model.images.end());
    EXPECT_EQ(ok(import_image(picture->bytes)).pixels.at(0), 255) << "the embedded texture is red";
}

TEST(Blender, AnExportedScenePlaysAsItWasBuilt) {
    CAIRN_SKIP_UNLESS(has_blender(), "Blender");
    const TempFolder folder;
    const fs::path game = folder.path() / "game";
    const std::string blend = shell_quote(folder.path() / "yard.blend");
    folder.write("game/main.lua", ok(read_file(fixtures / "main.lua")));
    run_successfully(blender(fmt("--python {} -- {} {} {}", shell_quote(fixtures / "build_scene.py"),
                                 shell_quote(add_ons), blend, shell_quote(game / "art/yard.scene.json"))));
    const std::string play = fmt("CAIRN_GPU=software {} run {} --headless --size 320x180 --screenshot {}", tool,
                                 shell_quote(game), shell_quote(folder.path() / "shot.png"));
    EXPECT_EQ(run_successfully(play), "as built\n");
    const Image shot = ok(import_image(ok(read_file(folder.path() / "shot.png"))));
    const std::uint8_t* crate = &shot.pixels.at((90 * 320 + 160) * 4UL);
    EXPECT_GT(crate[0], 150 + crate[1]) << "its red texture, in the sun";
    EXPECT_TRUE(contains(run_successfully(fmt("{} info {}", tool, shell_quote(game / "art/yard.Guard.glb"))), "Puff"));

    // From the command line, without the anvil, and after the folder has moved.
    fs::rename(game / "art", game / "levels");
    const auto export_to = [&](const fs::path& scene) {
        return blender(fmt("{} --python {} -- {}", blend, shell_quote(add_ons / "export.py"), shell_quote(scene)));
    };
    const std::string with_anvil = ok(read_text(game / "levels/yard.scene.json"));
    run_successfully(export_to(game / "levels/yard.scene.json"));
    const std::string without = ok(read_text(game / "levels/yard.scene.json"));
    const std::size_t anvil = with_anvil.find("    {\n      \"name\": \"Anvil\"");
    EXPECT_EQ(without, with_anvil.substr(0, anvil) + with_anvil.substr(with_anvil.find("    },\n", anvil) + 7))
        << "no ID has changed";
    EXPECT_EQ(run_successfully(play), "as built\n");

    Process clash(export_to(game / "other/yard.scene.json"));
    EXPECT_EQ(clash.wait(), 1);
    EXPECT_TRUE(contains(clash.log(), "'game:yard' is already"));
    EXPECT_FALSE(fs::exists(game / "other"));

    expect_fbx_like_the_scene(folder.path() / "yard.blend.fbx");
}

TEST(Blender, WhatIsHiddenInstancedOrAnimatedIsAsARenderShowsIt) {
    CAIRN_SKIP_UNLESS(has_blender(), "Blender");
    const TempFolder folder;
    const fs::path game = folder.path() / "game";
    const std::string blend = shell_quote(folder.path() / "park.blend");
    folder.write("game/main.lua", ok(read_file(fixtures / "instances.lua")));
    run_successfully(blender(fmt("--python {} -- {}", shell_quote(fixtures / "build_instances.py"), blend)));
    const std::string export_park =
        blender(fmt("{} --python {} -- {} {}", blend, shell_quote(fixtures / "export_twice.py"), shell_quote(add_ons),
                    shell_quote(game / "park.scene.json")));
    run_successfully(export_park);
    EXPECT_EQ(run_successfully(fmt("{} run {} --headless --ticks 1", tool, shell_quote(game))), "as built\n");
    const std::string rig = run_successfully(fmt("{} info {} --json", tool, shell_quote(game / "park.Guard.glb")));
    EXPECT_TRUE(contains(rig, "\"triangles\": 12,")) << "one cube, however many instances it has";
    EXPECT_TRUE(contains(run_successfully(fmt("{} info {}", tool, shell_quote(game / "park-generated.glb"))), "Green"));

    folder.write("game/park.glb", "someone's own");
    Process refused(export_park);
    EXPECT_EQ(refused.wait(), 1);
    EXPECT_TRUE(refused.prints("park.glb: is not a model from Blender"));
    EXPECT_EQ(ok(read_file(game / "park.glb")), "someone's own");
}

} // namespace
} // namespace cairn
