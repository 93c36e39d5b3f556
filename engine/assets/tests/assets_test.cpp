#include "support.hpp"

#include <cairn/assets/library.hpp>

#include <numbers>

namespace cairn {
namespace {

/// Stands in for a decoder: the image is as wide as its file is long.
Result<Image> measure(std::string_view bytes) {
    return bytes.empty() ? Result<Image>(fail("is empty")) : Image{.width = static_cast<int>(bytes.size())};
}

TEST(Primitives, EncloseTheVolumesOfTheirSolidsAndFaceOutwards) {
    constexpr double pi = std::numbers::pi;
    const std::vector<std::tuple<Mesh, double, float>> solids{
        {make_box(), 1, 1},        {make_sphere(), pi / 6, 1},           {make_cylinder(), pi / 4, 1},
        {make_cone(), pi / 12, 1}, {make_capsule(), pi / 6 + pi / 4, 2},
    };
    for (const auto& [mesh, volume, height] : solids) {
        double enclosed = 0;
        for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
            const Vertex& a = mesh.vertices[mesh.indices[i]];
            const glm::vec3 across = glm::cross(mesh.vertices[mesh.indices[i + 1]].position - a.position,
                                                mesh.vertices[mesh.indices[i + 2]].position - a.position);
            ASSERT_GT(glm::dot(glm::normalize(across), a.normal), 0.9);
            enclosed += glm::dot(a.position, across) / 6;
        }
        EXPECT_NEAR(enclosed / volume, 0.98, 0.021);
        EXPECT_TRUE(near(mesh.max, Vec3(0.5, height / 2, 0.5), 1e-6));
        EXPECT_TRUE(near(mesh.min, -mesh.max, 1e-6));
    }
}

TEST(Library, AnyUnambiguousEndingOfAPathNamesTheFile) {
    const TempFolder folder;
    folder.write("art/wood/crate.PNG", "1");
    folder.write("art/wood/floor.png", "22");
    folder.write("art/stone/floor.jpg", "333");
    AssetLibrary assets(folder.path(), measure);

    for (const char* id : {"game:crate", "game:wood/crate", "game:art/wood/crate"}) {
        EXPECT_EQ(ok(assets.image(id))->width, 1);
    }
    EXPECT_EQ(ok(assets.image("game:stone/floor"))->width, 3);
    EXPECT_TRUE(contains(error_of(assets.image("game:floor")), "could be art/stone/floor.jpg or art/wood/floor.png"));
    for (const char* id : {"game:Crate", "game:rate", "crate.png", "crate"}) {
        EXPECT_EQ(error_of(assets.image(id)), fmt("there is no image '{}'; did you mean 'game:crate'?", id));
    }
    EXPECT_EQ(error_of(assets.mesh("core:spere")), "there is no model 'core:spere'; did you mean 'core:sphere'?");
}

TEST(Library, AnAssetIsSharedAndFreedWithItsLastUser) {
    const TempFolder folder;
    folder.write("art/crate.png", "1");
    AssetLibrary assets(folder.path(), measure);
    Asset<Image> first = ok(assets.image("game:crate"));
    EXPECT_EQ(first, ok(assets.image("game:art/crate")));
    const std::weak_ptr<const Image> watched = first;
    first.reset();
    EXPECT_TRUE(watched.expired());
}

TEST(Library, ABadFileIsNamed) {
    const TempFolder folder;
    folder.write("blank.png", "");
    folder.write("steel.material.json", "{\n\"metallic\": 2}");
    AssetLibrary assets(folder.path(), measure);
    EXPECT_EQ(error_of(assets.image("game:blank")), "blank.png: is empty");
    EXPECT_EQ(error_of(assets.material("game:steel")), "steel.material.json:2: metallic: must be at most 1, got 2");
}

} // namespace
} // namespace cairn
