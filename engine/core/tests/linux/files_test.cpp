#include "support.hpp"

#include <cairn/core/os/folder_monitor.hpp>

#include <fstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cairn {
namespace {

TEST(Files, TheNextWriteRemovesAnAbandonedPartialFileAndNoOther) {
    const TempFolder folder;
    for (const char* name : {".0123abcd.partial", ".notes.partial", "0123abcd.partial", ".4567abcd.partial"}) {
        std::ofstream(folder.path() / name) << "half";
    }
    const int in_use = open((folder.path() / ".4567abcd.partial").c_str(), O_WRONLY);
    ASSERT_EQ(flock(in_use, LOCK_EX), 0);
    folder.write("file", "whole");
    close(in_use);
    EXPECT_FALSE(std::filesystem::exists(folder.path() / ".0123abcd.partial"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 4);
}

TEST(Files, LinksAreFollowedUnlessTheyLoop) {
    const TempFolder folder;
    folder.write("a/x.lua", "");
    folder.write("b/y.lua", "");
    for (const auto& [link, target] :
         {std::pair("a/up", ".."), {"a/here", "."}, {"a/root", "/"}, {"c", "b"}, {"one", "two"}, {"two", "one"}}) {
        std::filesystem::create_symlink(target, folder.path() / link);
    }
    const Listing listing = list_folder(folder.path());
    EXPECT_EQ(listing.files, (std::vector<std::string>{"a/x.lua", "b/y.lua", "c/y.lua"}));
    EXPECT_EQ(listing.loops, (std::vector<std::string>{"a/here", "a/root", "a/up", "one", "two"}));
    EXPECT_TRUE(contains(error_of(write_file(folder.path() / "one", "")), "symbolic links"));
}

TEST(Files, FoldersThatAllLinkToEachOtherAreNotWalkedInEveryOrder) {
    const TempFolder folder;
    for (int from = 0; from < 14; ++from) {
        folder.write(fmt("{}/file", from), "");
        for (int to = 0; to < 14; ++to) {
            std::filesystem::create_symlink(fmt("../{}", to), folder.path() / fmt("{}/to{}", from, to));
        }
    }
    EXPECT_LT(list_files(folder.path()).size(), 20'000) << "of 14!";
}

TEST(FolderMonitor, ReportsWhenTheKernelsQueueHasOverflowed) {
    const TempFolder folder;
    std::array files{std::ofstream(folder.path() / "a"), std::ofstream(folder.path() / "b")};
    os::FolderMonitor monitor;
    monitor.add(folder.path());
    int capacity = 0;
    std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> capacity;
    // The files alternate, because the kernel merges consecutive identical events.
    for (int index = 0; index <= capacity; ++index) {
        files.at(index % 2) << 'x' << std::flush;
    }
    bool is_incomplete = false;
    for (os::FolderMonitor::Events events = monitor.take_events(); !events.paths.empty() || events.is_incomplete;
         events = monitor.take_events()) {
        is_incomplete |= events.is_incomplete;
    }
    EXPECT_TRUE(is_incomplete);
}

} // namespace
} // namespace cairn
