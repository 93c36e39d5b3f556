#include "world_fixture.hpp"

#include <cairn/world/frame.hpp>

namespace cairn {
namespace {

class Corrections : public WorldFixture {
protected:
    /// A rollback has moved the entity, and a tick follows in which it stands still.
    void correct_to(double x) {
        world.transforms.edit(entity).position.x = x;
        interpolator.correct();
        interpolator.capture();
    }

    double shown(double blend) {
        const Frame frame(world, {});
        interpolator.apply(blend);
        return world.transforms.local(entity).position.x;
    }

    Entity entity = make("{}");
    Interpolator interpolator{world};
};

TEST_F(Corrections, StartWhereThePictureWasAndHalveEveryTwentiethOfASecond) {
    world.tick_length = 0.05;
    correct_to(1);
    EXPECT_NEAR(shown(0), 0, 1e-9);
    EXPECT_NEAR(shown(1), 0.5, 1e-9);
    interpolator.capture();
    EXPECT_NEAR(shown(1), 0.75, 1e-9);
    EXPECT_EQ(world.transforms.local(entity).position.x, 1);
    for (int tick = 0; tick < 10; ++tick) {
        interpolator.capture();
    }
    EXPECT_EQ(shown(0), 1);
}

TEST_F(Corrections, OfManyMetresAreShownAtOnce) {
    correct_to(50);
    EXPECT_EQ(shown(0), 50);
}

} // namespace
} // namespace cairn
