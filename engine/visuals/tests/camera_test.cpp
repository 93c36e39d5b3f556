#include "world_fixture.hpp"

#include <cairn/visuals/camera.hpp>
#include <cairn/visuals/visuals.hpp>

namespace cairn {
namespace {

class CameraTest : public WorldFixture {
protected:
    CameraTest() { ok(add_visuals(world)); }

    Value ray(Entity camera, const Vec3& pixel) {
        return ok(Camera::methods().at(0).invoke({world, camera}, List{pixel, Value()}));
    }
};

TEST_F(CameraTest, TheCurrentCameraIsTheLastMarkedOrElseTheOldest) {
    const Entity oldest = make(R"({"Camera": {}})");
    make(R"({"Camera": {}})");
    EXPECT_EQ(current_camera(world), oldest);
    const Entity marked = make(R"({"Camera": {"current": true}})");
    const Entity last = make(R"({"Camera": {"current": true}})");
    EXPECT_EQ(current_camera(world), last);
    EXPECT_FALSE(part<Camera>(marked).current);
    destroy(world, last);
    EXPECT_EQ(current_camera(world), oldest);
}

TEST_F(CameraTest, RaysGoThroughThePicturesCorners) {
    world.input.records.current.viewport = {200, 100};
    const Entity wide = make(R"({"position": [0, 0, 5], "Camera": {"fov_degrees": 90}})");
    EXPECT_TRUE(near(ray(wide, {200, 0, 0}).find("direction")->as<Vec3>(), glm::normalize(Vec3(2, 1, -1))));
    const Entity flat =
        make(R"({"rotation_degrees": [-90, 0, 0], "Camera": {"projection": "orthographic", "height": 10}})");
    EXPECT_TRUE(near(ray(flat, {0, 100, 0}).find("origin")->as<Vec3>(), {-10, 0, 5}));
    EXPECT_TRUE(near(ray(flat, {0, 100, 0}).find("direction")->as<Vec3>(), {0, -1, 0}));
}

TEST_F(CameraTest, ACameraWithAViewportYieldsToOneWithoutAndCastsRaysThroughItsViewport) {
    world.input.records.current.viewport = {200, 100};
    const Entity right = make(R"({"Camera": {"fov_degrees": 90, "viewport": {"x": 0.5, "width": 0.5}}})");
    EXPECT_EQ(current_camera(world), right);
    EXPECT_TRUE(near(ray(right, {100, 0, 0}).find("direction")->as<Vec3>(), glm::normalize(Vec3(-1, 1, -1))));
    const Entity whole = make(R"({"Camera": {}})");
    EXPECT_EQ(current_camera(world), whole);
}

TEST_F(CameraTest, InvalidFieldsAreRejectedByName) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("Camera": {"viewport": {"x": 0.5}})", "Camera: the viewport reaches past the picture"},
        {R"("Camera": {"target": "game:nothing"})", "Camera.target: "},
        {R"("Light": {"attenuation": {}})", "Light.attenuation: one of constant"},
        {R"("Environment": {"sky": {"image": "game:nothing"}})", "Environment.sky.image: "},
        {R"("Environment": {"fog": {"density": -1}})", "Environment.fog.density: "},
        {R"("Decal": {"texture": "game:nothing"})", "Decal.texture: "},
    };
    for (const auto& [part, words] : cases) {
        EXPECT_TRUE(contains(error_of(try_spawn("{" + part + "}")), words));
    }
}

TEST_F(CameraTest, NearMustBeLessThanFar) {
    EXPECT_EQ(error_of(try_spawn(R"({"Camera": {"near": 5, "far": 2}})")),
              "test:1: entity #1: Camera: near (5) must be less than far (2)");
}

} // namespace
} // namespace cairn
