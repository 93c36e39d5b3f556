#include "bytes.hpp"
#include "models.hpp"
#include "reference_pose.hpp"

#include <cairn/assets/models/mesh_tools.hpp>
#include <cairn/assets/packs/asset_bytes.hpp>
#include <cairn/schema/json.hpp>

#include <meshoptimizer.h>

namespace cairn {
namespace {

constexpr auto floats = bytes_of<float>;

/// A file with one triangle, (0, 0, 0), (1, 0, 0), (0, 1, 0), as accessor 0, for a test to add to.
class Gltf : public testing::Test {
protected:
    Gltf() { add(floats({0, 0, 0, 1, 0, 0, 0, 1, 0}), R"("componentType": 5126, "type": "VEC3", "count": 3)"); }

    /// Returns the new accessor's index.
    int add(const std::string& bytes, const std::string& accessor, const std::string& view = "") {
        accessors.push_back(fmt(R"({{"bufferView": {}, {}}})", add_view(bytes, view), accessor));
        return static_cast<int>(accessors.size()) - 1;
    }

    int add_view(const std::string& bytes, const std::string& more = "") {
        views.push_back(
            fmt(R"({{"buffer": 0, "byteOffset": {}, "byteLength": {}, {}}})", buffer.size(), bytes.size(), more));
        buffer += bytes;
        return static_cast<int>(views.size()) - 1;
    }

    std::string json(const std::string& changes, const std::string& uri = R"("uri": "a%20b.bin",)") const {
        Value document = ok(parse_json(
            fmt(R"({{"asset": {{"version": "2.0"}}, "buffers": [{{{} "byteLength": {}}}], "bufferViews": [{}],
                "accessors": [{}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], "nodes": [{{"mesh": 0}}]}})",
                uri, buffer.size(), join(views), join(accessors)),
            "base"));
        merge(document, ok(parse_json("{" + changes + "}", "changes")));
        return to_json_line(document);
    }

    std::string glb() const {
        const std::string text = json("", "");
        const auto size = [](const std::string& chunk) { return static_cast<std::uint32_t>(chunk.size()); };
        return "glTF" + u32({2, 28 + size(text) + size(buffer), size(text)}) + "JSON" + text +
               u32({size(buffer), 0x4E4942}) + buffer;
    }

    Result<ModelData> import(const std::string& changes = "", const ModelSettings& settings = {}) const {
        return import_bytes(".gltf", json(changes), {{"a b.bin", buffer}}, settings);
    }

    static std::string primitive(const std::string& fields) {
        return fmt(R"("meshes": [{{"primitives": [{{{}}}]}}])", fields);
    }

    Mesh mesh(const std::string& fields) const {
        return ok(import(primitive(fields))).groups.at(0).primitives.at(0).mesh;
    }

    std::string buffer;
    std::vector<std::string> views;
    std::vector<std::string> accessors;
};

/// The index of the vertex at a position, which optimising may have changed.
std::size_t vertex_at(const Mesh& mesh, const glm::vec3& position) {
    const auto found = std::ranges::find(mesh.vertices, position, &Vertex::position);
    return found == mesh.vertices.end() ? throw std::runtime_error("no such vertex") : found - mesh.vertices.begin();
}

TEST_F(Gltf, ATriangleWithNoNormalsGetsFlatOnesFromEveryContainer) {
    const std::string data =
        R"("uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA",)";
    for (const ModelData& model :
         {ok(import()), ok(import_bytes(".glb", glb())), ok(import_bytes(".gltf", "\xEF\xBB\xBF" + json("", data)))}) {
        const std::vector<Vertex> corners = corners_of(model);
        EXPECT_DOUBLE_EQ(area_of(corners), 0.5);
        EXPECT_TRUE(near(corners.at(0).normal, {0, 0, 1}));
    }
}

