// CAIRN_ONLINE_TICKS sets the length of the match of eight.
#include "online_fixture.hpp"

#include <algorithm>

namespace cairn {
namespace {

using Matches = OnlineTest;

const std::string bad_link = "--net-lag 150 --net-jitter 30 --net-loss 5 --random-input";

TEST_F(Matches, PassTheGamesOwnTests) {
    const CommandResult result = call("test " + shell_quote(game_path));
    EXPECT_EQ(result.code, 0) << result.text;
}

TEST_F(Matches, ATestFailsOnAMismatchOrOnAnyErrorThatIsNoWrongGuess) {
    game.write("tests/online_test.lua", R"(
        for _, action in ipairs { "leak", "fail" } do
          test(action, function()
            cairn.spawn { Trap = { action = action } }
            test.go_online { lag = 100 }
            test.on(2, "cairn.session.secret = 1")
            test.press("g", { player = 2 })
            test.step(50)
          end)
        end
        test("local", function()
          test.go_online { lag = 100 }
          test.on(2, "cairn.spawn { local_only = true, Tag = {} }")
        end))");
    const CommandResult result = call("test " + shell_quote(game_path));
    EXPECT_TRUE(contains(result.text, "0 passed, 3 failed"));
    EXPECT_TRUE(contains(result.text, ", in transforms"));
    EXPECT_TRUE(contains(result.text, "sprung"));
    EXPECT_TRUE(contains(result.text, "in Tag:update"));
}

TEST_F(Matches, AGuestsOwnSaveIsKeptWhenTheHostsGameReplacesIt) {
    game.write("parts/saver.lua", R"(
        local Saver = cairn.part("Saver", { ticks = 0 })
        function Saver:update()
          self.ticks = self.ticks + 1
          if self.ticks % 20 == 0 then cairn.save("auto") end
        end
        cairn.spawn { local_only = true, Saver = {} })");
    ASSERT_EQ(start("guest", run_command() + " --ticks 30")->wait(timeout), 0);
    const std::filesystem::path saves = output.path() / "guest saves";
    const std::string own = ok(read_file(saves / "auto.save"));
    const auto first = host("--ticks 90");
    finished(*guest("guest", "--ticks 90"), "guest");
    finished(*first, "host");
    EXPECT_TRUE(ok(read_file(saves / "auto.save")) != own);
    EXPECT_TRUE(ok(read_file(saves / "auto.save.before-joining-1")) == own);
    EXPECT_FALSE(std::filesystem::exists(saves / "auto.save.before-joining-2"));
    EXPECT_FALSE(std::filesystem::exists(output.path() / "host saves/auto.save.before-joining-1"));
}

TEST_F(Matches, EndWithOneHashThatEachMachinesRecordingReplays) {
    print_seconds();
    const auto first = host(fmt("{} --seed 5 --ticks 240 --record {}", bad_link, file("host.replay")));
    const auto second =
        guest("guest", fmt("{} --seed 6 --ticks 240 --size 99x77 --record {}", bad_link, file("guest.replay")));
    const Value stats = finished(*second, "guest");
    EXPECT_EQ(hash_in(finished(*first, "host")), hash_in(stats));
    EXPECT_EQ(*stats.find("ticks"), Value(240));
    EXPECT_GT(stats.find("rollbacks")->as<double>(), 0);
    EXPECT_EQ(second->out(), "second 1\nsecond 2\nsecond 3\nsecond 4\n");
    EXPECT_EQ(hash_of("--replay " + file("host.replay")), hash_in(stats));
    EXPECT_EQ(hash_of("--replay " + file("guest.replay")), hash_in(stats));
}

TEST_F(Matches, OfEightAgreeOnABadLinkWhilePlayersJoinLeaveAndAreKilled) {
    const char* requested = std::getenv("CAIRN_ONLINE_TICKS");
    const int ticks = requested != nullptr ? std::stoi(requested) : 1200;
    timeout *= std::max(ticks / 5000, 1);
    print_seconds();
    const auto flags = [&](int seed, int until) { return fmt("{} --seed {} --ticks {}", bad_link, seed, until); };
    const auto first = host(flags(1, ticks) + " --players 6");
    std::map<std::string, std::unique_ptr<Process>> guests;
    const auto add = [&](int seed) { guests[fmt("guest{}", seed)] = guest(fmt("guest{}", seed), flags(seed, ticks)); };
    std::ranges::for_each(std::array{2, 3, 4}, add);
    const auto leaver = guest("leaver", flags(5, 200));
    const auto killed = guest("killed", flags(6, ticks));
    ASSERT_TRUE(first->prints("second 2\n"));
    std::ranges::for_each(std::array{7, 8}, add);
    killed->send(SIGKILL);
    finished(*leaver, "leaver");
    ASSERT_TRUE(first->prints("has lost its connection"));
    std::ranges::for_each(std::array{9, 10}, add);
    const std::string hash = hash_in(finished(*first, "host"));
    for (const auto& [name, process] : guests) {
        EXPECT_EQ(hash_in(finished(*process, name)), hash) << name;
    }
    EXPECT_TRUE(contains(first->log(), "player 8 ("));
}

TEST_F(Matches, GoOnWhileAGuestIsStoppedAndItComesBackAsTheSamePlayer) {
    print_seconds();
    const auto first = host("--random-input --ticks 780");
    const auto second = guest("guest", "--random-input --seed 1 --ticks 780");
    ASSERT_TRUE(second->prints("second 1\n"));
    second->send(SIGSTOP);
    EXPECT_TRUE(first->prints("has lost its connection"));
    EXPECT_TRUE(contains(first->out(), "second 6\n"));
    second->send(SIGCONT);
    EXPECT_EQ(hash_in(finished(*second, "guest")), hash_in(finished(*first, "host")));
    EXPECT_EQ(found_in(first->log(), "player (\\d) \\S+ has come back"), "2");
}

TEST_F(Matches, NameAMismatchKeepBothRecordingsAndRecover) {
    game.write("parts/leak.lua", R"(
        cairn.session.secret = cairn.net.local_player
        cairn.after(0.5, function() cairn.find("match").position = vec3(cairn.session.secret, 0, 0) end))");
    const auto first = host("--ticks 200");
    const auto second = guest("guest", "--ticks 200");
    for (Process* machine : {first.get(), second.get()}) {
        EXPECT_EQ(machine->wait(), 0);
        EXPECT_TRUE(contains(machine->log(), "differs from the host's at tick 60, in transforms"));
        EXPECT_TRUE(std::filesystem::exists(found_in(machine->log(), "--replay \"(.+)\""))) << machine->log();
    }
    EXPECT_EQ(hash_in(stats_of("guest")), hash_in(stats_of("host")));
}

TEST_F(Matches, AreRefusedWithTheCause) {
    const auto expect_refusal = [](const std::unique_ptr<Process>& process, std::string_view cause) {
        EXPECT_EQ(process->wait(), 1);
        EXPECT_TRUE(contains(process->log(), cause));
    };
    const auto first = host("--max-players 2");
    expect_refusal(start("wrong", fmt("{} --join {} --code other", run_command(), address)), "the code is wrong");
    expect_refusal(start("twice", fmt("{} --host {}", run_command(), address)), "cannot listen on " + address);
    game.write("parts/mod.lua", "");
    expect_refusal(guest("modded", ""), "parts/mod.lua is only on this machine");
    std::filesystem::remove(game_path / "parts/mod.lua");
    const auto second = guest("guest", "");
    ASSERT_TRUE(first->prints("the game has started"));
    expect_refusal(guest("third", ""), "the game is full: its limit on players is 2");
    first->send(SIGSTOP);
    expect_refusal(guest("unanswered", ""), "no host has answered at " + address);
    expect_refusal(second, "has been silent for 15 seconds");
    first->send(SIGCONT);
}

TEST_F(Matches, OnAPackedServerAdmitAGuestAndASpectatorAndEndCleanlyOnSigterm) {
    print_seconds();
    ASSERT_EQ(call(fmt("pack {} -o {}", shell_quote(game_path), file("packed"))).code, 0);
    const auto server = listening(start("server", file("packed/play") + " serve --host 127.0.0.1:0"));
    const std::string join = fmt("--join {} --code {} --ticks 180", address, found_in(server->log(), "--code (\\S+)"));
    const auto player = start("player", fmt("{} --headless --random-input {}", file("packed/play"), join));
    const auto spectator = start("spectator", fmt("{} --spectate {}", run_command(), join));
    EXPECT_EQ(hash_in(finished(*player, "player")), hash_in(finished(*spectator, "spectator")));
    EXPECT_TRUE(contains(player->log(), "as player 1"));
    EXPECT_TRUE(contains(spectator->log(), "as a spectator"));
    const auto last = start("last", fmt("{} {}", run_command(), join.substr(0, join.find("--ticks"))));
    ASSERT_TRUE(last->prints("joined at tick"));
    server->send(SIGTERM);
    finished(*server, "server");
    finished(*last, "last");
    EXPECT_TRUE(contains(last->log(), "the host has ended the game"));
}

TEST_F(Matches, SurviveRealLossBetweenNamespacesAndAreFoundThere) {
    const bool can_make_namespaces =
        installed({"ip", "nft", "unshare"}) && Process("unshare --net --map-root-user true").wait() == 0;
    CAIRN_SKIP_UNLESS(can_make_namespaces, "network namespaces");
    game.write("parts/finder.lua", R"(
        local Finder = cairn.part("Finder")
        function Finder:update()
          local found = cairn.net.games()[1]
          if cairn.net.status().state == "offline" and found then
            cairn.net.join { address = found.address, code = "secret" }
          elseif cairn.net.status().state == "offline" and cairn.time.tick % 100 == 1 then
            cairn.net.search()
          elseif cairn.time.tick % 10 == 0 then
            cairn.net.send(cairn.net.status().loss)
          end
        end
        cairn.spawn { local_only = true, Finder = {} })");
    Process match(fmt("unshare --net --map-root-user {} {} {} {}", shell_quote(test_files / "lossy_match.sh"), tool,
                      shell_quote(game_path), file("")));
    ASSERT_EQ(match.wait(timeout), 0) << match.log();
    EXPECT_GT(std::stoi(found_in(match.out(), "counter packets (\\d+)")), 20);
    EXPECT_FALSE(contains(match.log(), "differs from the host's"));
    EXPECT_TRUE(contains(match.log(), "as player 2"));
    EXPECT_EQ(hash_in(stats_of("guest")), hash_in(stats_of("host")));
}

} // namespace
} // namespace cairn
