#include "reference_pose.hpp"
#include "render_fixture.hpp"

#include <cairn/animation/animation.hpp>
#include <cairn/assets/models/mesh_tools.hpp>
#include <cairn/assets/models/posing.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/import/model.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

/// A ball whose upper half follows the last of 300 joints. In `Fly` that one goes 100 m along X while a morph doubles
/// the ball, and the lower half's joint follows to 3 m short of it.
Result<ModelData> import_ball(const ModelSource& /*source*/, const ModelSettings& /*settings*/) {
    using Channel = ModelData::Channel;
    Mesh ball = make_sphere();
    compute_bounds(ball);
    ball.lods.clear();
    ball.morphs.resize(1);
    for (const Vertex& vertex : ball.vertices) {
        ball.influences.push_back({{vertex.position.y > 0 ? 299 : 0, 0, 0, 0}, {1, 0, 0, 0}});
        ball.morphs[0].positions.push_back(vertex.position);
    }
    ModelData model{.groups = {{"Ball", {{ball}}, {"Big"}, {0}}}, .skins = {{}}};
    for (int joint = 0; joint < 300; ++joint) {
        model.nodes.push_back({std::to_string(joint)});
        model.skins[0].joints.push_back(joint);
        model.skins[0].inverse_binds.emplace_back(1);
    }
    model.nodes.push_back({.name = "Ball", .group = 0, .skin = 0});
    model.clips = {{"Fly",
                    1,
                    {{.node = 299, .times = {0}, .values = {100, 0, 0}},
                     {.node = 0, .times = {0}, .values = {97, 0, 0}},
                     {.node = 300, .target = Channel::Target::morph_weights, .times = {0}, .values = {1}}}}};
    return model;
}

/// The flat view's wall, on one joint that is mirrored along X at rest and in the clip `Still`.
Result<ModelData> import_mirrored_wall(const ModelSource& /*source*/, const ModelSettings& /*settings*/) {
    Mesh wall = make_wall();
    compute_bounds(wall);
    wall.influences.assign(wall.vertices.size(), {{0, 0, 0, 0}, {1, 0, 0, 0}});
    ModelData model{.groups = {{"Wall", {{wall}}}}, .skins = {{}}};
    model.nodes = {{.name = "Joint", .pose = {.scale = {-1, 1, 1}}}, {.name = "Wall", .group = 0, .skin = 0}};
    model.skins[0].joints.push_back(0);
    model.skins[0].inverse_binds.emplace_back(1);
    model.clips = {{"Still", 1, {{.node = 0, .times = {0}, .values = {0, 0, 0}}}}};
    return model;
}

class Skinning : public RenderFixture {
protected:
    Skinning() { ok(add_animation(world, jobs)); }

    Entity make(const std::string& json) { return ok(spawn(world, ok(parse_json(json, "test")))); }

    void remove(Entity entity) {
        destroy(world, entity);
        ok(finish_destruction(world));
    }

    /// The fraction of the picture's bytes that differ from another's by more than rounding.
    double differing_fraction(const Image& other) const {
        double differing = 0;
        for (std::size_t at = 0; at < picture.pixels.size(); ++at) {
            differing += std::abs(picture.pixels[at] - other.pixels[at]) > 3 ? 1 : 0;
        }
        return differing / static_cast<double>(picture.pixels.size());
    }

    JobPool jobs{1};
};

TEST_F(Skinning, APoseFarFromItsRestIsDrawnAndAllSuchShareOneDraw) {
    add_flat_view();
    folder.write("ball.glb", "ball");
    ok(assets.open({.root = folder.path(), .importers = {.model = import_ball}}));
    const auto ball_at = [&](double y) {
        return make(fmt(
            R"({{"position": [-98, {}, 0], "Model": {{"asset": "game:ball", "material": {{"shading": "unlit"}}}}, "Animator": {{"clip": "Fly"}}}})",
            y));
    };
    const Entity first = ball_at(0);
    const int draws = draw().draw_calls;
    // From x = -2 to 3 and y = -1 to 1, at ten pixels a metre.
    EXPECT_TRUE(near(Vec3(extent().from, 0), {30, 40, 0}, 1.5));
    EXPECT_TRUE(near(Vec3(extent().to, 0), {80, 60, 0}, 1.5));

    ball_at(3);
    ball_at(-3);
    EXPECT_EQ(draw().draw_calls, draws);
    EXPECT_NEAR(extent().size().y, 80, 1);

    ok(remove_part(world, first, *ok(world.parts.find("Animator"))));
    draw();
    EXPECT_EQ(at(70, 45), Vec3(0)) << "back at rest, out of view";
}

