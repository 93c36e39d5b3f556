#include "support.hpp"

#include <cairn/core/os/files.hpp>
#include <cairn/core/os/pending_file.hpp>
#include <cairn/core/os/process.hpp>

#include <fstream>
#include <thread>

namespace cairn {
namespace {

// As the player does, so that paths may be long.
const bool is_prepared = (os::prepare_process(), true);

TEST(Files, ThatAnotherProgramHasOpenAreReplacedOnceItLetsGo) {
    const TempFolder folder;
    folder.write("slot", "old");
    std::ifstream reader(folder.path() / "slot");
    EXPECT_TRUE(contains(error_of(write_file(folder.path() / "slot", "lost")), "cannot be written"));
    EXPECT_EQ(ok(read_file(folder.path() / "slot")), "old");
    const std::jthread other([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        reader.close();
    });
    ok(write_file_durably(folder.path() / "slot", "new"));
    EXPECT_EQ(ok(read_file(folder.path() / "slot")), "new");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, ThatAKilledWriterLeftAreRemoved) {
    const TempFolder folder;
    for (const char* name : {".0123abcd.partial", ".notes.partial"}) {
        std::ofstream(folder.path() / name) << "half";
    }
    const os::PendingFile pending = ok(os::PendingFile::create(folder.path() / "file"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / ".0123abcd.partial"));
    EXPECT_TRUE(std::filesystem::exists(folder.path() / ".notes.partial"));
    std::error_code in_use;
    EXPECT_FALSE(std::filesystem::remove(pending.path(), in_use));
}

TEST(Files, AreNotNamedAsDevices) {
    EXPECT_EQ(os::to_file_name("Con.save"), "_Con.save");
    EXPECT_EQ(os::to_file_name("lpt9"), "_lpt9");
    EXPECT_EQ(os::to_file_name("com10.save"), "com10.save");
}

} // namespace
} // namespace cairn
