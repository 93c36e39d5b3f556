#include "support.hpp"

#include <cairn/assets/models/mesh.hpp>

#include <numbers>

namespace cairn {
namespace {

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

} // namespace
} // namespace cairn
