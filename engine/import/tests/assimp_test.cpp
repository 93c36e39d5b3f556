#include "models.hpp"
#include "models/model_readers.hpp"
#include "reference_pose.hpp"

#include <sstream>

namespace cairn {
namespace {

using namespace std::chrono_literals;

/// The corners of an OBJ file's faces, as fans, read with no help from Assimp.
std::vector<Vertex> reference_corners(const std::string& name, const Mat3& axes, double unit) {
    std::istringstream lines(ok(read_text(shared_data("fbx/" + name))));
    std::map<std::string, std::vector<Vec3>> lists;
    std::vector<Vertex> corners;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string kind;
        if (words >> kind; kind != "f") {
            Vec3& item = lists[kind].emplace_back(0);
            words >> item.x >> item.y >> item.z;
            continue;
        }
        std::vector<Vertex> face;
        for (std::string word; words >> word;) {
            const std::size_t slash = word.find('/');
            const Vec3 uv =
                word[slash + 1] == '/' ? Vec3(0, 1, 0) : lists["vt"].at(std::stoul(word.substr(slash + 1)) - 1);
            face.push_back({axes * lists["v"].at(std::stoul(word) - 1) * unit,
                            axes * lists["vn"].at(std::stoul(word.substr(word.rfind('/') + 1)) - 1),
                            {uv.x, 1 - uv.y}});
            if (face.size() >= 3) {
                corners.insert(corners.end(), {face.front(), face[face.size() - 2], face.back()});
            }
        }
    }
    return corners;
}

struct Reference {
    std::string file;
    std::string obj;
    /// The OBJ's unit, in metres.
    double unit;
    bool z_up = false;
    std::string clip;
    double seconds = 0;
};

void PrintTo(const Reference& reference, std::ostream* stream) {
    *stream << reference.file << " against " << reference.obj;
}

class FbxReference : public testing::TestWithParam<Reference> {};

TEST_P(FbxReference, ThePosedMeshIsWhereItsAuthoringProgramPutIt) {
    CAIRN_NEED_SHARED_DATA();
    const auto& [file, obj, unit, z_up, clip, seconds] = GetParam();
    const ModelData model = ok(import_file(shared_data("fbx/" + file)));
    const auto ours =
        corners_of(model, clip.empty() ? rest_pose(model) : sample_clip(model, named(model.clips, clip), seconds));
    const auto theirs = reference_corners(obj, z_up ? Mat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : Mat3(1), unit);
    EXPECT_EQ(ours.size(), theirs.size());
    // The tolerance that the loosest of the references states, in its own unit.
    EXPECT_LT(hausdorff_distance(ours, theirs) / unit, 0.01);
}

INSTANTIATE_TEST_SUITE_P(
    Shared, FbxReference,
    testing::Values(Reference{"max/max_geometry_transform_7700_binary.fbx", "max/max_geometry_transform.obj", 0.0254,
                              true},
                    Reference{"max/max_geometry_transform_instances_7700_binary.fbx",
                              "max/max_geometry_transform_instances.obj", 0.0254, true},
                    Reference{"max/max_transformed_skin_7500_binary.fbx", "max/max_transformed_skin_5.obj", 0.01, true,
                              "Take 001", 5 / 30.0},
                    Reference{"max/max_transformed_skin_7500_ascii.fbx", "max/max_transformed_skin_15.obj", 0.01, true,
                              "Take 001", 15 / 30.0},
                    Reference{"maya/maya_kenney_character_7700_binary.fbx", "maya/maya_kenney_character_4.obj", 0.01,
                              false, "Take 001", 4 / 24.0},
                    Reference{"maya/maya_kenney_character_7700_binary.fbx", "maya/maya_kenney_character_9.obj", 0.01,
                              false, "Take 001", 9 / 24.0},
                    Reference{"maya/maya_game_sausage_7500_binary_combined.fbx", "maya/maya_game_sausage_wiggle_10.obj",
                              0.01, false, "wiggle", 9 / 24.0},
                    Reference{"maya/maya_game_sausage_7500_binary_combined.fbx", "maya/maya_game_sausage_spin_7.obj",
                              0.01, false, "spin", 7 / 24.0},
                    Reference{"maya/maya_game_sausage_7500_binary_combined.fbx", "maya/maya_game_sausage_deform_8.obj",
                              0.01, false, "deform", 8 / 24.0},
                    Reference{"blender/blender_279_sausage_7400_binary.fbx", "blender/blender_279_sausage_base_0.obj",
                              1, false, "Base", 0},
                    Reference{"blender/blender_279_sausage_7400_binary.fbx", "blender/blender_279_sausage_spin_15.obj",
                              1, false, "Spin", 15 / 24.0},
                    Reference{"blender/blender_279_sausage_7400_binary.fbx",
                              "blender/blender_279_sausage_wiggle_20.obj", 1, false, "Wiggle", 20 / 24.0}),
    [](const auto& each) { return std::filesystem::path(each.param.obj).stem().string(); });

TEST(SharedFbx, NormalsAndUvsAreThoseOfTheReference) {
    CAIRN_NEED_SHARED_DATA();
    const ModelData model = ok(import_file(shared_data("fbx/max/max_geometry_transform_7700_binary.fbx")));
    const auto theirs = reference_corners("max/max_geometry_transform.obj", Mat3(1, 0, 0, 0, 0, -1, 0, 1, 0), 0.0254);
    for (const Vertex& ours : corners_of(model)) {
        EXPECT_TRUE(std::ranges::any_of(theirs, [&](const Vertex& each) {
            return glm::distance(each.position, ours.position) + glm::distance(each.normal, ours.normal) +
                       glm::distance(each.uv, ours.uv) <
                   1e-3;
        }));
    }
}

TEST(SharedFbx, NamesMaterialsAndMorphsComeThrough) {
    CAIRN_NEED_SHARED_DATA();
    const auto load = [](const std::string& name) { return ok(import_file(shared_data("fbx/" + name))); };
    EXPECT_NO_THROW(named(load("max/max_unicode_7500_binary.fbx").nodes, "aβカ😂"));

    const ModelData instances = load("max/max_instanced_material_7700_binary.fbx");
    for (const std::string name : {"Red", "Green", "Blue"}) {
        const int material = instances.groups.at(named(instances.nodes, name).group).primitives.at(0).material;
        EXPECT_EQ(instances.materials.at(material).name, name + "Mat");
        const Color color = instances.materials[material].material.color;
        EXPECT_EQ(name == "Red" ? color.r : name == "Green" ? color.g : color.b, std::max({color.r, color.g, color.b}));
        EXPECT_NE(color.r + color.g, 2 * color.b) << "grey";
    }

    const ModelData physical = load("max/max_physical_material_textures_7500_binary.fbx");
    const Material& material = physical.materials.at(0).material;
    EXPECT_EQ(material.texture.image.text, "#checkerboard_diffuse");
    EXPECT_EQ(material.metallic_map.image.text, "#checkerboard_metallic");
    EXPECT_EQ(material.roughness_map.image.text, "#checkerboard_roughness");
    EXPECT_EQ(material.height_map.image.text, "#checkerboard_bump");
    EXPECT_EQ(named(physical.images, "checkerboard_bump").bytes,
              ok(read_file(shared_data("fbx/max/textures/checkerboard_bump.png"))));
    EXPECT_TRUE(contains(join(physical.warnings), "displacement_map (checkerboard_displacement.png)"));

    const ModelData shapes = load("maya/maya_blend_shape_cube_7700_binary.fbx");
    EXPECT_EQ(shapes.groups.at(0).morph_names, (std::vector<std::string>{"TopH", "TopV"}));
    EXPECT_GT(hausdorff_distance(corners_of(shapes), corners_of(shapes, sample_clip(shapes, shapes.clips.at(0), 1))),
              1e-3);

    EXPECT_EQ(named(load("obj/blender_279_ball_0_obj.obj").materials, "Red").material.alpha_mode, AlphaMode::opaque);
    EXPECT_TRUE(contains(error_of(import_file(shared_data("fbx/max/max7_skin_5000_binary.fbx"))),
                         "export as FBX 2014 or later"));
}

TEST(SharedFbx, TheRobotHasTheSamePoseAsFbxAndAsGltf) {
    CAIRN_NEED_SHARED_DATA();
    const auto idle = [](const std::string& name) {
        const ModelData model = ok(import_file(shared_data("characters/quaternius_robot/" + name)));
        EXPECT_EQ(model.clips.size(), 14);
        EXPECT_EQ(named(model.nodes, "Torso").group, -1) << "the bone, not the mesh of that name";
        return corners_of(model, sample_clip(model, named(model.clips, "Robot_Idle"), 0));
    };
    EXPECT_LT(hausdorff_distance(idle("Robot.fbx"), idle("robot.glb")), 0.15) << "of a figure 4.5 m high";
}

TEST(Obj, AConcaveFaceKeepsItsAreaAndItsMaterialIsReadThroughTheParent) {
    const std::string obj =
        "mtllib a.mtl\nv 2 0 0\nv 2 2 0\nv 1 0.5 0\nv 0 2 0\nv 0 0 0\nvt 0.25 0\nusemtl M\nf 1/1 2/1 3/1 4/1 5/1\n";
    const ModelData model =
        ok(import_bytes(".obj", obj, {{"a.mtl", "newmtl M\nKd 0 0 0\nmap_Kd C:\\art\\wood.png\nd 0.5\n"}}));
    EXPECT_NEAR(area_of(corners_of(model)), 2.5, 1e-6);
    EXPECT_EQ(corners_of(model)[0].uv, glm::vec2(0.25, 1));
    const Material& material = named(model.materials, "M").material;
    EXPECT_EQ(encode(material.color), encode(Color{1, 1, 1, 0.5}));
    EXPECT_EQ(named(model.images, "wood").reference, "C:\\art\\wood.png");
    EXPECT_TRUE(contains(ok(import_bytes(".obj", obj)).warnings.at(0), "there is no file 'a.mtl'"));
}

TEST(Dae, ItsUnitAndUpAxisAreConverted) {
    const ModelData model = ok(import_bytes(".dae", R"(<?xml version="1.0"?><COLLADA version="1.4.1">
        <asset><unit meter="0.1"/><up_axis>Z_UP</up_axis></asset><library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array id="a" count="9">0 0 0 10 0 0 0 0 20</float_array><technique_common>
        <accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node name="Sail"><translate>0 30 0</translate><instance_geometry url="#g"/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)"));
    EXPECT_LT(hausdorff_distance(corners_of(model), std::array<Vertex, 3>{{{{0, 0, -3}}, {{1, 0, -3}}, {{0, 2, -3}}}}),
              1e-5);
    EXPECT_EQ(named(model.nodes, "Sail").pose.scale, Vec3(1));
}

TEST(Assimp, GarbageIsAnErrorInEveryFormat) {
    for (const char* extension : {".fbx", ".3ds", ".dae", ".obj"}) {
        EXPECT_TRUE(contains(error_of(import_bytes(extension, "this is not a model at all, however long it goes on")),
                             extension));
    }
    EXPECT_TRUE(contains(error_of(import_bytes(".obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n")), "out of range"));
}

TEST(Assimp, AnImporterThatCrashesOrHangsIsAnError) {
    const TempFolder folder;
    const auto with_program = [&](const std::string& script, std::chrono::milliseconds time) {
        folder.write("importer", "#!/bin/sh\n" + script);
        std::filesystem::permissions(folder.path() / "importer", std::filesystem::perms::owner_all);
        return error_of(read_with_assimp({".obj", "v"}, {folder.path() / "importer", time, 1U << 30U}));
    };
    EXPECT_EQ(with_program("kill -SEGV $$", 60s), "the importer crashed (Segmentation fault)");
    EXPECT_EQ(with_program("exec sleep 60", 200ms), "the importer was stopped at its limit of 0.2 s");
}

TEST(Assimp, AnImporterThatExceedsItsMemoryLimitIsAnError) {
    std::string large = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    while (large.size() < 12'000'000) {
        large += "f 1 2 3\n";
    }
    Sandbox small = sandbox_for(large.size());
    small.memory = 128U << 20U;
    EXPECT_EQ(error_of(read_with_assimp({".obj", large}, small)),
              "the importer was stopped at its limit of 128 MB of memory");
}

} // namespace
} // namespace cairn
