#include "heap.hpp"
#include "packages.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/assets/made.hpp>
#include <cairn/assets/types/heightmap.hpp>

#include <ranges>
#include <thread>

namespace cairn {
namespace {

Image filled_image(int value, int side = 1) {
    return {side, side, std::vector<std::uint8_t>(4UZ * side * side, value)};
}

Heightmap plain_heightmap(int side) {
    HeightmapBuilder builder(side, side);
    for (int row = 0; row < side; ++row) {
        builder.add_row(std::vector<float>(side, 3));
    }
    return ok(builder.finish());
}

class MadeAssetsTest : public Packages {
protected:
    void SetUp() override {
        game.write("wood.png", "abc");
        game.write("crate.glb", "wood.png ");
        open();
    }

    void paint(const std::string& id, int value) {
        ok(library->edit(id, [&](Image& image) {
            std::ranges::fill(image.pixels, value);
            return Status();
        }));
    }

    int color_of(const std::string& id) { return ok(library->load<Image>(id))->pixels[0]; }
    bool has(const std::string& id) { return types_with_id(*library, id).has_value(); }
    std::shared_ptr<const MadeAssets> snapshot() { return snapshot_made_assets(*library); }
    Value saved() { return to_value(*snapshot()); }
    std::vector<Asset<void>> go_to(const std::shared_ptr<const MadeAssets>& target) {
        return ok(rewind_made_assets(*library, *target));
    }
};

TEST_F(MadeAssetsTest, ASnapshotCopiesNothingUntilAnAssetChanges) {
    const std::string id = library->add(filled_image(1, 1024));
    const std::size_t before = heap_in_use();
    const auto first = snapshot();
    EXPECT_EQ(snapshot(), first);
    library->add(filled_image(2));
    const auto second = snapshot();
    EXPECT_LT(heap_in_use(), before + 100'000);

    const Value expected = to_value(*first);
    paint(id, 7);
    EXPECT_EQ(to_value(*first), expected);
    go_to(second);
    EXPECT_EQ(color_of(id), 1);
}

TEST_F(MadeAssetsTest, ARewindRaisesTheRevisionsOnlyOfThoseThatDiffer) {
    const Asset<Image> same = ok(library->load<Image>(library->add(filled_image(1))));
    const Asset<Image> other = ok(library->load<Image>(library->add(filled_image(2))));
    const auto start = snapshot();
    paint("made:1", 1);
    paint("made:2", 9);
    library->add(filled_image(3));
    const std::array revisions{same->revision, other->revision + 1};
    go_to(start);
    EXPECT_EQ((std::array{same->revision, other->revision}), revisions);
    EXPECT_EQ(other->pixels[0], 2);
    EXPECT_FALSE(has("made:3"));
    EXPECT_EQ(library->add(filled_image(4)), "made:3");
}

TEST_F(MadeAssetsTest, AReleasedAssetGoesWithItsLastUserAndARewindBringsItBack) {
    const std::string image = library->add(filled_image(5));
    const std::string material = library->add(ok(library->resolve({.texture = {{image}}})));
    Asset<LoadedMaterial> user = ok(library->load<LoadedMaterial>(material));
    library->release(image);
    library->release(material);
    const auto used = snapshot();
    user.reset();
    EXPECT_FALSE(has(image));
    EXPECT_FALSE(has(material));
    EXPECT_EQ(*saved().find("images"), Value(Map()));

    std::vector<Asset<void>> held = go_to(used);
    EXPECT_EQ(ok(library->load<LoadedMaterial>(material))->maps[0]->pixels[0], 5);
    EXPECT_FALSE(library->release(material));
    held.clear();
    EXPECT_FALSE(has(image));
}

TEST_F(MadeAssetsTest, ALoadDropsWhatTheSaveLacksEvenIfItsIdHasAnotherType) {
    const auto empty = snapshot();
    library->add(LoadedModel());
    const Value save = saved();
    go_to(empty);
    const Asset<Image> user = ok(library->load<Image>(library->add(filled_image(1))));
    library->add(filled_image(2));
    ok(restore_made_assets(*library, save));
    EXPECT_EQ(ok(types_with_id(*library, "made:1")), std::vector{&LoadedModel::asset_type()});
    EXPECT_FALSE(has("made:2"));
    EXPECT_EQ(saved(), save);
}

TEST_F(MadeAssetsTest, ALargeHeightmapIsSavedAndAnOldSaveUsesTheOneThatIsThere) {
    const std::string id = library->add(plain_heightmap(2100));
    const Value save = saved();
    ok(restore_made_assets(open(), save));
    EXPECT_EQ(ok(library->load<Heightmap>(id))->at(2099, 2099), 3);

    paint("game:wood", 8);
    library->add(plain_heightmap(2));
    ok(restore_made_assets(*library, Map{{"count", 1.0}}));
    EXPECT_TRUE(has(id));
    EXPECT_FALSE(has("made:2"));
    EXPECT_EQ(color_of("game:wood"), 8);
}

TEST_F(MadeAssetsTest, EditsOfAFilesAssetAreUndoneAndSaved) {
    const Asset<Image> wood = ok(library->load<Image>("game:wood"));
    const auto unedited = snapshot();
    paint("game:wood", 8);
    const auto edited = snapshot();
    go_to(unedited);
    EXPECT_EQ(wood->pixels[0], 0);
    EXPECT_FALSE(library->release("game:wood"));
    go_to(edited);
    EXPECT_EQ(wood->pixels[0], 8);

    ok(restore_made_assets(open(), to_value(*edited)));
    EXPECT_EQ(color_of("game:wood"), 8);
    ok(restore_made_assets(*library, to_value(*unedited)));
    EXPECT_EQ(color_of("game:wood"), 0);
}

TEST_F(MadeAssetsTest, ACopyOfAFilesModelIsLoadedWithItsSkeletonAndMaterials) {
    const std::string id = library->add(*ok(library->load<LoadedModel>("game:crate")));
    const Value save = saved();
    ok(restore_made_assets(open(), save));
    const Asset<LoadedModel> copy = ok(library->load<LoadedModel>(id));
    EXPECT_NE(copy->source, nullptr);
    EXPECT_EQ(copy->pieces[0].material, ok(library->load<LoadedMaterial>("game:crate#Wood")));
    EXPECT_EQ(saved(), save);
}

TEST_F(MadeAssetsTest, AModelInAnOldSaveEndsAfterItsPieces) {
    const std::string id = library->add(*ok(library->load<LoadedModel>("core:box")));
    Value save = saved();
    std::string& bytes = *save.find("models")->find(id)->get_if<List>()->back().get_if<std::string>();
    // Two empty IDs: its file's and its material's.
    ASSERT_TRUE(bytes.ends_with(std::string(2, '\0')));
    bytes.resize(bytes.size() - 2);
    ok(restore_made_assets(open(), save));
    EXPECT_EQ(count_triangles(*ok(library->load<LoadedModel>(id))), 12);
}

TEST_F(MadeAssetsTest, LocalAssetsAreOutsideSnapshotsAndSaves) {
    const auto start = snapshot();
    const std::string id = library->add(filled_image(1), Side::local);
    EXPECT_EQ(id, "made:local:1");
    paint(id, 6);
    library->retain("game:wood", ok(library->load<Image>("game:wood")), Side::local);
    EXPECT_EQ(snapshot(), start);
    EXPECT_EQ(library->add(filled_image(2)), "made:1");
    go_to(start);
    ok(restore_made_assets(*library, to_value(*start)));
    EXPECT_EQ(color_of(id), 6);
}

TEST_F(MadeAssetsTest, PlannedIdsAreGivenFirst) {
    plan_made_ids(*library, {7, 2}, 10);
    Ids ids;
    std::generate_n(std::back_inserter(ids), 3, [&] { return library->add(filled_image(0)); });
    EXPECT_EQ(ids, (Ids{"made:7", "made:2", "made:11"}));
}

TEST_F(MadeAssetsTest, ASaveCanBeWrittenWhileTheGameEdits) {
    const std::string id = library->add(filled_image(0, 256));
    for (int round = 1; round < 50; ++round) {
        const auto taken = snapshot();
        const Value expected = to_value(*taken);
        std::jthread writer([&] { EXPECT_TRUE(to_value(*taken) == expected); });
        paint(id, round);
    }
}

TEST_F(MadeAssetsTest, RandomRewindsAndLoadsReachTheStatesOfAnUnbrokenRun) {
    // Stands for the parts that use assets.
    std::map<std::pair<const AssetType*, std::string>, Asset<void>> users;
    const auto act = [&](int step) {
        std::mt19937 random(step);
        const std::string id = random() % 5 == 0 ? "game:wood" : fmt("made:{}", step / 3 - random() % 6);
        const bool is_image = library->find(Image::asset_type(), id).has_value();
        const unsigned action = random() % 8;
        if (action < 2) {
            library->add(filled_image(step));
        } else if (action == 2) {
            library->add(ok(library->resolve({.texture = {{is_image ? id : ""}}})));
        } else if (action == 3 && is_image) {
            paint(id, step);
        } else if (action == 4 && has(id)) {
            const AssetType* type = ok(types_with_id(*library, id)).front();
            users[{type, id}] = ok(library->load(*type, id));
        } else if (action == 5 && !users.empty()) {
            users.erase(users.begin());
        } else {
            library->release(id);
        }
    };
    struct Moment {
        std::shared_ptr<const MadeAssets> snapshot;
        Value saved;
        std::vector<std::pair<const AssetType*, std::string>> used;
    };
    constexpr int steps = 240;
    std::vector<Moment> moments;
    for (int step = 0; step <= steps; ++step) {
        moments.push_back({snapshot(), saved(), {std::from_range, std::views::keys(users)}});
        act(step);
    }
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    for (int round = 0; round < 300; ++round) {
        int step = static_cast<int>(random() % (steps - 10));
        {
            const auto held = round % 4 == 0 ? ok(restore_made_assets(*library, to_value(*moments[step].snapshot)))
                                             : go_to(moments[step].snapshot);
            users.clear();
            for (const auto& key : moments[step].used) {
                users[key] = ok(library->load(*key.first, key.second));
            }
        }
        for (const int end = step + 10; step < end; act(step++)) {
            ASSERT_TRUE(saved() == moments[step].saved) << "round " << round << ", step " << step;
            moments[step].snapshot = random() % 2 == 0 ? snapshot() : moments[step].snapshot;
        }
    }
}

} // namespace
} // namespace cairn
