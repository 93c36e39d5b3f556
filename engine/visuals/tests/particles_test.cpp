#include "world_fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/state/save.hpp>
#include <cairn/visuals/emitter.hpp>
#include <cairn/visuals/particles.hpp>

namespace cairn {
namespace {

class ParticlesTest : public WorldFixture {
protected:
    ParticlesTest() { ok(add_particles(world, jobs)); }

    Entity emitter(std::string_view fields, std::string_view pose = "") {
        return make(fmt(R"({{{} "Particles": {{{}}}}})", pose, fields));
    }

    void set(Entity entity, const std::string& field, Value value) {
        PartStore& store = store_of<Particles>(world);
        ok(set_field(world, entity, store, ok(store.schema().find(field)), std::move(value), {}));
    }

    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            advance_clock(world);
            ok(step_particles(world));
            ok(finish_destruction(world));
        }
    }

    const std::vector<Particle>& particles(Entity entity) { return part<Particles>(entity).state.particles; }

    /// The particles' world positions, oldest first.
    std::vector<Vec3> positions(Entity entity) {
        const EmitterState& state = part<Particles>(entity).state;
        std::vector<Vec3> all;
        all.reserve(state.particles.size());
        for (const Particle& particle : state.particles) {
            all.push_back(state.space == ParticleSpace::world
                              ? state.origin + Vec3(particle.position)
                              : place_of(entity) + world.transforms.world_rotation(entity) * Vec3(particle.position));
        }
        return all;
    }

    /// The fraction of a burst whose positions pass a test after one tick.
    double fraction(std::string_view fields, const std::function<bool(const Vec3&)>& test, std::string_view pose = "") {
        const Entity entity = emitter(fmt(R"("burst": 8000, {})", fields), pose);
        run(1);
        return static_cast<double>(std::ranges::count_if(positions(entity), test)) / 8000;
    }

    JobPool jobs{2};
};

TEST_F(ParticlesTest, TheCountIsTheRateTimesTheLifetimeUpToTheLimit) {
    const Entity steady = emitter(R"("rate": 100, "lifetime": 2)");
    const Entity warm = emitter(R"("rate": 1000, "lifetime": 2, "variation": {"lifetime": 0.5}, "prewarm": true)");
    const Entity flood = emitter(R"("rate": 1e7, "lifetime": 3600, "prewarm": true, "limit": 50)");
    run(30);
    EXPECT_EQ(particles(steady).size(), 50);
    EXPECT_NEAR(particles(warm).size(), 2000, 60);
    run(200);
    EXPECT_NEAR(particles(steady).size(), 200, 1);
    EXPECT_EQ(particles(flood).size(), 50);
}

TEST_F(ParticlesTest, APathIsAParabolaOrWithDragNearsItsTerminalVelocityAtAnyTimeScale) {
    for (const double scale : {1.0, 0.25, 10.0}) {
        world.time_scale = scale;
        const std::string shot =
            R"("burst": 1, "lifetime": 9, "direction": [2, 0, 0], "spread_degrees": 0, "speed": 6, "gravity": [0, -10, 0])";
        const Entity stone = emitter(shot);
        const Entity feather = emitter(shot + R"(, "drag": 2)");
        run(static_cast<int>(120 / scale));
        EXPECT_TRUE(near(positions(stone).at(0), {12, -20, 0}, 1e-3)) << scale;
        const double slowed = 1 - std::exp(-2 * 2.0);
        EXPECT_TRUE(near(positions(feather).at(0), {6 * slowed / 2, -5 * (2 - slowed / 2), 0}, 1e-3)) << scale;
    }
}

