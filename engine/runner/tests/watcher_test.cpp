#include "watcher.hpp"

#include <support.hpp>

#include <fstream>

namespace cairn {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A game with so many files that the next listing is far off: what is heard of soon was told by the kernel.
class Watching : public testing::Test {
protected:
    Watching() {
        for (int index = 0; index < 5000; ++index) {
            put(fmt("game/art/{}/{}.png", index % 100, index));
        }
        put("game/main.lua");
    }

    void start() { watcher.emplace(game, 32); }

    /// In place, and longer each time.
    void put(const std::string& name) {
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
    std::optional<Watcher> watcher;
};

TEST_F(Watching, WhileNothingChangesItTakesUnderAHundredthOfACore) {
    start();
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(3s);
    EXPECT_LT(static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC, 0.03);
}

TEST_F(Watching, EveryWayOfSavingIsOneChange) {
    start();
    put("game/main.lua");
    EXPECT_TRUE(reports({"main.lua"}));

    put("game/main.lua.tmp");
    fs::rename(game / "main.lua.tmp", game / "main.lua");
    EXPECT_TRUE(reports({"main.lua"}));

    fs::rename(game / "main.lua", game / "main.lua~");
    folder.write("game/main.lua", "longer than before");
    fs::remove(game / "main.lua~");
    put("game/.main.lua.swp");
    EXPECT_TRUE(reports({"main.lua"}));

    fs::remove(game / "main.lua");
    EXPECT_TRUE(reports({"main.lua"}));
}

TEST_F(Watching, FoldersMayComeMoveAndGo) {
    start();
    put("game/new/deep/a.lua");
    EXPECT_TRUE(reports({"new/deep/a.lua"}));
    fs::rename(game / "new", game / "old");
    EXPECT_TRUE(reports({"new/deep/a.lua", "old/deep/a.lua"}));
    put("game/old/deep/b.lua");
    EXPECT_TRUE(reports({"old/deep/b.lua"}));
    fs::rename(game / "old", folder.path() / "away");
    EXPECT_TRUE(reports({"old/deep/a.lua", "old/deep/b.lua"}));
}

TEST_F(Watching, LinksAreFollowedToFilesAndFoldersElsewhereAndLoopsAreNot) {
    put("outside/one.lua");
    put("library/two.lua");
    fs::create_symlink("one.lua", folder.path() / "outside/step.lua");
    fs::create_symlink("../outside/step.lua", game / "one.lua");
    fs::create_symlink("../outside/later.lua", game / "later.lua");
    fs::create_directory_symlink("../library", game / "library");
    fs::create_directory_symlink(".", game / "loop");
    fs::create_symlink("knot", game / "knot");
    start();
    folder.write("outside/one.lua", "replaced");
    put("outside/later.lua");
    put("outside/unrelated.lua");
    put("library/two.lua");
    EXPECT_TRUE(reports({"one.lua", "later.lua", "library/two.lua"}));

    fs::remove(game / "one.lua");
    fs::create_symlink("../outside/unrelated.lua", game / "one.lua");
    EXPECT_TRUE(reports({"one.lua"}));
    put("outside/unrelated.lua");
    EXPECT_TRUE(reports({"one.lua"}));
}

TEST_F(Watching, APackageElsewhereIsWatchedEvenIfItIsRemovedAndMadeAgain) {
    put("package/a.lua");
    start();
    watcher->watch_also({folder.path() / "package/"});
    put("package/a.lua");
    EXPECT_TRUE(reports({"../package/a.lua"}));
    fs::remove_all(folder.path() / "package");
    EXPECT_TRUE(reports({"../package/a.lua"}));
    put("package/b.lua");
    EXPECT_TRUE(reports({"../package/b.lua"}));
}

TEST_F(Watching, WhatThisProcessWroteIsNoChange) {
    start();
    put("game/assets.json");
    watcher->accept(game / "assets.json");
    EXPECT_TRUE(reports({}));
}

TEST(Notifier, SaysWhenTheKernelsQueueHasOverflowed) {
    const TempFolder folder;
    std::array files{std::ofstream(folder.path() / "a"), std::ofstream(folder.path() / "b")};
    Notifier notifier;
    notifier.add(folder.path());
    int room = 0;
    std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> room;
    // In turn, since the kernel merges an event with one like it just before.
    for (int index = 0; index <= room; ++index) {
        files.at(index % 2) << 'x' << std::flush;
    }
    bool is_incomplete = false;
    for (Notifier::News news = notifier.take_news(); !news.paths.empty() || news.is_incomplete;
         news = notifier.take_news()) {
        is_incomplete |= news.is_incomplete;
    }
    EXPECT_TRUE(is_incomplete);
}

TEST(Watcher, FindsWhatTheKernelDoesNotTellOf) {
    const TempFolder folder;
    folder.write("game/main.lua", "");
    // A write by a hard link in another folder is as silent as one by another machine to a network drive.
    fs::create_hard_link(folder.path() / "game/main.lua", folder.path() / "alias");
    Watcher watcher(folder.path() / "game", 32);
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
