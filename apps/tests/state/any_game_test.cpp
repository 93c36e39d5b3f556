// The property that saves and rollback promise, over every example and over generated games. CAIRN_SEEDS sets how many
// games are generated.
#include "command_fixture.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/core/random.hpp>

#include <ranges>

namespace cairn {
namespace {

class AnyGame : public CommandTest, public testing::WithParamInterface<std::string> {
protected:
    AnyGame() {
        if (std::isdigit(GetParam().front()) != 0) {
            copy_into_game(test_files / "games/generated");
            const std::string generator = shell_quote(test_files / "games/generator");
            game.write("main.lua", call(fmt("run {} --headless --ticks 0 --seed {}", generator, GetParam())).text);
        } else {
            // Side by side, since one may name another as a package.
            std::filesystem::copy(examples, game.path(), std::filesystem::copy_options::recursive);
            game_path = game.path() / GetParam();
        }
    }

    /// What it prints from the line after `start` on, and then its last hash.
    std::string outcome(const std::string& flags, std::string_view start = "") const {
        const CommandResult result = run(fmt("{} --stats {}", flags, file("stats.json")));
        EXPECT_EQ(result.code, 0) << flags << "\n" << result.text;
        EXPECT_TRUE(contains(result.text, start));
        EXPECT_FALSE(contains(result.text, "warning"));
        const Value stats = ok(parse_json(ok(read_text(output.path() / "stats.json")), "stats"));
        return result.text.substr(std::min(result.text.find(start), result.text.size())) +
               stats.find("state_hash")->as<std::string>();
    }

    Random random{hash_bytes(GetParam())};
};

/// Random input up to the save, and from then on the same scripted input in the run that saved and the one that loads.
TEST_P(AnyGame, GoesOnFromASaveInANewProcessAsTheUnbrokenRunDoes) {
    const std::uint64_t tick = 2 + random.next_bits() % 150;
    const std::string saver = R"(
        local Saver = cairn.part("Saver", {}, { real_time = true, order = -1000 })
        local KEYS = { "w", "space", "1", "mouse_left", "2", "d", "e", "3" }
        function Saver:update()
          local tick = cairn.time.tick
          if tick >= SAVED then
            cairn.input.inject { controls = { [KEYS[math.floor(tick / 9) % #KEYS + 1]] = 1 }, mouse_position = { 600, 400 } }
          end
          if tick == SAVED + 1 then cairn.save("middle") end
          if tick > SAVED + 1 then print("tick", tick, cairn.state_hash()) end
        end
        cairn.spawn { Saver = {} })";
    game.write((game_path / "parts/zz_saver.lua").string(), fmt("local SAVED = {}{}", tick - 1, saver));
    const std::string start = fmt("tick\t{}\t", tick + 1);
    const std::string unbroken = outcome(fmt("--random-input --seed 2 --ticks {}", tick + 100), start);
    EXPECT_EQ(outcome("--load middle --random-input --seed 3 --ticks 100", start), unbroken);
}

TEST_P(AnyGame, RunsTheSameWhenItIsRolledBackAtEveryTick) {
    const std::string flags = fmt("--random-input --seed {} --ticks 150", random.next_bits() % 1000);
    EXPECT_EQ(outcome(fmt("{} --sync-test {}", flags, 1 + random.next_bits() % 8)), outcome(flags));
}

std::vector<std::string> seeds() {
    const char* requested = std::getenv("CAIRN_SEEDS");
    const auto numbers = std::views::iota(1, 1 + (requested != nullptr ? std::stoi(requested) : 24));
    return {std::from_range, std::views::transform(numbers, [](int seed) { return std::to_string(seed); })};
}

const auto name_of_game = [](const auto& test) { return test.param; };
INSTANTIATE_TEST_SUITE_P(Examples, AnyGame, testing::ValuesIn(example_names()), name_of_game);
INSTANTIATE_TEST_SUITE_P(Generated, AnyGame, testing::ValuesIn(seeds()), name_of_game);

} // namespace
} // namespace cairn