TEST_F(ParticlesTest, ShapesAreFilledEvenly) {
    const auto within = [](double radius) { return [radius](const Vec3& at) { return glm::length(at) <= radius; }; };
    EXPECT_NEAR(fraction(R"("speed": 0, "shape": {"radius": 2})", within(1)), 1.0 / 8, 0.015);
    EXPECT_EQ(fraction(R"("speed": 0, "shape": {"radius": 2})", within(2)), 1);
    EXPECT_EQ(fraction(R"("speed": 0, "shape": {"radius": 2, "hollow": true})", within(1.999)), 0);
    EXPECT_NEAR(fraction(R"("speed": 0, "shape": {"type": "disc", "radius": 2})",
                         [](const Vec3& at) { return at.y == 0 && glm::length(at) < 1; }),
                1.0 / 4, 0.015);
    // Turned and scaled, it is 6 m along the world's Y.
    EXPECT_NEAR(fraction(
                    R"("speed": 0, "shape": {"type": "box", "size": [2, 1, 1]})",
                    [](const Vec3& at) { return at.y > 2; }, R"("rotation_degrees": [0, 0, 90], "scale": [3, 1, 1],)"),
                1.0 / 6, 0.015);
    // The two ends are 2 of its 10 square metres.
    EXPECT_NEAR(fraction(R"("speed": 0, "shape": {"type": "box", "size": [2, 1, 1], "hollow": true})",
                         [](const Vec3& at) { return std::abs(at.x) == 1; }),
                0.2, 0.015);
}

TEST_F(ParticlesTest, HeadingsFillTheirConeEvenlyOrPointAwayFromTheMiddle) {
    const auto near_left = [](double degrees) {
        return [degrees](const Vec3& at) { return -glm::normalize(at).x >= std::cos(glm::radians(degrees)); };
    };
    const std::string_view turned = R"("rotation_degrees": [0, 0, 90],)";
    EXPECT_EQ(fraction(R"("spread_degrees": 30)", near_left(30.01), turned), 1);
    // A cap's area is in proportion to 1 - cos.
    EXPECT_NEAR(fraction(R"("spread_degrees": 180)", near_left(60), turned), 0.25, 0.015);
    EXPECT_EQ(
        fraction(R"("direction": [0, 0, 0], "spread_degrees": 0, "speed": 60, "shape": {"radius": 1, "hollow": true})",
                 [](const Vec3& at) { return std::abs(glm::length(at) - 2) < 1e-4; }),
        1);
}

TEST_F(ParticlesTest, AFastEmitterLeavesAnEvenTrailFarFromTheOriginButNoneAcrossAJump) {
    const Entity carrier = make(R"({"name": "carrier", "position": [1e8, 0, 0]})");
    const Entity trail = emitter(R"("rate": 600, "speed": 0, "lifetime": 9)", R"("parent": "carrier",)");
    run(1);
    for (int tick = 0; tick < 60; ++tick) {
        world.transforms.edit(carrier).position.x += 10;
        run(1);
    }
    const std::vector<Vec3> dropped = positions(trail);
    ASSERT_EQ(dropped.size(), 610);
    for (int metres = 1; metres <= 600; ++metres) {
        ASSERT_TRUE(near(dropped[9 + metres], {1e8 + metres, 0, 0}, 1e-3));
    }
    world.transforms.edit(carrier).position = {0, 5, 0};
    world.transforms.mark_teleported(carrier);
    run(1);
    EXPECT_TRUE(near(positions(trail).at(610), {0, 5, 0}, 1e-6));
}

TEST_F(ParticlesTest, ParticlesCanInheritTheEmittersVelocity) {
    const Entity entity = emitter(R"("rate": 60, "speed": 0, "inherit_velocity": 0.5)");
    run(1);
    world.transforms.edit(entity).position.z = 1;
    run(1);
    EXPECT_TRUE(near(particles(entity).back().velocity, {0, 0, 30}, 1e-4));
}

TEST_F(ParticlesTest, LocalParticlesFollowTheEntityUseWorldGravityAndStayPutWhenTheSpaceChanges) {
    const Entity entity = emitter(R"("burst": 1, "speed": 0, "lifetime": 9, "space": "local", "gravity": [0, -2, 0])",
                                  R"("rotation_degrees": [0, 0, 90],)");
    run(60);
    world.transforms.edit(entity).position.x = 5;
    EXPECT_TRUE(near(positions(entity).at(0), {5, -1, 0}, 1e-4));
    set(entity, "space", "world");
    world.transforms.edit(entity).position.x = 9;
    run(60);
    EXPECT_TRUE(near(positions(entity).at(0), {5, -4, 0}, 1e-4));
    set(entity, "space", "local");
    EXPECT_TRUE(near(positions(entity).at(0), {5, -4, 0}, 1e-4));
}

