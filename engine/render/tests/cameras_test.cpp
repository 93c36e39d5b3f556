#include "render_fixture.hpp"

namespace cairn {
namespace {

using glm::ivec2;

class Cameras : public RenderFixture {
protected:
    Cameras() {
        add(R"({"Environment": {"background": [0, 0, 1]}})");
        add(R"({"position": [100, 0, 0], "scale": [4, 4, 4], "Model": {"material": {"shading": "unlit", "color": [1, 0, 0]}}})");
    }

    /// The camera sees the red box, 4 m wide in a view 10 m high.
    Entity add_camera(std::string_view fields) {
        return add(
            fmt(R"({{"position": [100, 0, 10], "Camera": {{"projection": "orthographic", "tonemap": "none", {}}}}})",
                fields));
    }
};

TEST_F(Cameras, AViewportIsDrawnOverThePictureWithItsOwnShapeWhileItIsShown) {
    const Entity inset = add_camera(R"("viewport": {"x": 0.5, "y": 0.1, "width": 0.4, "height": 0.5})");
    add_flat_view();
    draw();
    EXPECT_EQ(extent().from, ivec2(60, 25));
    EXPECT_EQ(extent().to, ivec2(80, 45));
    world.hierarchy.set_visible(inset, false);
    draw();
    EXPECT_EQ(extent().size(), ivec2(0));
}

TEST_F(Cameras, SplitScreensMeetExactlyAndLeaveTheRestBlack) {
    add_camera(R"("viewport": {"width": 0.333})");
    add_camera(R"("viewport": {"x": 0.333, "width": 0.333})");
    draw();
    for (int x = 0; x < side; ++x) {
        EXPECT_EQ(at(x, 5).b, x < 67 ? 1 : 0) << x;
    }
}

TEST_F(Cameras, ATargetShowsOnWhatUsesItsImageInTheSameFrame) {
    const std::string image = make_image({80, 80}, [](int, int) { return glm::ivec4(0, 255, 0, 255); });
    const Entity target_camera = add_camera(fmt(R"("target": "{}", "exposure": 0.5)", image));
    world.transforms.edit(target_camera).position += Vec3(2, -2, 0);
    add(R"({"position": [0, 0, 10], "Camera": {"projection": "orthographic", "tonemap": "none"}})");
    add(fmt(R"({{"Model": {{"asset": "{}", "material": {{"shading": "unlit", "texture": "{}"}}}}}})",
            make_model(make_wall()), image));
    draw();
    EXPECT_TRUE(near(at(30, 30), {0.5, 0, 0}, step));
    EXPECT_TRUE(near(at(70, 70), {0, 0, 1}, step));
    // A camera may see its own target.
    world.transforms.edit(target_camera).position = {0, 0, 10};
    draw();
    EXPECT_TRUE(near(at(30, 30), {0.25, 0, 0}, step));
}

} // namespace
} // namespace cairn