TEST_F(Skinning, AMirroredSkinShowsItsFrontAndIsLitFromThere) {
    add_flat_view();
    add(R"({"Light": {}})");
    folder.write("wall.glb", "wall");
    ok(assets.open({.root = folder.path(), .importers = {.model = import_mirrored_wall}}));
    for (const char* animator : {"", R"(, "Animator": {"clip": "Still"})"}) {
        for (const int scale : {1, -1}) {
            const Entity wall =
                make(fmt(R"({{"scale": [{}, 1, 1], "Model": {{"asset": "game:wall"}}{}}})", scale, animator));
            draw();
            EXPECT_NEAR(centre().r, 1, step) << animator << " " << scale;
            remove(wall);
        }
    }
}

TEST_F(Skinning, TheGpuDrawsAndShadowsWhatTheCpuSkins) {
    CAIRN_NEED_SHARED_DATA();
    request.size = {200, 200};
    add(R"({"position": [2, 2.2, 2.5], "look_at": [0, 0.5, 0], "Camera": {"fov_degrees": 45}})");
    add(R"({"position": [-1, 2, 1], "look_at": [0, 0, 0], "Light": {"shadows": true, "shadow_distance": 10}})");
    add(R"({"scale": [9, 1, 9], "Model": {"asset": "core:plane"}})");
    struct Case {
        const char* path;
        const char* clip;
        double scale;
    };
    for (const auto& [path, clip, scale] :
         {Case{"gltf/CesiumMan/glTF-Binary/CesiumMan.glb", "clip0", 1},
          Case{"characters/kaykit_knight/Knight.glb", "Running_A", 0.6},
          Case{"characters/quaternius_robot/Robot.fbx", "Robot_Dance", 0.35},
          Case{"gltf/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb", "Square", -0.6}}) {
        const std::filesystem::path file = shared_data(path);
        ok(assets.open({.root = file.parent_path(), .importers = all_importers(), .single_file = file.filename()}));
        const std::string id = assets.id_of(file.filename());
        const auto shown = [&](const std::string& asset, const std::string& more) {
            const Entity entity =
                make(fmt(R"({{"scale": [{0}, {0}, {0}], "Model": {{"asset": "{1}"}}, {2}}})", scale, asset, more));
            ok(step_animation(world));
            draw();
            remove(entity);
            return picture;
        };
        LoadedModel posed = *ok(assets.load<LoadedModel>(id));
        const ModelData& data = *posed.source;
        const ModelData::Clip& played = *std::ranges::find(data.clips, clip, &ModelData::Clip::name);
        std::vector<PosedPrimitive> primitives = pose_model(data, sample_clip(data, played, played.duration * 0.4));
        for (std::size_t piece = 0; piece < primitives.size(); ++piece) {
            posed.pieces.at(piece).mesh = std::make_shared<Mesh>(primitives[piece].mesh());
            posed.pieces[piece].transform = primitives[piece].transform;
        }
        const Image at_rest = shown(id, "");
        const Image by_cpu = shown(assets.add(posed), "");
        shown(id, fmt(R"("Animator": {{"clip": "{}", "speed": {}}})", clip, played.duration * 0.4 * 60));
        EXPECT_LT(differing_fraction(by_cpu), 0.002) << path;
        EXPECT_GT(differing_fraction(at_rest), 0.02) << path;
    }
}

} // namespace
} // namespace cairn