TEST_F(ParticlesTest, AnEmitterWithADurationEndsBecomesInactiveAndCanRestart) {
    const Entity entity = emitter(R"("burst": 5, "rate": 20, "duration": 0.5, "lifetime": 1)");
    run(29);
    set(entity, "emitting", true);
    run(1);
    EXPECT_FALSE(part<Particles>(entity).emitting);
    run(20);
    EXPECT_EQ(particles(entity).size(), 15);
    run(45);
    EXPECT_TRUE(active_emitters(world).empty());
    set(entity, "emitting", true);
    set(entity, "destroy_at_end", true);
    run(1);
    EXPECT_EQ(particles(entity).size(), 5);
    run(85);
    EXPECT_TRUE(world.entities.alive(entity));
    run(6);
    EXPECT_FALSE(world.entities.exists(entity));
}

TEST_F(ParticlesTest, ParticlesLeaveTheGamesGeneratorAloneAndAreTheSameOnAnyNumberOfThreads) {
    const auto last_after_running = [](int threads) {
        AssetLibrary library;
        World other(library);
        JobPool pool(threads);
        ok(add_particles(other, pool));
        for (int count = 0; count < 3; ++count) {
            ok(spawn(other, Map{{"Particles", Map{{"burst", 70'000}, {"rate", 600}, {"limit", 100'000}}}}));
        }
        for (int tick = 0; tick < 3; ++tick) {
            ok(step_particles(other));
        }
        EXPECT_EQ(other.random.state, 0);
        std::vector<float> lasts;
        store_of<Particles>(other).each(
            [&](Entity, const Particles& each) { lasts.push_back(each.state.particles.back().velocity.x); });
        return lasts;
    };
    const std::vector<float> alone = last_after_running(1);
    EXPECT_EQ(last_after_running(3), alone);
    EXPECT_NE(alone[0], alone[1]);
}

TEST_F(ParticlesTest, ASaveResumesExactlyInThisWorldOrANewOne) {
    const Entity mover = emitter(R"("rate": 77, "speed": 3, "drag": 1, "variation": {"lifetime": 0.5})");
    const Entity jumper = emitter(R"("rate": 500, "shape": {})");
    emitter(R"("burst": 9, "lifetime": 0.1)");
    emitter(R"("rate": 13, "burst": 4, "duration": 0.6, "space": "local", "destroy_at_end": true)");
    emitter(R"("burst": 4, "lifetime": 0.7, "destroy_at_end": true)");
    run(20);
    // No step has seen these changes yet.
    emitter(R"("burst": 30)");
    world.transforms.edit(jumper).position.y = 50;
    world.transforms.mark_teleported(jumper);
    const std::string save = ok(save_world(world));

    const auto play_on = [&](World& each) {
        Hasher hasher;
        for (int tick = 0; tick < 100; ++tick) {
            each.save_hooks.at(0).hash(each, hasher);
            each.transforms.edit(mover).position.x += 4;
            if (tick % 30 == 0) {
                hasher.add(ok(spawn(each, Map{{"Particles", Map{{"rate", 40}}}})));
            }
            ok(step_particles(each));
            ok(finish_destruction(each));
        }
        return hasher.finish();
    };
    const std::uint64_t unbroken = play_on(world);
    EXPECT_NE(play_on(world), unbroken);
    ok(load_world(world, save));
    EXPECT_EQ(play_on(world), unbroken);
    World other(assets);
    other.random = {5};
    ok(add_particles(other, jobs));
    ok(load_world(other, save));
    EXPECT_EQ(play_on(other), unbroken);
}

TEST_F(ParticlesTest, InvalidFieldsAreRejectedByName) {
    const auto problem = [&](std::string_view fields) {
        return error_of(try_spawn(fmt(R"({{"Particles": {{{}}}}})", fields)));
    };
    EXPECT_TRUE(contains(problem(R"("size_over_life": [1, -1])"), "Particles.size_over_life[2]: must be at least 0"));
    EXPECT_TRUE(contains(problem(R"("color_over_life": [1,1,1,1, 1,1,1,1, 1,1,1,1, 1,1,1,1, 1])"),
                         "Particles.color_over_life: can have at most 16 items, got 17"));
    EXPECT_TRUE(contains(problem(R"("texture": "game:nothing")"), "Particles.texture: "));
    EXPECT_TRUE(active_emitters(world).empty());
}

} // namespace
} // namespace cairn
