#include "models.hpp"

#include <cairn/assets/images/png.hpp>
#include <cairn/import/image.hpp>

namespace cairn {
namespace {

class GltfSpecular : public testing::Test {
protected:
    Result<Material> import(const std::string& fields) {
        const std::string json = fmt(R"({{"asset": {{"version": "2.0"}},
            "extensionsUsed": ["{0}"], "extensionsRequired": ["{0}"],
            "images": [{{"name": "diffuse", "uri": "d.png"}}, {{"name": "shine", "uri": "s.png"}}],
            "textures": [{{"source": 0}}, {{"source": 1}}], "materials": [{{"extensions": {{"{0}": {{{1}}}}}}}]}})",
                                     "KHR_materials_pbrSpecularGlossiness", fields);
        return import_bytes(".gltf", json, files).transform([&](ModelData&& read) {
            model = std::move(read);
            return model.materials.at(0).material;
        });
    }

    std::vector<std::uint8_t> pixels_of(const TextureMap& map) const {
        return ok(import_image(named(model.images, map.image.text.substr(1)).bytes)).pixels;
    }

    static Vec3 rgb(const Color& color) { return {color.r, color.g, color.b}; }

    Files files;
    ModelData model;
};

TEST_F(GltfSpecular, FactorsBecomeThePlasticOrTheMetalThatTheyDescribe) {
    const Material plastic = ok(import(R"("diffuseFactor": [0.8, 0.1, 0.2, 0.5], "specularFactor": [0.04, 0.04, 0.04],
        "glossinessFactor": 0.75, "diffuseTexture": {"index": 0})"));
    EXPECT_TRUE(near(rgb(plastic.color), {0.8, 0.1, 0.2}, 1e-6));
    EXPECT_EQ(plastic.color.a, 0.5);
    EXPECT_NEAR(plastic.metallic, 0, 1e-6);
    EXPECT_EQ(plastic.roughness, 0.25);
    EXPECT_EQ(plastic.texture.image.text, "#diffuse");
    EXPECT_EQ(join(model.warnings), "");

    const Material gold = ok(import(R"("diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.766, 0.336])"));
    EXPECT_TRUE(near(rgb(gold.color), {1, 0.766, 0.336}, 1e-6));
    EXPECT_NEAR(gold.metallic, 1, 1e-6);
    EXPECT_EQ(gold.roughness, 0);
}

TEST_F(GltfSpecular, MapsAreConvertedTexelByTexel) {
    // Red plastic, whose 4% is 56 in sRGB, and then gold. The maps differ in size.
    files["d.png"] = ok(encode_png({2, 1, {200, 0, 0, 128, 0, 0, 0, 255}}));
    files["s.png"] = ok(encode_png({2, 2, {56, 56, 56, 51, 255, 226, 157, 255, 56, 56, 56, 51, 255, 226, 157, 255}}));
    const Material material =
        ok(import(R"("diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1})"));
    EXPECT_EQ(pixels_of(material.texture),
              (std::vector<std::uint8_t>{200, 0, 0, 128, 255, 226, 157, 255, 200, 0, 0, 128, 255, 226, 157, 255}));
    const std::vector<std::uint8_t> metal_roughness = pixels_of(material.roughness_map);
    EXPECT_EQ((std::array<int, 4>{metal_roughness[1], metal_roughness[2], metal_roughness[5], metal_roughness[6]}),
              (std::array{204, 0, 0, 255}));
    EXPECT_EQ(material.metallic_map, material.roughness_map);
    EXPECT_EQ(material.metallic * material.roughness * material.color.g, 1);
}

TEST_F(GltfSpecular, WithNoMetalTheDiffuseImageIsUsedUnchanged) {
    files["d.png"] = ok(encode_png({1, 1, {200, 0, 0, 255}}));
    files["s.png"] = ok(encode_png({1, 1, {30, 30, 30, 200}}));
    const std::string fields =
        R"("diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}, "glossinessFactor": 0.5)";
    const Material material = ok(import(fields));
    EXPECT_EQ(material.texture.image.text, "#diffuse");
    EXPECT_EQ(material.metallic, 0);
    EXPECT_EQ(pixels_of(material.roughness_map)[1], 255 - 100);

    files["s.png"] = "not an image";
    EXPECT_TRUE(contains(error_of(import(fields)), "specularGlossinessTexture: the image 's.png' is not a PNG"));
}

} // namespace
} // namespace cairn
