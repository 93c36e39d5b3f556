#include "packages.hpp"

#include <cairn/assets/lookup.hpp>
#include <cairn/assets/types/data.hpp>

namespace cairn {
namespace {

using Naming = Packages;

TEST_F(Naming, ANewFileIsNamedByItsStemOrElseItsShortestClearPath) {
    for (const char* file :
         {"art/stone/wall.png", "art/wood/wall.png", "art/wood/Door.PNG", "Door.glb", ".hidden/x.png"}) {
        game.write(file, file);
    }
    EXPECT_EQ(open().ids(Image::asset_type()), (Ids{"game:Door", "game:wall", "game:wood/wall"}));
    EXPECT_TRUE(library->find(LoadedModel::asset_type(), "game:Door")) << "each kind has its own names";

    game.write("wall.png", "nearer the top, but later");
    open();
    EXPECT_EQ(library->id_of("art/stone/wall.png"), "game:wall");
    EXPECT_EQ(library->id_of("wall.png"), "game:wall.png");
}

TEST_F(Naming, TheManifestHasASortedLineForEachAssetAndIsWrittenOnlyWhenItChanges) {
    open();
    EXPECT_FALSE(std::filesystem::exists(game.path() / "assets.json"));
    game.write("b.png", "b");
    game.write("a.png", "a");
    open();
    // The hashes are XXH3 of "a" and of "b".
    EXPECT_EQ(manifest(), R"({
  "version": 1,
  "images": {
    "a": { "file": "a.png", "hash": "e6c632b61e964e1f" },
    "b": { "file": "b.png", "hash": "575a0b1c44d8843f" }
  }
}
)");
    const std::string commented = "// Mine.\r\n" + manifest();
    game.write("assets.json", commented);
    open();
    EXPECT_EQ(manifest(), commented);
}

TEST_F(Naming, ANameThatNoIdCanHoldIsPinnedAndReadBack) {
    game.write("shot 12:30 #1.png", "1");
    open();
    EXPECT_EQ(open().ids(Image::asset_type()), Ids{"game:shot 12_30 _1"});
    EXPECT_EQ(width_of("game:shot 12_30 _1"), 1);
}

TEST_F(Naming, AMovedFileIsFoundByItsContentOrItsName) {
    game.write("crate.png", "1");
    game.write("barrel.png", "22");
    game.write("sack.png", "333");
    open();
    move("crate.png", "props/box.png");
    move("barrel.png", "props/barrel.png");
    game.write("props/barrel.png", "4444");
    std::filesystem::remove(game.path() / "sack.png");
    game.write("sack.webp", "55555");
    EXPECT_EQ(open().ids(Image::asset_type()), (Ids{"game:barrel", "game:crate", "game:sack"}));
    EXPECT_EQ(width_of("game:crate"), 1);
    EXPECT_EQ(width_of("game:barrel"), 4);
    EXPECT_EQ(width_of("game:sack"), 5);
    EXPECT_TRUE(contains(manifest(), R"("crate": { "file": "props/box.png")"));
}

TEST_F(Naming, ANewFileInThePlaceOfOneThatWasRenamedAsABackupGetsItsId) {
    game.write("art/crate.png", "1");
    open();
    int width = 1;
    for (const char* backup :
         {"art/crate_old.png", "art/crate (1).png", "Backup/crate.png", "art/crate.png~", "prev.png"}) {
        move("art/crate.png", backup);
        open();
        game.write("art/crate.png", std::string(++width, 'x'));
        EXPECT_EQ(open().id_of("art/crate.png"), "game:crate") << backup;
        EXPECT_EQ(width_of("game:crate"), width);
    }
    EXPECT_EQ(width_of("game:crate_old"), 1);
    EXPECT_FALSE(contains(manifest(), "backup_of"));

    move("art/crate.png", "art/crate.bak.png");
    game.write("art/crate.webp", "in another format");
    EXPECT_EQ(open().id_of("art/crate.webp"), "game:crate");
}

TEST_F(Naming, AFileThatWasMovedForGoodKeepsItsIdFromANewOne) {
    game.write("crate.png", "1");
    open();
    move("crate.png", "props/box.png");
    open();
    game.write("crate.png", "22");
    EXPECT_EQ(open().id_of("props/box.png"), "game:crate");
}

TEST_F(Naming, AGitLfsPointerLeavesTheManifestAsItWas) {
    game.write("crate.png", "1");
    open();
    const std::string before = manifest();
    game.write("crate.png", "version https://git-lfs.github.com/spec/v1\n");
    EXPECT_EQ(error_of(open().load<Image>("game:crate")), "crate.png: is only a Git LFS pointer: run `git lfs pull`");
    EXPECT_EQ(manifest(), before);
}

TEST_F(Naming, TwoCandidatesAreNeverGuessedBetween) {
    game.write("crate.png", "1");
    open();
    move("crate.png", "a.png");
    game.write("b.png", "1");
    for (int run = 0; run < 2; ++run) {
        EXPECT_EQ(error_of(open().load<Image>("game:crate")),
                  "the file of 'game:crate', crate.png, is gone, and could now "
                  "be a.png or b.png: put the right one in assets.json");
    }
    std::filesystem::remove(game.path() / "a.png");
    EXPECT_EQ(open().id_of("b.png"), "game:crate");
}

TEST_F(Naming, AFileThatIsGoneKeepsItsPinAndSettingsUntilItIsPruned) {
    game.write("grain.png", "1");
    game.write("assets.json", R"({"models": {"hero": {"file": "x\\chest.glb", "import": {"scale": 2}}}})");
    EXPECT_EQ(open().missing_files().size(), 1);
    game.write("chest.glb", "grain.png");
    EXPECT_EQ(ok(open().load<LoadedModel>("game:hero"))->max.x, 9);

    std::filesystem::remove(game.path() / "chest.glb");
    EXPECT_TRUE(contains(error_of(types_with_id(open(), "game:hero")), "chest.glb, is gone"));
    options.manifest_update = ManifestUpdate::prune;
    EXPECT_TRUE(open().missing_files().empty());
    EXPECT_FALSE(contains(manifest(), "hero"));
}

TEST_F(Naming, AManifestThatCannotBeWrittenStopsNothing) {
    game.write("crate.png", "1");
    // Permissions would not stop a test that runs as root.
    std::error_code no_links;
    std::filesystem::create_symlink(game.path() / "no such folder/assets.json", game.path() / "assets.json", no_links);
    if (no_links == std::errc::function_not_supported) {
        GTEST_SKIP() << "this system's standard library makes no links";
    }
    ASSERT_FALSE(no_links);
    open();
    EXPECT_EQ(width_of("game:crate"), 1);
}

TEST_F(Naming, ABrokenManifestIsAnErrorAtItsLineAndIsLeftAlone) {
    game.write("new.png", "1");
    for (const auto& [text, message] : std::map<std::string, std::string>{
             {"{\n<<<<<<< HEAD\n", "assets.json:2: not valid JSON"},
             {R"({"version": 2})", "update Cairn"},
             {R"({"image": {}})", "did you mean 'images'"},
             {"{\"images\": {\n\"a\": {\"file\": \"../a.png\"}}}",
              "assets.json:2: images.a: the path '../a.png' leaves the package"},
             {R"({"models": {"a": {"file": "a.glb", "import": {"scael": 1}}}})", "did you mean 'scale'"}}) {
        game.write("assets.json", text);
        EXPECT_TRUE(contains(error_of(AssetLibrary().open(options)), message));
        EXPECT_EQ(manifest(), text);
    }
}

TEST_F(Naming, AnUnknownIdSuggestsTheNearest) {
    game.write("crate.png", "1");
    game.write("chest.glb", "crate.png");
    open();
    EXPECT_TRUE(contains(error_of(library->load<Image>("game:crat")), "did you mean 'game:crate'"));
    EXPECT_TRUE(contains(error_of(library->load<Image>("game:Crate")), "did you mean 'game:crate'"));
    EXPECT_TRUE(contains(error_of(library->load<Image>("crate")), "did you mean 'game:crate'"));
    EXPECT_TRUE(contains(error_of(library->load<LoadedModel>("core:bx")), "did you mean 'core:box'"));
    EXPECT_TRUE(contains(error_of(library->load<LoadedModel>("game:crate")), "that is the image crate.png"));
    EXPECT_TRUE(contains(error_of(library->load<LoadedModel>("game:chest#Lit")), "did you mean 'Lid'"));
    EXPECT_EQ(ok(types_with_id(*library, "game:chest#Wood")), std::vector{&LoadedMaterial::asset_type()});
}

TEST_F(Naming, ALaterPackageOverridesADataFile) {
    game.write("data/items.csv", "price\n1\n");
    game.write("mod/overrides/game/items.csv", "price\n999\n");
    options.packages = {"mod"};
    EXPECT_EQ(ok(open().load<DataFile>("game:items"))->text, "price\n999\n");
}

TEST_F(Naming, ALaterPackageOverridesAnEarlierOnesIds) {
    game.write("crate.png", "1");
    game.write("chest.glb", "crate.png");
    game.write("mods/one/sword.png", "22");
    game.write("mods/one/overrides/game/crate.png", "333");
    game.write("mods/two/overrides/one/sword.png", "4444");
    game.write("mods/two/assets.json", "{}");
    options.packages = {"mods/one"};
    EXPECT_EQ(open().ids(Image::asset_type()), (Ids{"game:crate", "one:sword"}));
    EXPECT_EQ(ok(library->load<LoadedMaterial>("game:chest#Wood"))->maps[0]->width, 3) << "inside a model too";
    options.packages = {"mods/one", "mods/two"};
    open();
    EXPECT_EQ(width_of("one:sword"), 4);
    options.packages = {"mods/two", "mods/one"};
    open();
    EXPECT_EQ(width_of("one:sword"), 2);
    options.packages = {"mods/three"};
    EXPECT_EQ(error_of(AssetLibrary().open(options)), "packages: there is no folder 'mods/three'");
}

TEST_F(Naming, AModelsPicturesAreFoundWithinThePackageAlone) {
    game.write("art/Textures/Grain.png", "22");
    game.write("art/case.glb", "textures\\GRAIN.png");
    game.write("art/artist.fbx", "C:\\Users\\art\\Grain.png");
    game.write("art/climber.glb", "../../Grain.png");
    game.write("art/bare.fbx", "nowhere.png");
    open();
    EXPECT_EQ(ok(library->load<LoadedMaterial>("game:case#Wood"))->maps[0], ok(library->load<Image>("game:Grain")));
    EXPECT_EQ(ok(library->load<LoadedMaterial>("game:artist#Wood"))->maps[0]->width, 2);
    EXPECT_EQ(ok(library->load<LoadedMaterial>("game:bare#Wood"))->maps[0], nullptr);
    EXPECT_EQ(error_of(library->load<LoadedModel>("game:climber")),
              "art/climber.glb: the path '../../Grain.png' leaves the package");
    move("art/Textures/Grain.png", "oak.png");
    EXPECT_EQ(ok(open().load<LoadedMaterial>("game:artist#Wood"))->maps[0]->width, 2)
        << "renamed, and still 'game:Grain'";
}

} // namespace
} // namespace cairn
