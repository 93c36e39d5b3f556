// Makes a test of each `test("...", function() ... end)` in lua/*_test.lua. Each runs in a new world, once compiled
// and once interpreted.
#include "test_game.hpp"

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

void hold(const Self& self, const std::string& control, bool down) {
    self.world.service<InputQueue>()->push(input_event::Button{controls_by_name().at(control), down});
}

void move_mouse(const Self& self, const Vec3& by) {
    self.world.service<InputQueue>()->push(input_event::MouseMotion{Vec2(by), Vec2(by)});
}

void turn_wheel(const Self& self, double notches) {
    self.world.service<InputQueue>()->push(input_event::Wheel{notches});
}

class LuaCase : public testing::Test {
public:
    explicit LuaCase(TestGame::Files files) : files_(std::move(files)) {}

    void TestBody() override {
        for (const auto jit : {ScriptOptions::Jit::on, ScriptOptions::Jit::off}) {
            TestGame game(files_, jit);
            game.world.functions.append_range(std::array{
                function<hold>("test.hold", {"control", "down"}, Effect::writes, ""),
                function<move_mouse>("test.move_mouse", {"by"}, Effect::writes, ""),
                function<turn_wheel>("test.turn_wheel", {"notches"}, Effect::writes, ""),
            });
            ok(game.load());
            ok(game.play(5000));
            EXPECT_EQ(game.output, "finished\n");
        }
    }

private:
    TestGame::Files files_;
};

bool register_lua_cases() {
    const std::filesystem::path folder = CAIRN_LUA_TESTS;
    for (const std::string& file : list_files(folder)) {
        if (!file.ends_with("_test.lua")) {
            continue;
        }
        const std::string source = ok(read_text(folder / file));
        for (const auto characters : std::views::split(source, '\n')) {
            const std::string_view line(characters);
            if (!line.starts_with("test(\"")) {
                continue;
            }
            std::string name(line.substr(6, line.rfind('"') - 6));
            const TestGame::Files files{
                {"harness.lua", ok(read_text(folder / "harness.lua"))},
                {"crowd_helpers.lua", ok(read_text(folder / "crowd_helpers.lua"))},
                {file, source},
                {"figure.glb", "figure"},
                {"moves.glb", "moves"},
                {"main.lua", fmt(R"(require("harness")("{}", "{}"))", file.substr(0, file.size() - 4), name)},
            };
            std::ranges::replace_if(name, [](char letter) { return std::isalnum(letter) == 0; }, '_');
            const std::string suite = file.substr(0, file.rfind('_'));
            testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, file.c_str(), 1,
                                  [files]() -> testing::Test* { return new LuaCase(files); });
        }
    }
    return true;
}

[[maybe_unused]] const bool registered = register_lua_cases();

} // namespace
} // namespace cairn
