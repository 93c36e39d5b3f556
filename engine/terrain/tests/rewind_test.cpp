#include "heap.hpp"
#include "world_fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/state/save.hpp>
#include <cairn/terrain/terrain.hpp>
#include <cairn/world/queries.hpp>

namespace cairn {
namespace {

class TerrainRewind : public WorldFixture {
protected:
    TerrainRewind() { ok(add_terrain(world, jobs)); }

    std::string add_plain(int side, float height) {
        HeightmapBuilder builder(side, side);
        for (int row = 0; row < side; ++row) {
            builder.add_row(std::vector<float>(side, height));
        }
        return assets.add(ok(builder.finish()));
    }

    Entity add_land(int side, float height) {
        const std::string id = add_plain(side, height);
        const Entity land = make(fmt(R"({{"Terrain": {{"heightmap": "{}"}}}})", id));
        assets.release(id);
        return land;
    }

    HeightField& ground(Entity land) { return *ok(terrain_surface(world, land)).height_field; }
    void poke(Entity land, glm::ivec2 sample, float height) {
        ground(land).write({sample, sample}, std::array{height});
    }

    void assign(Entity land, const std::string& field, Value value) {
        PartStore& store = store_of<Terrain>(world);
        ok(set_field(world, land, store, ok(store.schema().find(field)), std::move(value), entity_lookup(world)));
    }

    /// Of the fields, every height, and the quadtree's root.
    std::uint64_t observe() {
        Hasher hasher;
        ok(store_of<Terrain>(world).hash(hasher));
        for (const Entity land : owners_of(store_of<Terrain>(world))) {
            const HeightField& field = ground(land);
            field.samples().each([&](int x, int z) { hasher.add(double{field.at(x, z)}); });
            hasher.add(double{field.span_of(field.root()).high});
            hasher.add(double{field.errors_of(field.root()).own});
        }
        return hasher.finish();
    }

    void act(int step) {
        std::mt19937 random(step);
        const std::vector<Entity> lands = owners_of(store_of<Terrain>(world));
        const unsigned action = random() % 12;
        const auto height = static_cast<float>(step);
        if (lands.empty() || (action == 0 && lands.size() < 4)) {
            add_land(70, height);
            return;
        }
        const Entity land = lands[random() % lands.size()];
        if (action == 1) {
            destroy(world, land);
            ok(finish_destruction(world));
        } else if (action == 2) {
            assign(land, "heightmap", add_plain(70, height));
        } else if (action == 3) {
            const std::uint64_t edits = ground(lands[0]).edits_hash();
            assign(land, "_edits", edits == 0 ? "" : fmt("{:016x}", edits));
        } else if (action == 4) {
            assign(land, "sea_level", double{height});
        } else {
            poke(land, {random() % 70, random() % 70}, height);
        }
    }

    JobPool jobs{1};
};

TEST_F(TerrainRewind, OnlyTheTilesThatDifferAreChanged) {
    const Entity land = add_land(257, 1);
    poke(land, {5, 5}, 9);
    const SharedSnapshot before = ok(take_snapshot(world));
    poke(land, {100, 70}, 20);
    const HeightField* field = &ground(land);
    const std::uint64_t revision = field->revision();
    ok(rewind(world, *before));
    ASSERT_EQ(&ground(land), field);
    EXPECT_EQ((std::array{field->at(5, 5), field->at(100, 70)}), (std::array{9.0F, 1.0F}));
    const std::vector<HeightField::Change> changes = field->changes_since(revision);
    ASSERT_EQ(changes.size(), 1);
    EXPECT_EQ(changes[0].area, (GridRect{{96, 64}, {127, 95}}));
}

TEST_F(TerrainRewind, ASnapshotAfterASmallEditDoesNotCopyTheOtherEdits) {
    const Entity land = add_land(1025, 1);
    ground(land).write(ground(land).samples(), std::vector<float>(1025UZ * 1025, 2));
    const SharedSnapshot first = ok(take_snapshot(world));
    const std::size_t before = heap_in_use();
    poke(land, {500, 500}, 3);
    const SharedSnapshot second = ok(take_snapshot(world));
    EXPECT_LT(heap_in_use(), before + 20'000);
}

TEST_F(TerrainRewind, AHeightmapThatWasMadeUnderTheSameIdIsReplaced) {
    const SharedSnapshot empty = ok(take_snapshot(world));
    const Entity land = add_land(70, 1);
    poke(land, {69, 69}, 5);
    const SharedSnapshot first = ok(take_snapshot(world));
    ok(rewind(world, *empty));
    ASSERT_EQ(add_land(40, 2), land);
    poke(land, {0, 0}, 6);
    ok(rewind(world, *first));
    EXPECT_EQ((std::array{ground(land).at(0, 0), ground(land).at(69, 69)}), (std::array{1.0F, 5.0F}));
}

TEST_F(TerrainRewind, ASaveFromBeforeAPatchGetsTheEditsOfTheNewStart) {
    Value saved = Map{{"a", "old"}};
    std::ranges::find(world.save_hooks, "terrain", &SaveHooks::name)
        ->add_from_start(saved, Map{{"a", "new"}, {"b", "new"}}, [](Entity) { return true; });
    EXPECT_EQ(saved, Value(Map{{"a", "old"}, {"b", "new"}}));
}

TEST_F(TerrainRewind, RandomRewindsAndLoadsReachTheStatesOfAnUnbrokenRun) {
    constexpr int steps = 120;
    std::vector<SharedSnapshot> snapshots;
    std::vector<std::uint64_t> expected;
    for (int step = 0; step < steps; act(step++)) {
        snapshots.push_back(ok(take_snapshot(world)));
        expected.push_back(observe());
    }
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 100; ++round) {
        int step = static_cast<int>(random() % (steps - 6));
        prepare_to_save(*snapshots[step]);
        if (round % 5 == 0) {
            ok(restore_world(world, ok(save_snapshot(*snapshots[step]))));
        } else {
            ok(rewind(world, *snapshots[step]));
        }
        if (round % 7 == 0) {
            SavedWorld broken = to_saved_world(*snapshots.back());
            broken.made_assets = Map{{"count", 0.0}, {"complete", true}};
            ASSERT_FALSE(restore_world(world, ok(to_bytes(broken, /*compressed=*/false))));
        }
        for (const int end = step + 6; step < end; act(step++)) {
            ASSERT_EQ(observe(), expected[step]) << "round " << round << ", step " << step;
            snapshots[step] = random() % 2 == 0 ? ok(take_snapshot(world)) : snapshots[step];
        }
    }
}

} // namespace
} // namespace cairn
