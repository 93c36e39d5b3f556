#include "world_fixture.hpp"

#include <cairn/core/bytes.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/state/save.hpp>
#include <cairn/terrain/lod.hpp>
#include <cairn/terrain/terrain.hpp>

namespace cairn {
namespace {

/// A plain with a range of rough hills and one spike, so that neighbours want very different levels.
double uneven(int x, int z) {
    const double hills = x > 200 ? 9 * std::sin(x * 0.05) * std::sin(z * 0.043) + (x * 31 + z * 17) % 7 * 0.1 : 0;
    return x == 77 && z == 130 ? 30 : hills;
}

Heightmap heightmap_of(int width, int height, double (*at)(int, int)) {
    HeightmapBuilder builder(width, height);
    std::vector<float> row(width);
    for (int z = 0; z < height; ++z) {
        for (int x = 0; x < width; ++x) {
            row[x] = static_cast<float>(at(x, z));
        }
        builder.add_row(row);
    }
    return ok(builder.finish());
}

class LodTest : public testing::Test {
protected:
    std::vector<SelectedPatch> select(const LodView& view) const {
        std::vector<SelectedPatch> selected;
        select_lod_patches(surface, view, [](const WorldBox&) { return true; }, selected);
        return selected;
    }

    /// Of the patch's own triangles, at a sample inside it.
    double height_in(const Patch& patch, glm::ivec2 sample) const {
        const int stride = patch.stride();
        const glm::ivec2 cell = sample / stride * stride;
        const Vec2 within = Vec2(sample - cell) / static_cast<double>(stride);
        const auto at = [&](int x, int z) { return surface.height_field->clamped(cell + glm::ivec2(x, z) * stride); };
        const double longer = std::max(within.x, within.y);
        const double shorter = std::min(within.x, within.y);
        return at(0, 0) * (1 - longer) + (within.x > within.y ? at(1, 0) : at(0, 1)) * (longer - shorter) +
               at(1, 1) * shorter;
    }

    double drawn_height(const SelectedPatch& selected, glm::ivec2 sample) const {
        return std::lerp(height_in({selected.patch.level + 1}, sample), height_in(selected.patch, sample),
                         selected.morph);
    }

