#include "support.hpp"

#include <cairn/core/os/folder_monitor.hpp>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace cairn {
namespace {

/// Whether the line includes a header of POSIX, Linux or Windows, or a standard one that is only of use with them.
bool includes_system_header(std::string_view line) {
    if (!line.starts_with("#include <")) {
        return false;
    }
    const std::string_view header = line.substr(line.find('<') + 1);
    constexpr std::array prefixes{"arpa/",      "asm/",        "linux/",    "net/",     "netinet/",  "sys/",
                                  "X11/",       "wayland-",    "csignal>",  "dirent.h", "dlfcn.h",   "elf.h",
                                  "execinfo.h", "fcntl.h",     "fnmatch.h", "ftw.h",    "glob.h",    "libgen.h",
                                  "link.h",     "malloc.h",    "netdb.h",   "poll.h",   "pthread.h", "pwd.h",
                                  "sched.h",    "semaphore.h", "signal.h",  "spawn.h",  "strings.h", "syslog.h",
                                  "termios.h",  "unistd.h",    "utime.h",   "windows.h"};
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return header.starts_with(prefix); });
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
