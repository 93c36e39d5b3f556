// A save whose physics was forged, under a correct checksum, is refused or else runs with finite numbers.
#include "scene.hpp"

namespace cairn {
namespace {

class ForgedPhysics : public testing::Test {
protected:
    ForgedPhysics() {
        scene.build(0);
        scene.make(R"({"position": [4, 3, 8], "Body": {}, "Joint": {"type": "slider", "limits": [-1, 1]}})");
        scene.make(R"({"position": [6, 3, 8], "Body": {}, "Joint": {"type": "fixed"}})");
        scene.make(R"({"position": [20, 1.5, 20], "scale": [0.01, 0.5, 0.01], "Body": {"mass": 0.001}})");
        scene.play(20);
        // It hits the ground too fast for anything but a sweep.
        scene.make(R"({"position": [8, 1, 8], "Body": {"velocity": [0, -100, 0]}})");
        scene.play(1);
        ok(call_part(scene.world, scene.named("land"), store_of<Terrain>(scene.world), "raise", List{Vec3(0), 3, 0.1}));
        scene.world.transforms.edit(scene.named("lift")).position.x += 0.1;
        saved = ok(saved_world_from(ok(save_world(scene.world))));
    }

    std::string bytes_of(const std::string& key) { return saved.systems.find("physics")->find(key)->as<std::string>(); }

    Status load_with(const std::string& key, std::string bytes) {
        SavedWorld forged = saved;
        *forged.systems.find("physics")->find(key) = std::move(bytes);
        return restore_world(scene.world, ok(to_bytes(forged, /*compressed=*/false)));
    }

    bool stays_finite() {
        scene.play(3);
        double sum = 0;
        for (const Entity entity : scene.world.entities.all()) {
            const Pose& pose = scene.world.transforms.local(entity);
            sum += glm::length(pose.position) + glm::length(pose.rotation);
        }
        store_of<Body>(scene.world).each([&](Entity /*entity*/, const Body& body) {
            sum += glm::length(body.velocity) + glm::length(body.angular_velocity);
        });
        store_of<Character>(scene.world).each([&](Entity /*entity*/, const Character& character) {
            sum += glm::length(character.velocity) + glm::length(character.air_velocity);
        });
        return std::isfinite(sum);
    }

    TestScene scene{1, {.max_bodies = 256, .max_contacts = 256}};
    SavedWorld saved;
};

/// The key of some private bytes, and the value that each of them is given in turn.
class ForgedByte : public ForgedPhysics, public testing::WithParamInterface<std::tuple<std::string, int>> {};

TEST_P(ForgedByte, IsRefusedOrLeavesTheSimulationFinite) {
    const auto& [key, value] = GetParam();
    const std::string original = bytes_of(key);
    int loaded = 0;
    for (std::size_t place = 0; place < original.size(); ++place) {
        std::string bytes = original;
        bytes[place] = static_cast<char>(value);
        if (load_with(key, bytes)) {
            ++loaded;
            ASSERT_TRUE(stays_finite()) << "byte " << place;
        }
    }
    EXPECT_GT(loaded, 0);
    EXPECT_LT(loaded, std::ssize(original));
}

// In a float's highest byte, the first value gives NaN or 1e38, and the second about 1e9.
INSTANTIATE_TEST_SUITE_P(Physics, ForgedByte,
                         testing::Combine(testing::Values("bodies", "parts"), testing::Values(0x7F, 0x4E)));

TEST_F(ForgedPhysics, BytesThatAreCutShortOrRunOnAreRefusedAndTheWorldStaysAsItWas) {
    scene.play(2);
    const std::uint64_t before = scene.hash_all();
    for (const char* key : {"bodies", "parts"}) {
        const std::string bytes = bytes_of(key);
        for (const std::string& forged : {std::string(), bytes.substr(0, bytes.size() - 1), bytes + "x"}) {
            EXPECT_FALSE(load_with(key, forged));
            EXPECT_EQ(scene.hash_all(), before);
        }
    }
}

TEST(PhysicsSaves, ASaveWithMoreContactsThanThereIsNowRoomForStillLoads) {
    TestScene saver(1);
    saver.build();
    saver.play(5);
    TestScene loader(1, {.max_contacts = 16});
    ok(load_world(loader.world, ok(save_world(saver.world))));
    EXPECT_EQ(loader.hash_all(), saver.hash_all());
    const Status stepped = step_physics(loader.world);
    ASSERT_FALSE(stepped);
    EXPECT_TRUE(contains(stepped.error().message, "raise physics.max_contacts"));
}

} // namespace
} // namespace cairn
