// The desktop's own settings and servers: its density, its keyboard layout and its sound.
#include "window_fixture.hpp"

namespace cairn {
namespace {

class Desktop : public WindowTest {
protected:
    void SetUp() override {
        WindowTest::SetUp();
        CAIRN_SKIP_UNLESS(installed({"xrdb", "setxkbmap", "pulseaudio", "pactl", "parec"}), "xrdb and PulseAudio");
        folder.write("cairn.json", R"({"title": "Desk", "window": {"width": 300, "height": 200},
                                       "input": {"actions": {"ahead": ["w"]}}})");
    }

    void run(const std::string& command) const {
        Process process(fmt("{} {}", display, command));
        EXPECT_EQ(process.wait(), 0) << command << process.log();
    }
};

TEST_F(Desktop, OnADenseX11DisplayAWindowGrowsAsItsWidgetsDo) {
    folder.write(".resources", "Xft.dpi: 192\n");
    run("xrdb -nocpp -load " + shell_quote(folder.path() / ".resources"));
    folder.write("main.lua", R"(
        local Watch, sizes, last = cairn.part("Watch", {}), { { 200, 100 }, { 800, 400 } }
        function Watch:update()
          if cairn.window.size ~= last then
            last = cairn.window.size
            print(last, cairn.window.scale)
            if sizes[1] then cairn.window.resize(unpack(table.remove(sizes, 1))) end
          end
        end
        cairn.spawn { Watch = {} })");
    const std::string command = fmt("{} CAIRN_GPU=software {} run {}", display, tool, shell_quote(folder.path()));
    // The display is 1024 pixels wide.
    EXPECT_TRUE(Process(command).prints("vec3(600, 400, 0)\t2\nvec3(400, 200, 0)\t2\nvec3(1024, 512, 0)\t2"));
    EXPECT_TRUE(Process(command + " --size 320x240").prints("vec3(320, 240, 0)\t2"));
}

TEST_F(Desktop, ShortcutsAndKeyLabelsFollowTheLayoutAndReplay) {
    folder.write("main.lua", R"(
        local Watch, last = cairn.part("Watch", {})
        local function names()
          local labels = {}
          for i, key in ipairs { "w", "m", "semicolon", "1", "apostrophe" } do labels[i] = cairn.input.label(key) end
          return table.concat(labels, " ")
        end
        function Watch:update() if names() ~= last then last = names() print(last) end end
        function Watch:on_change(value) print("<" .. value .. ">") end
        function Watch:on_submit() cairn.quit() end
        print("at first", names())
        cairn.ui.focus = cairn.spawn { Watch = {}, TextField = { value = "hi" } })");
    // Xvfb gives xdotool's keyboard its layout when that is first used.
    xdotool("key shift");
    run("setxkbmap fr");
    const std::string recording = shell_quote(folder.path() / ".replay");
    start("Desk", "--hash-every 1 --record " + recording);
    ASSERT_TRUE(game->prints("at first\tZ Comma M 1 Ù"));
    // By X11's key codes, which are positions: 24 is a US keyboard's Q, 38 its A, 53 its X and 55 its V.
    xdotool("key ctrl+24 ctrl+53");
    ASSERT_TRUE(game->prints("<>"));
    xdotool("key ctrl+55 ctrl+55");
    ASSERT_TRUE(game->prints("<hihi>"));

    run("setxkbmap ru");
    xdotool("key shift");
    ASSERT_TRUE(game->prints("Ц Ь Ж 1 Э"));
    xdotool("key ctrl+38 ctrl+53");
    ASSERT_TRUE(game->prints("Э\n<>"));
    xdotool("key ctrl+55");
    ASSERT_TRUE(game->prints("Э\n<>\n<hihi>"));
    xdotool("key Return");
    ASSERT_EQ(game->wait(), 0) << game->log();

    Process replay(fmt("{} run {} --headless --replay {}", tool, shell_quote(folder.path()), recording));
    EXPECT_EQ(replay.wait(), 0) << replay.log();
    EXPECT_EQ(replay.out(), game->out());
}

TEST_F(Desktop, SoundPlaysThroughPulseAudioAndResumesWhenADeviceReturns) {
    const TempFolder home;
    // The socket's path is relative, because a space would split it.
    const std::string variables =
        fmt("env -C {0} HOME={0} XDG_RUNTIME_DIR={0} PULSE_SERVER=unix:native ALSOFT_DRIVERS=pulse",
            shell_quote(home.path()));
    home.write("server.pa", fmt("load-module module-native-protocol-unix auth-anonymous=1 socket='{}'\n",
                                (home.path() / "native").string()));
    std::optional<Process> sound_server;
    const auto start_server = [&] {
        sound_server.emplace(fmt("{} pulseaudio -n --exit-idle-time=-1 --use-pid-file=no -F {}", variables,
                                 shell_quote(home.path() / "server.pa")));
        return eventually([&] { return Process(variables + " pactl info").wait() == 0; });
    };
    const auto is_heard_on_new_device = [&](const std::string& name) {
        run(fmt("{} pactl load-module module-null-sink sink_name={}", variables, name));
        const Process recorder(fmt("{} parec --latency-msec=50 --format=u8 --device={}.monitor", variables, name));
        return eventually([&] { return recorder.out().find_first_not_of("\x7f\x80\x81") != std::string::npos; });
    };
    std::filesystem::copy(std::filesystem::path(CAIRN_ROOT) / "apps/tests/formats/content/blip.wav", folder.path());
    folder.write("main.lua", "cairn.spawn { Sound = { asset = 'game:blip', loop = true, spatial = false } }");

    ASSERT_TRUE(start_server()) << sound_server->log();
    game.emplace(fmt("{} {} CAIRN_GPU=software {} run {}", variables, display, tool, shell_quote(folder.path())));
    ASSERT_TRUE(game->prints("there is no audio device"));
    ASSERT_TRUE(is_heard_on_new_device("speakers")) << game->log();

    run(variables + " pactl unload-module module-null-sink");
    const auto is_silent_again = [&] { return game->log().rfind("no audio device") != game->log().find("no audio"); };
    ASSERT_TRUE(eventually(is_silent_again)) << game->log();
    ASSERT_TRUE(is_heard_on_new_device("headphones")) << game->log();

    ASSERT_TRUE(start_server()) << sound_server->log();
    EXPECT_TRUE(is_heard_on_new_device("restarted")) << game->log();
}

} // namespace
} // namespace cairn
