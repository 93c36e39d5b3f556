#include "support.hpp"

#include <cairn/core/os/folder_monitor.hpp>

#include <fstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cairn {
namespace {

TEST(Files, FailuresGiveTheirCause) {
    const TempFolder folder;
    folder.write("file", "old");
    EXPECT_EQ(error_of(read_file(folder.path() / "missing")), "cannot be read: No such file or directory");
    EXPECT_EQ(error_of(write_file(folder.path() / "file/under", "new")), "cannot be written: Not a directory");
    EXPECT_EQ(ok(read_file(folder.path() / "file")), "old");
}

TEST(Files, AreListedSortedAndWithoutHiddenOnes) {
    const TempFolder folder;
    for (const char* name : {"b.lua", "a/z.lua", ".git/config", "a/.swap"}) {
        folder.write(name, "");
    }
    EXPECT_EQ(list_files(folder.path()), (std::vector<std::string>{"a/z.lua", "b.lua"}));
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

TEST(OsFolder, IsTheOnlyCodeThatIncludesSystemHeaders) {
    const std::filesystem::path root = CAIRN_ROOT;
    int found = 0;
    for (const std::string folder : {"engine/", "apps/"}) {
        for (const std::string& name : list_files(root / folder)) {
            const std::string file = folder + name;
            const bool is_code = file.ends_with(".cpp") || file.ends_with(".hpp") || file.ends_with(".h");
            if (!is_code || file.contains("/tests/") || file.starts_with("engine/testing/")) {
                continue;
            }
            std::istringstream lines(ok(read_text(root / file)));
            for (std::string line; std::getline(lines, line);) {
                if (includes_system_header(line)) {
                    EXPECT_TRUE(file.starts_with("engine/core/src/os/"))
                        << file << " has `" << line << "`: declare a function in cairn/core/os instead";
                    ++found;
                }
            }
        }
    }
    EXPECT_GT(found, 0) << "the scan must find the includes of the os folder itself";
}

} // namespace
} // namespace cairn
