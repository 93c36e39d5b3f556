#include "models.hpp"

#include <cairn/assets/images/png.hpp>
#include <cairn/import/image.hpp>

namespace cairn {
namespace {

/// A text FBX file of one triangle, whose material is object 3.
class FbxMaterials : public testing::Test {
protected:
    void set(const std::string& property, double value) {
        properties += fmt("P: \"{}\", \"Float\", \"\", \"A\",{}\n", property, value);
    }

    /// Returns the texture's ID.
    int link(const std::string& slot, const std::string& path, int to = 3, const std::string& more = "") {
        objects +=
            fmt("Texture: {}, \"Texture::t\", \"\" {{\nRelativeFilename: \"{}\"\n{}\n}}\n", ++last_id, path, more);
        connections += fmt("C: \"OP\",{},{}, \"{}\"\n", last_id, to, slot);
        return last_id;
    }

    Material import() {
        const std::string text = fmt(R"(; FBX 7.5.0 project file
FBXHeaderExtension: {{
FBXVersion: 7500
Creator: "{}"
}}
Objects: {{
Geometry: 1, "Geometry::", "Mesh" {{
Vertices: *9 {{
a: 0,0,0,1,0,0,0,1,0
}}
PolygonVertexIndex: *3 {{
a: 0,1,-3
}}
LayerElementMaterial: 0 {{
MappingInformationType: "AllSame"
ReferenceInformationType: "IndexToDirect"
Materials: *1 {{
a: 0
}}
}}
Layer: 0 {{
LayerElement: {{
Type: "LayerElementMaterial"
TypedIndex: 0
}}
}}
}}
Model: 2, "Model::Triangle", "Mesh" {{
Version: 232
}}
Material: 3, "Material::Paint", "" {{
ShadingModel: "unknown"
Properties70: {{
{}}}
}}
{}}}
Connections: {{
C: "OO",2,0
C: "OO",1,2
C: "OO",3,2
{}}}
)",
                                     creator, properties, objects, connections);
        model = ok(import_bytes(".fbx", text, {{"shine.png", ok(encode_png({1, 1, {200, 200, 200, 255}}))}}));
        return named(model.materials, "Paint").material;
    }

    int green_of(const TextureMap& map) const {
        return ok(import_image(named(model.images, map.image.text.substr(1)).bytes)).pixels.at(1);
    }

    std::string creator = "FBX SDK";
    std::string properties;
    std::string objects;
    std::string connections;
    int last_id = 10;
    ModelData model;
};

TEST_F(FbxMaterials, EachProgramsRoughnessSlotIsUsed) {
    for (const char* slot : {"3dsMax|main|roughness_map", "3dsMax|main|roughnessMap", "3dsMax|Parameters|roughness_map",
                             "Maya|TEX_roughness_map", "Maya|specularRoughness"}) {
        objects = connections = "";
        link(slot, "art\\shine.png");
        EXPECT_EQ(import().roughness_map.image.text, "#shine") << slot;
        EXPECT_EQ(join(model.warnings), "");
    }
}

TEST_F(FbxMaterials, GlossinessIsOneMinusTheRoughness) {
    set("3dsMax|main|useGlossiness", 1);
    set("3dsMax|main|roughness", 0.75);
    set("3dsMax|main|metalness", 0.5);
    EXPECT_EQ(import().roughness, 0.25);
    EXPECT_EQ(import().metallic, 0.5);
    link("3dsMax|main|roughness_map", "shine.png");
    EXPECT_EQ(green_of(import().roughness_map), 255 - 200);

    properties = objects = connections = "";
    set("3dsMax|Parameters|roughness_inv", 1);
    link("3dsMax|Parameters|roughness_map", "shine.png");
    EXPECT_EQ(green_of(import().roughness_map), 255 - 200);
}

TEST_F(FbxMaterials, AShininessMapIsGlossinessUnlessBlenderWroteIt) {
    link("ShininessExponent", "shine.png");
    EXPECT_EQ(green_of(import().roughness_map), 255 - 200);
    creator = "Blender (stable FBX IO)";
    EXPECT_EQ(import().roughness_map.image.text, "#shine");
}

TEST_F(FbxMaterials, AMapInsideAnotherIsFoundAndAnEmbeddedOneIsDecoded) {
    const int inner = link("3dsMax|parameters|normal_map", "bumps.png", link("3dsMax|Parameters|bump_map", ""),
                           "ModelUVScaling: 2,4");
    objects +=
        "Video: 4, \"Video::v\", \"Clip\" {\nRelativeFilename: \"bumps.png\"\nContent: ,\n\"QUJD\",\n\"RA==\"\n}\n";
    connections += fmt("C: \"OO\",4,{}\n", inner);
    EXPECT_EQ(import().normal_map, (TextureMap{.image = {"#bumps"}, .uv_scale = {2, 4}, .uv_offset = {0, -3}}));
    EXPECT_EQ(named(model.images, "bumps").bytes, "ABCD");
}

TEST_F(FbxMaterials, EveryOtherMapIsReportedUnlessItIsTurnedOff) {
    link("3dsMax|main|glossiness_map", "lost.png");
    link("3dsMax|Parameters|coat_map", "coat.png");
    link("3dsMax|Parameters|cutout_map", "holes.png");
    link("3dsMax|Parameters|base_color_map", "");
    link("3dsMax|Parameters|metalness_map", "off.png");
    set("3dsMax|Parameters|metalness_map_on", 0);
    EXPECT_EQ(import().metallic_map, TextureMap());
    for (const char* part :
         {"lost.png", "coat_map (coat.png)", "cutout_map (holes.png)", "base_color_map (not an image)"}) {
        EXPECT_TRUE(contains(join(model.warnings), part));
    }
    EXPECT_FALSE(contains(join(model.warnings), "off.png"));
}

TEST(Obj, AMapThatIsNotUsedIsReported) {
    const ModelData model = ok(import_bytes(".obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl M\nf 1 2 3\n",
                                            {{"a.mtl", "newmtl M\nmap_Ks glint.png\n"}}));
    EXPECT_EQ(join(model.warnings), "the material 'M' has maps that Cairn does not use: Specular (glint.png)");
}

} // namespace
} // namespace cairn
