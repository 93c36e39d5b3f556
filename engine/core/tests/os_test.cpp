#include "support.hpp"

#include <cairn/core/os/files.hpp>
#include <cairn/core/os/folder_monitor.hpp>
#include <cairn/core/os/paths.hpp>
#include <cairn/core/os/udp_socket.hpp>

#include <algorithm>
#include <sstream>
#include <thread>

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

TEST(Paths, MayBeOfAnyScriptOrLength) {
    const TempFolder folder;
    std::string name = "Zoë 村 😀";
    while (name.size() < 400) {
        name += "/папка с длинным именем";
    }
    folder.write(name, "first");
    ok(write_file_durably(folder.path() / name, "second"));
    EXPECT_EQ(ok(read_file(folder.path() / name)), "second");
    EXPECT_EQ(list_files(folder.path()), std::vector{name});
}

TEST(Paths, EveryNameHasAFileOfItsOwn) {
    const TempFolder folder;
    const std::set<std::string> names{"con.save",  "_con.save",    "NUL.json", "com1.a.save",
                                      "aux .save", "console.save", "_x"};
    for (const std::string& name : names) {
        folder.write(os::to_file_name(name), name);
    }
    EXPECT_EQ(list_files(folder.path()).size(), names.size());
    for (const std::string& file : list_files(folder.path())) {
        EXPECT_EQ(ok(read_file(folder.path() / file)), os::from_file_name(file));
    }
}

TEST(Paths, OfTheProgramAndOfTheUsersFoldersAreAbsolute) {
    EXPECT_EQ(os::program_path().stem(), "core_tests");
    EXPECT_TRUE(os::user_data_folder().is_absolute());
    EXPECT_NE(os::user_data_folder(), os::user_cache_folder());
}

TEST(FolderMonitor, ReportsAChangeAndNothingBeforeIt) {
    const TempFolder folder;
    os::FolderMonitor monitor;
    monitor.add(folder.path());
    const auto has_events = [&] {
        const os::FolderMonitor::Events events = monitor.take_events();
        return events.is_incomplete || !events.paths.empty();
    };
    EXPECT_FALSE(has_events());
    folder.write("new", "text");
    monitor.wait(std::chrono::seconds(30));
    EXPECT_TRUE(has_events());
}

TEST(UdpSockets, CarryADatagramAfterOneToAClosedPortAndRefuseAPortInUse) {
    const os::SocketAddress any_port = ok(os::resolve_address("127.0.0.1:0"));
    const os::UdpSocket sender = ok(os::UdpSocket::open(any_port));
    const os::UdpSocket receiver = ok(os::UdpSocket::open(any_port));
    const os::SocketAddress closed = ok(os::UdpSocket::open(any_port)).address();
    receiver.send({closed, "lost"});
    EXPECT_FALSE(receiver.receive());
    sender.send({receiver.address(), "hello"});
    std::optional<os::Datagram> received;
    for (int attempt = 0; attempt < 3000 && !(received = receiver.receive()); ++attempt) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_EQ(received.value().bytes, "hello");
    EXPECT_EQ(received.value().peer, sender.address());
    EXPECT_TRUE(contains(error_of(os::UdpSocket::open(sender.address())), "cannot listen on 127.0.0.1:"));
    EXPECT_EQ(to_string(ok(os::resolve_address("[::1]:5"))), "[::1]:5");
    EXPECT_TRUE(contains(error_of(os::resolve_address("127.0.0.1")), "expected an address and a port"));
}

} // namespace
} // namespace cairn
