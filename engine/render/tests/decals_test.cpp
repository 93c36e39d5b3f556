#include "render_fixture.hpp"

namespace cairn {
namespace {

using glm::ivec2;

/// A white wall that fills the flat view, in even light.
class Decals : public RenderFixture {
protected:
    Decals() { add(R"({"Environment": {"ambient": [1, 1, 1]}})"); }

    Entity camera = add_flat_view();
    Entity wall = add(fmt(R"({{"Model": {{"asset": "{}"}}}})", make_model(make_wall())));
};

TEST_F(Decals, ATextureIsUprightWithinItsBoxAndNewerDecalsCoverIt) {
    const std::string corner =
        make_image({64, 64}, [](int x, int y) { return glm::ivec4(0, 255, 0, x < 32 && y < 32 ? 255 : 0); });
    add(fmt(R"({{"position": [1, 0, 0], "scale": [2, 1, 1], "Decal": {{"texture": "{}", "size": [3, 4, 1]}}}})",
            corner));
    draw();
    for (const ivec2 inside : {ivec2(31, 31), {58, 48}}) {
        EXPECT_TRUE(near(at(inside.x, inside.y), {0, 1, 0}, step));
    }
    for (const ivec2 outside : {ivec2(29, 31), {31, 29}, {62, 48}, {58, 52}}) {
        EXPECT_EQ(at(outside.x, outside.y), Vec3(1));
    }
    add(R"({"position": [0, 1, 0], "Decal": {"color": [1, 0, 0, 0.5]}})");
    draw();
    EXPECT_TRUE(near(at(50, 40), {0.5, 0.5, 0}, step));
}

TEST_F(Decals, ADecalIsLitLikeItsSurfaceAndCanGlow) {
    add(R"({"Environment": {"ambient": [0, 0, 0]}})");
    add(R"({"position": [0, 0, 2], "Light": {"type": "point", "range": 1000}})");
    add(R"({"Decal": {"color": [1, 0, 0], "emissive": [0, 0, 0.5]}})");
    draw();
    EXPECT_TRUE(near(centre(), {0.25, 0, 0.5}, step));
}

TEST_F(Decals, ADecalSkipsWhatIsTooDeepFacesAwayOrOptsOut) {
    const Entity decal = add(R"({"position": [0, 0, 0.6], "Decal": {"color": [0, 0, 0]}})");
    draw();
    EXPECT_EQ(centre().r, 1);
    world.transforms.edit(decal) = {.rotation = look_rotation({0, 0, 1})};
    draw();
    EXPECT_EQ(centre().r, 1);
    world.transforms.edit(decal) = {};
    draw();
    EXPECT_EQ(centre().r, 0);
    set(wall, "Model", "receive_decals", "false");
    draw();
    EXPECT_EQ(centre().r, 1);
}

TEST_F(Decals, EachKeepsItsTextureAsOthersComeAndGo) {
    std::vector<Entity> decals;
    for (int index = 0; index < 9; ++index) {
        const std::string grey = make_image({1, 1}, [&](int, int) { return glm::ivec4(25 * index, 0, 0, 255); });
        decals.push_back(add(fmt(R"({{"position": [{}, 0, 0], "Decal": {{"texture": "{}"}}}})", index - 4, grey)));
        if (index >= 3) {
            world.hierarchy.set_visible(decals[index - 3], false);
        }
        draw();
        for (int shown = std::max(index - 2, 0); shown <= index; ++shown) {
            EXPECT_NEAR(at(10 + 10 * shown, 50).r, srgb_to_linear(25 * shown / 255.0), step);
        }
    }
}

} // namespace
} // namespace cairn