TEST_F(Gltf, AccessorsMayBeInterleavedQuantizedAndSparse) {
    const std::string layout = R"("normalized": true, "count": 3)";
    const int position = add(bytes_of<std::int16_t>({0, 0, 0, -1, -32768, 0, 0, 0, 0, 32767, 0, 0}),
                             R"("componentType": 5122, "type": "VEC3", )" + layout, R"("byteStride": 8)");
    accessors.push_back(R"({"bufferView": 1, "byteOffset": 6, "componentType": 5121, "type": "VEC2", )" + layout + "}");
    accessors.push_back(fmt(R"({{"componentType": 5126, "type": "VEC3", "count": 3, "sparse": {{"count": 1,
        "indices": {{"bufferView": {}, "componentType": 5121}}, "values": {{"bufferView": {}}}}}}})",
                            2, 3));
    add_view(u8({2}));
    add_view(floats({0.25, 0.5, 0.75}));
    const Mesh read = mesh(fmt(R"("attributes": {{"POSITION": {}, "TEXCOORD_1": 2, "COLOR_0": 3}})", position));
    EXPECT_EQ(read.min, glm::vec3(-1, 0, 0));
    EXPECT_EQ(read.second_uvs.at(vertex_at(read, {0, 0, 0})), glm::vec2(1, 1));
    EXPECT_EQ(read.colors.at(vertex_at(read, {0, 1, 0})), glm::vec4(0.25, 0.5, 0.75, 1));
    EXPECT_EQ(read.colors.at(vertex_at(read, {-1, 0, 0})), glm::vec4(0, 0, 0, 1));
}

TEST_F(Gltf, EveryModeBecomesAListThatFacesTheSameWay) {
    add(floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}), R"("componentType": 5126, "type": "VEC3", "count": 4)");
    add(u8({0, 1, 3, 2}), R"("componentType": 5121, "type": "SCALAR", "count": 4)");
    const std::array<std::size_t, 7> indices{4, 4, 8, 6, 3, 6, 6};
    for (std::size_t mode = 0; mode < 7; ++mode) {
        const Mesh read =
            mesh(fmt(R"("attributes": {{"POSITION": 1}}, "mode": {}, {})", mode, mode == 6 ? R"("indices": 2)" : ""));
        EXPECT_EQ(read.indices.size(), indices[mode]) << mode;
        EXPECT_EQ(read.topology, mode == 0 ? Topology::points : mode < 4 ? Topology::lines : Topology::triangles);
        for (const Vertex& vertex : read.vertices) {
            EXPECT_EQ(vertex.normal, glm::vec3(0, 0, mode < 4 ? 0 : 1)) << mode;
        }
    }
}

TEST_F(Gltf, MoreThanFourWeightsAreReducedAndAddUpToOne) {
    const std::string bytes = R"("componentType": 5121, "type": "VEC4", "count": 3)";
    add(u8({0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 0, 0}), bytes);
    add(u8({1, 20, 20, 20, 9, 0, 0, 0, 0, 0, 0, 0}), bytes + R"(, "normalized": true)");
    add(u8({4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}), bytes);
    add(u8({40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}), bytes + R"(, "normalized": true)");
    const std::string skinned =
        primitive(R"("attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4})") +
        R"(, "nodes": [{"mesh": 0, "skin": 0, "translation": [9, 9, 9]}, {}, {}, {}, {"translation": [0, 0, 10]}],)";
    const ModelData model = ok(import(skinned + R"("skins": [{"joints": [1, 1, 2, 3, 4]}])"));
    EXPECT_TRUE(near(corners_of(model).at(0).position, {0, 0, 4}, 1e-5)) << "40 of 100, and not the mesh's own node";
    EXPECT_TRUE(contains(model.warnings.at(0), "1 vertices of the mesh 'mesh0' have no weights"));
    EXPECT_EQ(error_of(import(skinned + R"("skins": [{"joints": [1, 2]}])")),
              "node 0: its mesh uses joint 4, and its skin has only 2");
}

