// An asset type that the engine knows nothing of, declared here and registered in one line, gets all that the engine's
// own types have.
#include "world_fixture.hpp"

#include <cairn/assets/asset_ref.hpp>
#include <cairn/assets/inventory.hpp>
#include <cairn/assets/lookup.hpp>
#include <cairn/assets/made.hpp>
#include <cairn/assets/packs/packing.hpp>
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/scene/scene_reloader.hpp>
#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

struct Dialogue {
    std::string line;
    std::uint32_t revision = 0;

    static Result<Dialogue> parse(SourceFile source) {
        if (source.contents.empty()) {
            return fail("has nothing to say");
        }
        return Dialogue{std::move(source.contents)};
    }

    static const AssetType& asset_type() {
        static const AssetTypeOf<Dialogue> type({.name = "dialogue", .extensions = {".dialogue"}, .is_text = true},
                                                {.parse = parse});
        return type;
    }
};

struct Reply {
    AssetRef<Dialogue> says;

    static const Record& schema() {
        static const Record record{"Reply", "", {field<&Reply::says>("says", "")}};
        return record;
    }
};

struct Talker {
    AssetRef<Dialogue> greeting;
    std::vector<Reply> replies;
    std::map<std::string, AssetRef<Image>> faces;
    bool is_polite = true;

    static const Record& schema() {
        static const Record record{
            "Talker",
            "",
            {field<&Talker::greeting>("greeting", ""), field<&Talker::replies>("replies", ""),
             field<&Talker::faces>("faces", ""), field<&Talker::is_polite>("is_polite", "")},
        };
        return record;
    }

    Status changed(const Self& /*self*/, FieldId field) const {
        if (std::ranges::any_of(replies, [](const Reply& reply) { return !reply.says.id.empty() && !reply.says; })) {
            return fail("has a reply that is not loaded");
        }
        return field.is<&Talker::greeting>() && greeting && greeting->line == "Go away" ? fail("is rude") : Status();
    }
};

class NewAssetType : public WorldFixture {
protected:
    NewAssetType() {
        add_asset_type(Dialogue::asset_type());
        ok(register_part<Talker>(world));
        add_file("talk/hello.dialogue", "\xEF\xBB\xBFHello");
        add_file("rude.dialogue", "Go away");
    }

    Status set(Entity entity, const char* field, Value value) {
        return set_field(world, entity, store_of<Talker>(world), ok(Talker::schema().find(field)), std::move(value),
                         {});
    }

    long users_of(const std::string& id) {
        const std::vector<LoadedAsset> all = loaded_assets(assets);
        const auto found = std::ranges::find(all, id, &LoadedAsset::id);
        return found == all.end() ? 0 : found->users;
    }
};

TEST_F(NewAssetType, IsNamedListedAndPinned) {
    EXPECT_EQ(assets.ids(Dialogue::asset_type()), (std::vector<std::string>{"game:hello", "game:rude"}));
    EXPECT_EQ(ok(types_with_id(assets, "game:hello")), std::vector{&Dialogue::asset_type()});
    EXPECT_EQ(ok(decode<const AssetType*>("dialogue")), &Dialogue::asset_type());
    ok(assets.open({.root = folder.path()}));
    const Value manifest = ok(parse_json(ok(read_text(folder.path() / "assets.json")), ""));
    EXPECT_EQ(value_at(manifest, "dialogues.hello.file"), Value("talk/hello.dialogue"));
}

TEST_F(NewAssetType, IsLoadedOnceForAllFieldsAndFreedWithTheLast) {
    const Entity first = make(R"({"Talker": {"greeting": "game:hello"}})");
    const Entity second = make(R"({"Talker": {"replies": [{}, {"says": "game:hello"}]}})");
    EXPECT_EQ(part<Talker>(first).greeting->line, "Hello");
    EXPECT_FALSE(part<Talker>(second).replies[0].says);
    EXPECT_EQ(part<Talker>(second).replies[1].says.get(), part<Talker>(first).greeting.get());
    EXPECT_EQ(users_of("game:hello"), 2);
    ok(set(first, "greeting", ""));
    EXPECT_EQ(users_of("game:hello"), 1);
    destroy(world, second);
    ok(finish_destruction(world));
    EXPECT_EQ(users_of("game:hello"), 0);
}

TEST_F(NewAssetType, ErrorsNameTheFieldAndTheFile) {
    EXPECT_TRUE(contains(error_of(try_spawn(R"({"Talker": {"replies": [{}, {"says": "game:helo"}]}})")),
                         "Talker.replies[2].says: there is no dialogue 'game:helo'"));
    EXPECT_TRUE(contains(error_of(try_spawn(R"({"Talker": {"faces": {"sad": "game:hello"}}})")),
                         "Talker.faces.sad: there is no image 'game:hello': that is the dialogue talk/hello.dialogue"));
    add_file("mute.dialogue", "");
    const std::string error = error_of(try_spawn(R"({"Talker": {"greeting": "game:mute"}})"));
    EXPECT_TRUE(contains(error, "mute.dialogue"));
    EXPECT_TRUE(contains(error, "has nothing to say"));
}

