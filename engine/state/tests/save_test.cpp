#include "world_fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/input/input_bytes.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/state/save.hpp>

#include <bit>

namespace cairn {
namespace {

struct Chest {
    int gold = 0;
    Entity owner;
    AssetId picture;

    static const Record& schema() {
        static const Record record{"Chest",
                                   "",
                                   {field<&Chest::gold>("gold", ""), field<&Chest::owner>("owner", ""),
                                    field<&Chest::picture>("picture", "")}};
        return record;
    }

    Status init(const Self& self) const {
        return picture.text.empty() ? Status()
                                    : self.world.assets.load<Image>(picture.text).transform([](const auto&) {});
    }
};

class Saves : public WorldFixture {
protected:
    Saves() { ok(register_part<Chest>(world)); }

    void remove(Entity entity) {
        destroy(world, entity);
        ok(finish_destruction(world));
    }
};

TEST_F(Saves, BringBackTheSameHandlesAndGiveOutTheSameNextOnes) {
    const Entity gone = make("{}");
    const Entity root = make(R"({"name": "root", "tags": ["a"], "position": [0.1, 2, 3], "Chest": {"gold": 7},
                                 "children": [{"name": "x"}, {"name": "y", "visible": false}]})");
    part<Chest>(root).owner = gone;
    remove(gone);
    const std::string bytes = ok(save_world(world));
    const std::array next{make("{}"), make("{}"), make("{}")};
    remove(root);

    ok(load_world(world, bytes));
    EXPECT_EQ(world.entities.find("root"), root);
    EXPECT_EQ(world.entities.tagged("a"), std::vector{root});
    EXPECT_EQ(place_of(root), Vec3(0.1, 2, 3));
    EXPECT_EQ(part<Chest>(root).gold, 7);
    EXPECT_EQ(part<Chest>(root).owner, gone);
    EXPECT_EQ(world.hierarchy.children(root), (std::vector{world.entities.find("x"), world.entities.find("y")}));
    EXPECT_FALSE(world.hierarchy.visible(world.entities.find("y")));
    for (const Entity entity : next) {
        EXPECT_FALSE(world.entities.exists(entity));
    }
    EXPECT_EQ((std::array{make("{}"), make("{}"), make("{}")}), next);
}

TEST_F(Saves, ARewindFindsANameWhoseSerialOtherTicksGaveToAnotherHandle) {
    const std::array spare{make("{}"), make("{}")};
    const SharedSnapshot start = ok(take_snapshot(world));
    remove(spare[0]);
    const Entity coin = make(R"({"name": "coin"})");
    const SharedSnapshot wanted = ok(take_snapshot(world));
    ok(rewind(world, *start));
    remove(spare[1]);
    make(R"({"name": "coin"})");

    ok(rewind(world, *wanted));
    EXPECT_EQ(world.entities.find("coin"), coin);
}

TEST_F(Saves, ThatAreDamagedAnywhereAreRefusedAndChangeNothing) {
    make(R"({"Chest": {"gold": 7}})");
    const std::string bytes = ok(save_world(world));
    const Entity later = make("{}");
    for (std::size_t place = 0; place < bytes.size(); ++place) {
        std::string flipped = bytes;
        flipped[place] ^= 1;
        EXPECT_FALSE(load_world(world, flipped)) << place;
        EXPECT_FALSE(load_world(world, bytes.substr(0, place))) << place;
    }
    EXPECT_TRUE(world.entities.alive(later));
}

TEST_F(Saves, WithAForgedChecksumNeverCrash) {
    make(R"({"name": "a", "Chest": {"gold": 7}, "children": [{"tags": ["b"], "Chest": {}}]})");
    const std::string bytes = ok(save_world(world, {.compressed = false}));
    int refused = 0;
    for (std::size_t place = 12; place < bytes.size() - 8; ++place) {
        for (const char value : {'\0', '\1', '\x7f', '\xff'}) {
            ByteWriter forged{bytes.substr(0, bytes.size() - 8)};
            forged.bytes[place] = value;
            forged.put(hash_bytes(forged.bytes));
            refused += load_world(world, forged.bytes) ? 0 : 1;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST_F(Saves, FromANewerVersionSaySo) {
    std::string bytes = ok(save_world(world));
    ++bytes[8];
    EXPECT_TRUE(contains(load_world(world, bytes).error().message, "newer version"));
}

TEST_F(Saves, ThatFailHalfWayLeaveTheWorldAsItWas) {
    const Entity chest = make(R"({"Chest": {"gold": 1}})");
    part<Chest>(chest).picture.text = "game:deleted";
    const std::string bytes = ok(save_world(world));
    part<Chest>(chest) = {.gold = 2};
    const Timers::Id timer = world.timers.start(world, {.ticks = 5});

    EXPECT_TRUE(contains(load_world(world, bytes).error().message, "game:deleted"));
    EXPECT_EQ(part<Chest>(chest).gold, 2);
    EXPECT_TRUE(world.timers.pending(world, timer));
}

TEST_F(Saves, CarryTheAssetsThatTheGameMadeToAnotherWorld) {
    const std::string id = assets.add(Image{.width = 1, .height = 1, .pixels = {1, 2, 3, 4}});
    make(fmt(R"({{"Chest": {{"picture": "{}"}}}})", id));
    AssetLibrary other_assets;
    World other(other_assets);
    ok(register_part<Chest>(other));
    ok(load_world(other, ok(save_world(world))));
    EXPECT_EQ(ok(other_assets.load<Image>(id))->pixels, (std::vector<std::uint8_t>{1, 2, 3, 4}));
    EXPECT_NE(other_assets.add(Image()), id);
}

TEST(Bytes, NumbersComeBackBitForBit) {
    for (const double number : {0.0, -0.0, 1.0, -77.0, 0x1p48, 0.1, 0.5, double{0.1F}, double{-123.0F / 32767}, 1e-300,
                                1e300, std::numeric_limits<double>::infinity()}) {
        ByteWriter out;
        put_number(out, number);
        ByteReader in(out.bytes);
        EXPECT_EQ(std::bit_cast<std::uint64_t>(get_number(in)), std::bit_cast<std::uint64_t>(number)) << number;
        EXPECT_EQ(in.left(), 0);
    }
}

TEST(Bytes, InputIsOneByteWhileNothingChanges) {
    InputRecord busy{.mouse_position = {3.5, 4}, .mouse_delta = {-1, 2}, .wheel = 1, .display_scale = 1.5, .text = "é"};
    busy.keys[225] = busy.mouse_buttons[2] = busy.gamepads[7].buttons[14] = busy.gamepads[7].connected = true;
    busy.gamepads[7].axes[5] = 0.25F;
    busy.layout = {{4, U'q'}, {26, U'ц'}};
    ByteWriter out;
    put_input(out, {}, busy);
    const std::size_t size = out.bytes.size();
    put_input(out, busy, without_deltas(busy));
    EXPECT_EQ(out.bytes.size(), size + 1);
    ByteReader in(out.bytes);
    EXPECT_TRUE(get_input(in, {}) == busy);
    EXPECT_TRUE(get_input(in, busy) == without_deltas(busy));
}

} // namespace
} // namespace cairn