TEST_F(Gltf, ClipsMoveNodesAndMorphs) {
    add(floats({1, 3}), R"("componentType": 5126, "type": "SCALAR", "count": 2)");
    add(floats({0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0}),
        R"("componentType": 5126, "type": "VEC3", "count": 6)");
    const ModelData model = ok(import(R"(
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}], "extras": {"targetNames": ["Big"]}}],
        "animations": [{"name": "Go", "samplers": [{"input": 1, "output": 2, "interpolation": "CUBICSPLINE"}, {"input": 1, "output": 1}],
          "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}, {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}])"));
    EXPECT_EQ(model.groups.at(0).morph_names, std::vector<std::string>{"Big"});
    EXPECT_EQ(named(model.clips, "Go").duration, 3);
    const std::vector<Vertex> corners = corners_of(model, sample_clip(model, model.clips[0], 2));
    // A weight of 2 makes each side three times as long. Halfway, a tangent counts for an eighth of the keys' distance.
    EXPECT_NEAR(area_of(corners), 4.5, 1e-6);
    EXPECT_NEAR(corners[0].position.z, 4 * 2 / 8.0, 1e-6);
}

TEST_F(Gltf, ExtrasMayBeAnyJson) {
    const auto morph_name = [&](const std::string& extras) {
        std::string text =
            json(R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}],
            "extras": "?"}], "extras": "?"}], "nodes": [{"mesh": 0, "extras": "?"}], "extras": "?")");
        while (text.contains("\"?\"")) {
            text.replace(text.find("\"?\""), 3, extras);
        }
        return ok(import_bytes(".gltf", text, {{"a b.bin", buffer}})).groups.at(0).morph_names.at(0);
    };
    for (const char* extras :
         {R"("by hand")", "7", "true", "null", "[1]", R"({"targetNames": "Big"})", R"({"targetNames": {"0": "Big"}})",
          R"({"targetNames": [7]})", R"({"targetNames": []})"}) {
        EXPECT_EQ(morph_name(extras), "morph0") << extras;
    }
    EXPECT_EQ(morph_name(R"({"targetNames": 1, "a": 2, "targetNames": ["Big"]})"), "Big");
}

TEST_F(Gltf, SettingsCutClipsGiveThemEventsAndHideNodes) {
    add(floats({0, 2, 4}), R"("componentType": 5126, "type": "SCALAR", "count": 3)");
    const std::string take =
        R"("nodes": [{"name": "Sword", "mesh": 0}], "animations": [{"name": "Take", "samplers": [{"input": 1, "output": 0}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}])";
    const ModelData model = ok(import(take, {.clips = {{"Swing", {"Take", 1, 3, {{2, "hit"}, {0.5, "whoosh"}}}}}}));
    const ModelData::Clip swing = named(model.clips, "Swing");
    EXPECT_EQ(named(model.clips, "Take").duration, 4);
    EXPECT_EQ(swing.duration, 2);
    EXPECT_EQ(swing.events.at(0).name, "whoosh");
    EXPECT_TRUE(near(sample_clip(model, swing, 0).locals[0].position, {0.5, 0, 0}));
    EXPECT_TRUE(corners_of(ok(import(take, {.hide = {"Sword"}}))).empty());
    EXPECT_TRUE(contains(error_of(import(take, {.hide = {"Swords"}})),
                         "import.hide in assets.json: it has no node 'Swords'; did you mean 'Sword'"));
    EXPECT_TRUE(
        contains(error_of(import(take, {.clips = {{"Take", {.events = {{5, "late"}}}}}})), "outside the clip's 4 s"));
}

TEST_F(Gltf, OnlyTheDefaultSceneIsKeptWithParentsFirstAndNamesUnique) {
    const ModelData model = ok(import(R"("scene": 1, "scenes": [{"nodes": [2]}, {"nodes": [1]}], "nodes": [
        {"name": "A", "mesh": 0}, {"name": "A", "children": [0], "matrix": [-2,0,0,0, 0,2,0,0, 0,0,2,0, 5,0,0,1]}, {"mesh": 0}])"));
    ASSERT_EQ(model.nodes.size(), 2);
    EXPECT_EQ(model.nodes[1].name, "A.2") << "a parent with no mesh has first choice";
    EXPECT_EQ(model.nodes[1].parent, 0);
    EXPECT_LT(hausdorff_distance(corners_of(model), std::array<Vertex, 3>{{{{5, 0, 0}}, {{3, 0, 0}}, {{5, 2, 0}}}}),
              1e-6);
}