    JobPool jobs{2};
    TerrainSurface surface{
        std::make_shared<HeightField>(std::make_shared<Heightmap>(heightmap_of(513, 257, uneven)), jobs), {}};
};

TEST_F(LodTest, NoSampleIsDrawnFartherOffThanIsAllowed) {
    for (const Vec3 eye : {Vec3(250, 12, 100), Vec3(20, 2, 20), Vec3(-300, 200, 0)}) {
        const LodView view{eye, 80};
        const std::vector<SelectedPatch> selected = select(view);
        double worst = 0;
        int cells = 0;
        for (const SelectedPatch& patch : selected) {
            const GridRect samples = surface.height_field->samples_of(patch.patch);
            GridRect{samples.first, samples.last - 1}.each([&](int x, int z) {
                const double truth = surface.height_field->at(x, z);
                worst = std::max(worst,
                                 std::abs(drawn_height(patch, {x, z}) - truth) / glm::distance(eye, Vec3(x, truth, z)));
                ++cells;
            });
        }
        EXPECT_EQ(cells, 512 * 256);
        EXPECT_LE(worst * view.error_scale, 1);
        EXPECT_LT(selected.size(), 32 * 16 / 2);
    }
}

TEST_F(LodTest, NeighboursAgreeOnTheirEdgeAfterEditsToo) {
    Random random{5};
    for (int round = 0; round < 60; ++round) {
        const glm::ivec2 place(512 * random.next(), 256 * random.next());
        surface.height_field->write({place, place}, std::array{static_cast<float>(20 * random.next())});
        const std::vector<SelectedPatch> selected =
            select({{512 * random.next(), 40 * random.next(), 256 * random.next()}, 1 + 30 * random.next()});
        for (const SelectedPatch& first : selected) {
            for (const SelectedPatch& second : selected) {
                const GridRect mine = surface.height_field->samples_of(first.patch);
                const GridRect shared = mine.within(surface.height_field->samples_of(second.patch));
                const int finer = second.patch.level - first.patch.level;
                if (&first == &second || shared.empty() || shared.first == shared.last || finer < 0) {
                    continue;
                }
                const int axis = shared.size().x == 1 ? 0 : 1;
                const int edge = 2 * axis + (shared.first[axis] == mine.first[axis] ? 0 : 1);
                ASSERT_LE(finer, 1);
                ASSERT_EQ(first.edges[edge], finer == 0 ? second.edges[edge ^ 1] : 0);
                ASSERT_TRUE(finer == 0 || second.edges[edge ^ 1] == 1);
            }
        }
    }
}

TEST_F(LodTest, TheSurfaceNeverJumpsAsTheEyeMoves) {
    const GridRect watched{{296, 100}, {300, 103}};
    std::vector<double> before;
    double biggest_step = 0;
    double travelled = 0;
    for (int step = 0; step < 8187; ++step) {
        const double away = 600 * std::pow(0.9995, step); // down to 10 m
        std::vector<SelectedPatch> selected;
        select_lod_patches(
            surface, {{300 + away, 15, 100}, 30},
            [](const WorldBox& box) {
                return std::abs(box.centre.x - 298) < box.half_size.x && std::abs(box.centre.z - 101) < box.half_size.z;
            },
            selected);
        std::vector<double> now;
        watched.each([&](int x, int z) { now.push_back(drawn_height(selected.at(0), {x, z})); });
        for (std::size_t index = 0; index < before.size(); ++index) {
            biggest_step = std::max(biggest_step, std::abs(now[index] - before[index]));
            travelled += std::abs(now[index] - before[index]) / static_cast<double>(now.size());
        }
        before = now;
    }
    EXPECT_GT(travelled, 0.1);
    EXPECT_LT(biggest_step, travelled / 100);
}

TEST_F(LodTest, HillsHidePatchesButNoneThatCanBeSeen) {
    std::size_t all = 0;
    std::size_t visible = 0;
    for (const Vec2 place : {Vec2(250, 100), Vec2(400, 110.5), Vec2(505, 3), Vec2(190, 200), Vec2(600, 120)}) {
        const std::optional<Facet> under = surface.height_field->facet_at(place);
        const Vec3 eye(place.x, (under ? under->height : 10) + 1.5, place.y);
        const std::vector<SelectedPatch> selected = select({.eye = eye, .error_scale = 80, .culls_hidden = true});
        all += select({eye, 80}).size();
        visible += selected.size();
        std::vector<bool> drawn(513UL * 257);
        for (const SelectedPatch& one : selected) {
            surface.height_field->samples_of(one.patch).each([&](int x, int z) { drawn[z * 513 + x] = true; });
        }
        surface.height_field->samples().each([&](int x, int z) {
            const Vec3 sight = Vec3(x, surface.height_field->at(x, z), z) - eye;
            if (!drawn[z * 513 + x] && !cast_ray(*surface.height_field, eye, sight, 0.9999)) {
                ADD_FAILURE() << x << ", " << z << " can be seen from " << describe(eye);
            }
        });
    }
    EXPECT_LT(visible, all * 3 / 4);
}

class TerrainTest : public WorldFixture {
protected:
    JobPool jobs{1};

