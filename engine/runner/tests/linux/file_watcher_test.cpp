#include "file_watcher.hpp"

#include <support.hpp>

#include <fstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A game with so many files that periodic scans are rare, so a change that is reported soon came from a notification.
class Watching : public testing::Test {
protected:
    Watching() {
        for (int index = 0; index < 5000; ++index) {
            append_to(fmt("game/art/{}/{}.png", index % 100, index));
        }
        append_to("game/main.lua");
    }

    void start() { watcher.emplace(game, 32); }

    /// Creates the file, or makes it longer in place.
    void append_to(const std::string& name) {
        fs::create_directories((folder.path() / name).parent_path());
        std::ofstream(folder.path() / name, std::ios::app) << "x";
    }

    /// Whether these and no others are reported within three seconds.
    testing::AssertionResult reports(const std::set<std::string>& expected) {
        std::set<std::string> found;
        for (const auto end = Clock::now() + 3s; Clock::now() < end && (found != expected || expected.empty());) {
            std::this_thread::sleep_for(50ms);
            for (const fs::path& file : watcher->take_changes()) {
                found.insert(file.lexically_relative(game).string());
            }
        }
        return found == expected ? testing::AssertionSuccess()
                                 : testing::AssertionFailure() << testing::PrintToString(found);
    }

    TempFolder folder;
    fs::path game = folder.path() / "game";
    std::optional<FileWatcher> watcher;
};

TEST_F(Watching, WhileNothingChangesItTakesUnderAHundredthOfACore) {
    start();
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(3s);
    EXPECT_LT(static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC, 0.03);
}

TEST_F(Watching, EveryWayOfSavingIsOneChange) {
    start();
    append_to("game/main.lua");
    EXPECT_TRUE(reports({"main.lua"}));

    append_to("game/main.lua.tmp");
    fs::rename(game / "main.lua.tmp", game / "main.lua");
    EXPECT_TRUE(reports({"main.lua"}));

    fs::rename(game / "main.lua", game / "main.lua~");
    folder.write("game/main.lua", "longer than before");
    fs::remove(game / "main.lua~");
    append_to("game/.main.lua.swp");
    EXPECT_TRUE(reports({"main.lua"}));

    fs::remove(game / "main.lua");
    EXPECT_TRUE(reports({"main.lua"}));
}

TEST_F(Watching, FoldersMayBeCreatedMovedAndRemoved) {
    start();
    append_to("game/new/deep/a.lua");
    EXPECT_TRUE(reports({"new/deep/a.lua"}));
    fs::rename(game / "new", game / "old");
    EXPECT_TRUE(reports({"new/deep/a.lua", "old/deep/a.lua"}));
    append_to("game/old/deep/b.lua");
    EXPECT_TRUE(reports({"old/deep/b.lua"}));
    fs::rename(game / "old", folder.path() / "away");
    EXPECT_TRUE(reports({"old/deep/a.lua", "old/deep/b.lua"}));
}

TEST_F(Watching, LinksAreFollowedToFilesAndFoldersElsewhereAndLoopsAreNot) {
    append_to("outside/one.lua");
    append_to("library/two.lua");
    fs::create_symlink("one.lua", folder.path() / "outside/step.lua");
    fs::create_symlink("../outside/step.lua", game / "one.lua");
    fs::create_symlink("../outside/later.lua", game / "later.lua");
    fs::create_directory_symlink("../library", game / "library");
    fs::create_directory_symlink(".", game / "loop");
    fs::create_symlink("knot", game / "knot");
    start();
    folder.write("outside/one.lua", "replaced");
    append_to("outside/later.lua");
    append_to("outside/unrelated.lua");
    append_to("library/two.lua");
    EXPECT_TRUE(reports({"one.lua", "later.lua", "library/two.lua"}));

    fs::remove(game / "one.lua");
    fs::create_symlink("../outside/unrelated.lua", game / "one.lua");
    EXPECT_TRUE(reports({"one.lua"}));
    append_to("outside/unrelated.lua");
    EXPECT_TRUE(reports({"one.lua"}));
}

TEST_F(Watching, APackageElsewhereIsWatchedEvenIfItIsRemovedAndMadeAgain) {
    append_to("package/a.lua");
    start();
    watcher->set_extra_folders({folder.path() / "package/"});
    append_to("package/a.lua");
    EXPECT_TRUE(reports({"../package/a.lua"}));
    fs::remove_all(folder.path() / "package");
    EXPECT_TRUE(reports({"../package/a.lua"}));
    append_to("package/b.lua");
    EXPECT_TRUE(reports({"../package/b.lua"}));
}

TEST_F(Watching, WhatThisProcessWroteIsNoChange) {
    start();
    append_to("game/assets.json");
    watcher->mark_unchanged(game / "assets.json");
    EXPECT_TRUE(reports({}));
}

TEST(FileWatcher, FindsAChangeThatCausesNoNotification) {
    const TempFolder folder;
    folder.write("game/main.lua", "");
    // A write by a hard link in another folder causes no notification, like a remote write to a network drive.
    fs::create_hard_link(folder.path() / "game/main.lua", folder.path() / "alias");
    FileWatcher watcher(folder.path() / "game", 32);
    std::ofstream(folder.path() / "alias") << "x";
    std::set<fs::path> changes;
    for (const auto end = Clock::now() + 30s; changes.empty() && Clock::now() < end;) {
        std::this_thread::sleep_for(50ms);
        changes = watcher.take_changes();
    }
    EXPECT_EQ(changes, std::set{folder.path() / "game/main.lua"});
}

} // namespace
} // namespace cairn