TEST_F(Gltf, MaterialsLightsCamerasAndInstancesAreRead) {
    const ModelData model = ok(import(R"(
        "images": [{"uri": "a.png"}, {"name": "w", "uri": "data:image/webp;base64,QUI="}], "samplers": [{"wrapS": 33071, "magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}],
        "materials": [{"emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
          "normalTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"texCoord": 1, "scale": [2, 3]}}}},
          {"extensions": {"KHR_materials_unlit": {}}}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 2, "znear": 0.5, "zfar": 7}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 314.1592653589793, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 1}}]}},
        "nodes": [{"mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}, "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}])"));
    const Material& material = model.materials.at(0).material;
    EXPECT_EQ(material.metallic, 1);
    EXPECT_EQ(material.emissive.g, 2);
    EXPECT_EQ(material.normal_map,
              (TextureMap{
                  .image = {"#w"}, .uv_set = 2, .uv_scale = {2, 3}, .wrap_u = Wrap::clamp, .filter = Filter::nearest}));
    EXPECT_EQ(model.images.at(1).bytes, "AB");
    EXPECT_EQ(model.materials.at(1).material.shading, Shading::unlit);
    EXPECT_EQ(*Value(model.cameras.at(0).fields).find("height"), Value(4));
    EXPECT_NEAR(Value(model.lights.at(0).fields).find("intensity")->as<double>(), 100, 1e-9);
    EXPECT_EQ(*Value(model.lights[0].fields).find("softness"), Value(0.75));
    EXPECT_EQ(corners_of(model).size(), 9);
    EXPECT_EQ(to_bytes(ok(model_from_bytes(to_bytes(model)))).size(), to_bytes(model).size());
}

TEST_F(Gltf, MeshoptViewsAreDecompressedAndChecked) {
    std::string packed(meshopt_encodeVertexBufferBound(3, 12), '\0');
    packed.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(packed.data()), packed.size(),
                                             floats({0, 0, 0, 4, 0, 0, 0, 1, 0}).data(), 3, 12));
    buffer += packed;
    const auto with = [&](const std::string& layout) {
        views[0] = fmt(
            R"({{"buffer": 9, "byteLength": 36, "extensions": {{"EXT_meshopt_compression": {{"buffer": 0, "byteOffset": 36, "mode": "ATTRIBUTES", {}}}}}}})",
            layout);
        return import();
    };
    EXPECT_EQ(area_of(corners_of(ok(with(fmt(R"("byteLength": {}, "count": 3, "byteStride": 12)", packed.size()))))),
              2);
    EXPECT_TRUE(
        contains(error_of(with(R"("byteLength": 9, "count": 3, "byteStride": 12)")), "its compressed data is damaged"));
    EXPECT_TRUE(contains(error_of(with(R"("byteLength": 9, "count": 3, "byteStride": 7)")), "a stride of 7"));
    EXPECT_TRUE(contains(error_of(with(R"("byteLength": 9, "count": 1e12, "byteStride": 12)")), "the limit is"));
}

TEST_F(Gltf, SettingsTurnAndScaleEverythingAboutTheOrigin) {
    const std::string nodes =
        R"("nodes": [{"translation": [1, 2, 3], "rotation": [0.5, 0.5, 0.5, 0.5], "scale": [1, 2, 3], "children": [1]}, {"mesh": 0, "translation": [4, 5, 6]}])";
    const auto expect_moved = [&](const ModelSettings& settings, const auto& move) {
        std::vector<Vertex> expected = corners_of(ok(import(nodes)));
        for (Vertex& vertex : expected) {
            vertex.position = move(vertex.position);
        }
        EXPECT_LT(hausdorff_distance(corners_of(ok(import(nodes, settings))), expected), 1e-4);
    };
    expect_moved({.scale = 2, .front = FrontAxis::plus_z},
                 [](glm::vec3 p) { return glm::vec3(-p.x, p.y, -p.z) * 2.0F; });
    expect_moved({.up = UpAxis::z}, [](glm::vec3 p) { return glm::vec3(p.x, p.z, -p.y); });
    expect_moved({.front = FrontAxis::plus_x}, [](glm::vec3 p) { return glm::vec3(p.z, p.y, -p.x); });
    expect_moved({.front = FrontAxis::minus_x}, [](glm::vec3 p) { return glm::vec3(-p.z, p.y, p.x); });
}