    std::uint64_t hash() const {
        Hasher hasher;
        ok(store_of<Terrain>(world).hash(hasher));
        return hasher.finish();
    }
};

TEST_F(TerrainTest, EditsAreInTheHashAndSurviveAReload) {
    ok(add_terrain(world, jobs));
    folder.write("land.r32", "1");
    const auto level_with_size = [](const std::filesystem::path& file, const HeightmapSettings&) {
        Heightmap map = heightmap_of(99, 99, [](int, int) { return 0.0; });
        return rescale(map, 1, static_cast<double>(stamp_of(file).size)).transform([&] { return map; });
    };
    ok(assets.open({.root = folder.path(), .importers = {.heightmap = level_with_size}}));
    const Entity land = make(R"({"Terrain": {"heightmap": "game:land"}})");
    const std::uint64_t untouched = hash();
    ok(terrain_surface(world, land)).height_field->write({{0, 0}, {0, 0}}, std::array{9.0F});
    const std::uint64_t edited = hash();
    EXPECT_NE(edited, untouched);

    folder.write("land.r32", "123");
    assets.reload();
    const TerrainSurface surface = ok(terrain_surface(world, land));
    EXPECT_EQ(surface.height_field->at(50, 50), 3);
    EXPECT_EQ(surface.height_field->at(0, 0), 9);
    EXPECT_EQ(surface.height_field->span_of(surface.height_field->root()).high, 9);
    EXPECT_EQ(hash(), edited);
}

class TerrainSaveTest : public TerrainTest {
protected:
    TerrainSaveTest() {
        ok(add_terrain(world, jobs));
        folder.write("land.r32", "1");
        const auto plain = [](const std::filesystem::path& file, const HeightmapSettings&) {
            return Result<Heightmap>(
                heightmap_of(98 + static_cast<int>(stamp_of(file).size), 99, [](int, int) { return 1.0; }));
        };
        ok(assets.open({.root = folder.path(), .importers = {.heightmap = plain}}));
        land = make(R"({"Terrain": {"heightmap": "game:land"}})");
        height_field().write({{31, 98}, {32, 98}}, std::array{7.0F, 8.0F});
    }

    HeightField& height_field() { return *ok(terrain_surface(world, land)).height_field; }

    Entity land;
};

TEST_F(TerrainSaveTest, LoadingRestoresEditsWithoutRebuildingTheQuadtree) {
    const std::string save = ok(save_world(world));
    const std::uint64_t saved = hash();
    height_field().write({{32, 98}, {32, 98}}, std::array{20.0F});
    height_field().write({{90, 5}, {90, 5}}, std::array{-20.0F});
    const std::weak_ptr before = ok(terrain_surface(world, land)).height_field;
    for (const bool is_destroyed : {false, true}) {
        if (is_destroyed) {
            destroy(world, land);
            ok(finish_destruction(world));
        }
        ok(load_world(world, save));
        EXPECT_EQ(before.expired(), is_destroyed);
        EXPECT_EQ((std::array{height_field().at(31, 98), height_field().at(32, 98), height_field().at(90, 5)}),
                  (std::array{7.0F, 8.0F, 1.0F}));
        EXPECT_EQ(height_field().span_of(height_field().root()).low, 1);
        EXPECT_EQ(height_field().span_of(height_field().root()).high, 8);
        EXPECT_EQ(hash(), saved);
    }
}

TEST_F(TerrainSaveTest, EditsThatNoLongerFitTheirFileAreDropped) {
    const std::string save = ok(save_world(world));
    folder.write("land.r32", "123");
    assets.reload();
    ok(load_world(world, save));
    EXPECT_EQ(height_field().samples().last.x, 100);
    EXPECT_EQ(height_field().at(32, 98), 1);
}

// Later versions must read this layout.
TEST_F(TerrainSaveTest, EditsAreStoredAsTheSizeAndThenEachTile) {
    ByteWriter out;
    std::array<float, 1024> tile{};
    tile[2 * 32 + 3] = 5;
    out.put(98, 98, 1 * 4 + 2, tile);
    ok(height_field().set_edits(out.bytes));
    EXPECT_EQ(height_field().at(2 * 32 + 3, 32 + 2), 5);
    EXPECT_EQ(height_field().at(32, 98), 1);
    EXPECT_FALSE(height_field().set_edits(out.bytes.substr(0, 100)));
    EXPECT_EQ(height_field().edits(), out.bytes);
}

} // namespace
} // namespace cairn