TEST_F(NewAssetType, ARefusedValueLeavesTheOldAssetLoaded) {
    const Entity talker = make(R"({"Talker": {"greeting": "game:hello"}})");
    const std::weak_ptr before = part<Talker>(talker).greeting.handle;
    EXPECT_TRUE(contains(error_of(set(talker, "greeting", "game:nothing")), "there is no dialogue"));
    EXPECT_TRUE(contains(error_of(set(talker, "greeting", "game:rude")), "is rude"));
    ok(set(talker, "greeting", "game:hello"));
    EXPECT_EQ(part<Talker>(talker).greeting.id, "game:hello");
    EXPECT_EQ(part<Talker>(talker).greeting.handle, before.lock());
}

TEST_F(NewAssetType, IsReloadedInPlace) {
    const AssetRef<Dialogue>& greeting = part<Talker>(make(R"({"Talker": {"greeting": "game:hello"}})")).greeting;
    folder.write("talk/hello.dialogue", "Good morning");
    assets.reload();
    EXPECT_EQ(greeting->line, "Good morning");
    EXPECT_EQ(greeting->revision, 1);
    folder.write("talk/hello.dialogue", "");
    assets.reload();
    EXPECT_EQ(greeting->line, "Good morning");
    ASSERT_EQ(assets.problems().size(), 1);
    EXPECT_EQ(assets.problems()[0].file, "talk/hello.dialogue");
}

TEST_F(NewAssetType, IsPacked) {
    const TempFolder shipped;
    PackWriter writer(shipped.path() / pack_file);
    ok(pack_assets(assets, writer));
    ok(writer.finish());
    AssetLibrary packed;
    ok(packed.open({.root = shipped.path(), .pack = ok(Pack::open(shipped.path() / pack_file))}));
    EXPECT_EQ(ok(packed.load<Dialogue>("game:hello"))->line, "Hello");
}

TEST_F(NewAssetType, AnEditedSceneDoesNotLoseAReleasedAssetThatItStillNames) {
    const std::string face = assets.add(Image{1, 1, {1, 2, 3, 4}});
    const auto with_faces = [](Map faces) { return Map{{"Talker", Map{{"faces", std::move(faces)}}}}; };
    auto& reloader = world.add_service<SceneReloader>(world);
    const Entity talker = ok(reloader.spawn(with_faces({{"glad", face}})));
    assets.release(face);
    ok(ok(reloader.change(talker, with_faces({{"glad", face}, {"sad", face}}))).commit());
    EXPECT_EQ(users_of(face), 2);
}

TEST_F(NewAssetType, AnEditedSceneLoadsAllItsFieldsBeforeThePartSeesAny) {
    auto& reloader = world.add_service<SceneReloader>(world);
    const Entity talker = ok(reloader.spawn(Map{{"Talker", Map()}}));
    const Map fields{{"is_polite", false}, {"replies", List{Map{{"says", "game:hello"}}}}};
    ok(ok(reloader.change(talker, Map{{"Talker", fields}})).commit());
    EXPECT_EQ(part<Talker>(talker).replies.at(0).says->line, "Hello");
}

TEST_F(NewAssetType, ARefusedEditBringsBackAReleasedAsset) {
    const std::string face = assets.add(Image{1, 1, {1, 2, 3, 4}});
    auto& reloader = world.add_service<SceneReloader>(world);
    const Entity talker = ok(reloader.spawn(Map{{"Talker", Map{{"faces", Map{{"glad", face}}}}}}));
    assets.release(face);
    for (const Entry& mistake : {Entry{"is_polite", 5}, Entry{"greeting", "game:rude"}}) {
        EXPECT_FALSE(reloader.change(talker, Map{{"Talker", Map{{"faces", Map()}, mistake}}}));
        ASSERT_TRUE(part<Talker>(talker).faces.contains("glad"));
        EXPECT_EQ(part<Talker>(talker).faces.at("glad")->pixels[3], 4);
    }
}

TEST(MadeHeightmap, WithCellsPastTheLimitIsRefusedInASave) {
    const auto restored = [](double cell) {
        HeightmapBuilder builder(2, 2);
        builder.add_row(std::array{0.F, 1.F});
        builder.add_row(std::array{2.F, 3.F});
        Heightmap map = ok(builder.finish());
        map.cell_size = Vec2(cell);
        AssetLibrary writer;
        writer.add(std::move(map));
        AssetLibrary reader;
        return error_of(restore_made_assets(reader, to_value(*snapshot_made_assets(writer))));
    };
    EXPECT_EQ(restored(1e6), "no error");
    EXPECT_TRUE(contains(restored(2e6), "is damaged"));
}

/// As the manual allows, its `changed` takes the field's name.
struct Dimmer {
    double level = 0;
    std::string last_changed;

    static const Record& schema() {
        static const Record record{"Dimmer", "", {field<&Dimmer::level>("level", "")}};
        return record;
    }

    void changed(const Self& /*self*/, std::string_view field) { last_changed = field; }
};

using FieldChanges = WorldFixture;

TEST_F(FieldChanges, ReachAPartThatTakesTheFieldsName) {
    ok(register_part<Dimmer>(world));
    const Entity dimmer = make(R"({"Dimmer": {}})");
    ok(set_field(world, dimmer, store_of<Dimmer>(world), 0, 0.5, {}));
    EXPECT_EQ(part<Dimmer>(dimmer).last_changed, "level");
}

} // namespace
} // namespace cairn