TEST_F(Gltf, AnUnknownExtensionIsRefusedIfRequiredAndElseWarnedOfOnce) {
    EXPECT_TRUE(
        contains(error_of(import(R"("extensionsRequired": ["ACME_x"])")), "does not have the extension ACME_x"));
    EXPECT_EQ(ok(import(R"("extensionsUsed": ["ACME_x", "KHR_texture_transform", "ACME_x"])")).warnings,
              std::vector<std::string>{"ignoring ACME_x, which Cairn does not have"});
}

TEST_F(Gltf, EachErrorNamesItsJsonPath) {
    add(u16({0, 1, 7}), R"("componentType": 5123, "type": "SCALAR", "count": 3)");
    add(floats({0, 0, 0, NAN, 0, 0, 0, 1, 0}), R"("componentType": 5126, "type": "VEC3", "count": 3)");
    add(floats({0, 0, 0}), R"("componentType": 5126, "type": "VEC3", "count": 3)");
    accessors.emplace_back(R"({"componentType": 5126, "type": "VEC3", "count": 4e9})");
    std::vector<std::string> chain(300);
    std::ranges::generate(chain, [child = 0] mutable { return fmt(R"({{"children": [{}]}})", ++child); });
    const std::vector<std::pair<std::string, std::string>> faults{
        {primitive(R"("attributes": {"POSITION": 0}, "indices": 1)"),
         "meshes[0].primitives[0].indices: the index 7 is out of range: there are 3 vertices"},
        {primitive(R"("attributes": {"POSITION": 9})"),
         "POSITION: the index 9 is out of range: the file has 5 accessors"},
        {primitive(R"("attributes": {"POSITION": 1})"), "accessors[1].type: expected one of VEC3, got 'SCALAR'"},
        {primitive(R"("attributes": {"POSITION": 2})"), "mesh 0: its vertices hold nan"},
        {primitive(R"("attributes": {"POSITION": 3})"),
         "accessors[3]: its 3 items end at byte 36, and its buffer view has 12"},
        {primitive(R"("attributes": {"POSITION": 4})"), "4000000000 vertices, and the limit is 30000000"},
        {primitive(R"("attributes": {"POSITION": 0}, "material": -1)"), "material: expected a whole number"},
        {R"("nodes": [{"children": [1]}, {"children": [0]}])", "node 0: its parents form a cycle"},
        {R"("nodes": [{"children": [1]}, {"children": [2]}, {"children": [1]}])",
         "nodes[2].children[0]: node 1 is already a child of node 0"},
        {R"("nodes": [{"children": [null]}])", "nodes[0].children[0]: expected a number, got nil"},
        {R"("nodes": [{"scale": [1, 1]}])", "nodes[0].scale: expected 3 numbers, got 2"},
        {R"("nodes": [{"scale": [1, 1, 1e300]}])", "node 0: it has a number that is not finite"},
        {fmt(R"("nodes": [{}, {{}}])", join(chain)), "nested more than 250 deep"},
        {R"("buffers": [{"uri": "gone.bin", "byteLength": 99}])", "buffers[0].uri: there is no file 'gone.bin'"},
        {R"("buffers": [{"uri": "a b.bin", "byteLength": 999}])",
         "a b.bin is cut short: it should have 999 bytes, and has 90"},
        {R"("asset": {"version": "1.0"})", "this is glTF 1.0"},
        {R"("materials": [{"emissiveFactor": [-1, 0, 0]}])", "material 0: emissive"},
    };
    for (const auto& [changes, message] : faults) {
        EXPECT_TRUE(contains(error_of(import(changes)), message));
    }
}

