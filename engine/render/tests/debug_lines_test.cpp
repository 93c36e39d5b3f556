#include "render_fixture.hpp"

#include <cairn/visuals/debug_lines.hpp>
#include <cairn/world/frame.hpp>

namespace cairn {
namespace {

using DebugLines = RenderFixture;

TEST_F(DebugLines, ALineIsHiddenByModelsUnlessOnTopAndExpiresAfterItsLastTick) {
    add_flat_view();
    add(R"({"position": [0, 0, 2], "Model": {}})");
    add_debug_line(world, {{-1e12, 0.05, 0}, {1e12, 0.05, 0}, {1, 0, 0}});
    add_debug_line(world, {{0.25, -3, 0}, {0.25, 3, 0}, {0, 1, 0}, /*on_top=*/true, /*last_tick=*/1});
    draw();
    EXPECT_EQ(at(20, 49), Vec3(1, 0, 0));
    EXPECT_EQ(at(48, 49), Vec3(0));
    EXPECT_EQ(at(52, 52), Vec3(0, 1, 0));
    ++world.tick;
    draw();
    EXPECT_EQ(extent(0).size(), glm::ivec2(0));
    EXPECT_EQ(extent(1).size(), glm::ivec2(1, 60));
}

TEST_F(DebugLines, ALineAddedInAFrameEndsWithThatFrame) {
    {
        const Frame frame(world, {});
        add_debug_line(world, {.last_tick = 9});
        EXPECT_EQ(debug_lines(world).size(), 1);
    }
    EXPECT_TRUE(debug_lines(world).empty());
}

} // namespace
} // namespace cairn