TEST_F(Gltf, NoTruncationLoadsAndNoChangedByteCrashes) {
    const std::string complete = glb();
    int refused = 0;
    for (std::size_t at = 0; at < complete.size(); ++at) {
        EXPECT_FALSE(import_bytes(".glb", complete.substr(0, at))) << at;
        for (const char byte : {'9', '\xFF', '['}) {
            refused += import_bytes(".glb", std::string(complete).replace(at, 1, 1, byte)) ? 0 : 1;
        }
    }
    EXPECT_GT(refused, complete.size());
}

TEST_F(Gltf, ALargeMeshKeepsItsIndicesAndGetsEverCoarserLods) {
    constexpr std::uint32_t side = 260;
    std::string positions;
    std::string indices;
    for (std::uint32_t at = 0; at < side * side; ++at) {
        const auto x = static_cast<float>(at % side);
        const std::uint32_t row = at / side;
        positions += floats({x, 5 * std::sin(x / 20), static_cast<float>(row)});
        indices += at % side + 1 < side && row + 1 < side
                       ? u32({at, at + side, at + 1, at + 1, at + side, at + side + 1})
                       : "";
    }
    add(positions, fmt(R"("componentType": 5126, "type": "VEC3", "count": {})", side * side));
    add(indices, fmt(R"("componentType": 5125, "type": "SCALAR", "count": {})", indices.size() / 4));
    accessors.push_back(fmt(R"({{"bufferView": 1, "componentType": 5126, "type": "VEC3", "count": {}}})", side * side));
    const std::string fields = R"("attributes": {"POSITION": 1, "NORMAL": 3}, "indices": 2)";
    const Mesh read = mesh(fields);
    EXPECT_EQ(read.vertices.size(), side * side);
    EXPECT_LT(meshopt_analyzeVertexCache(read.indices.data(), read.indices.size(), read.vertices.size(), 16, 0, 0).acmr,
              0.8)
        << "row by row it is 1";
    ASSERT_GE(read.lods.size(), 4);
    for (std::size_t level = 1; level < read.lods.size(); ++level) {
        EXPECT_LT(read.lods[level].indices.size(), read.lods[level - 1].indices.size());
        EXPECT_GE(read.lods[level].error, read.lods[level - 1].error);
    }
    EXPECT_TRUE(ok(import(primitive(fields), {.lods = false})).groups[0].primitives[0].mesh.lods.empty());
}

TEST(SharedGltf, EveryFormOfAModelGivesTheSameShape) {
    CAIRN_NEED_SHARED_DATA();
    int compared = 0;
    for (const char* name : {"Box", "BoxMeshopt", "AnimatedMorphCube", "MorphPrimitivesTest", "RiggedFigure", "Fox"}) {
        std::vector<std::vector<Vertex>> forms;
        for (const std::string& file : list_files(shared_data("gltf") / name)) {
            if (file.ends_with(".glb") || file.ends_with(".gltf")) {
                const ModelData model = ok(import_file(shared_data("gltf") / name / file));
                forms.push_back(corners_of(model, model.clips.empty() ? rest_pose(model)
                                                                      : sample_clip(model, model.clips[0], 0.6)));
                EXPECT_EQ(forms.back().size(), forms[0].size()) << file;
                EXPECT_LT(hausdorff_distance(forms.back(), forms[0]), 1 / 255.0)
                    << file << ": the coarsest keys have 8 bits";
                compared += forms.size() > 1 ? 1 : 0;
            }
        }
    }
    EXPECT_EQ(compared, 8);
}

TEST(SharedGltf, GeneratedTangentsAgreeWithBlenders) {
    CAIRN_NEED_SHARED_DATA();
    const Mesh given =
        ok(import_file(shared_data("gltf/NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb")))
            .groups.at(0)
            .primitives.at(0)
            .mesh;
    Mesh generated = given;
    generate_tangents(generated);
    std::size_t agreeing = 0;
    for (std::size_t at = 0; at < given.indices.size(); ++at) {
        agreeing +=
            glm::distance(given.tangents.at(given.indices[at]), generated.tangents.at(generated.indices[at])) < 0.02
                ? 1
                : 0;
    }
    EXPECT_EQ(agreeing, given.indices.size());
}

} // namespace
} // namespace cairn
