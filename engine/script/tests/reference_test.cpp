// Checks the generated reference and editor definitions against the names that a running game has.
#include "runtime/callback_names.hpp"
#include "runtime/host.hpp"
#include "test_game.hpp"

#include <cairn/script/testing.hpp>

namespace cairn {
namespace {

/// A game that has the global `test`, and in `snapshot` a snapshot that has been taken.
class Reference : public testing::Test {
protected:
    void SetUp() override {
        ok(game.load());
        ok(game.play(1));
        ok(begin_test(game.world, "main.lua", std::nullopt));
        reference = markdown_reference(game.world);
        definitions = lua_definitions(game.world);
    }

    /// A line for each name that is missing from one of the two texts.
    std::string missing_names() {
        // The script needs the debug library, so it runs outside the game's globals.
        Host& host = Host::of(game.world);
        ok(host.call_module("_G", "dofile", {std::string(CAIRN_LUA_TESTS "/public_names.lua")}));
        const std::string callbacks = join(callback_names(), " ");
        return ok(host.call_module("public_names", "missing", {reference, definitions, callbacks})).as<std::string>();
    }

    TestGame game{TestGame::Files{{"main.lua", "snapshot = cairn.snapshot()"}}};
    std::string reference;
    std::string definitions;
};

TEST_F(Reference, AndTheEditorDefinitionsHoldEveryPublicName) {
    EXPECT_EQ(missing_names(), "");
}

TEST_F(Reference, ANewNameThatIsNotDescribedIsReported) {
    ok(run_source(game.world, "add.lua",
                  "rawset(cairn.input, 'extra', print) getmetatable(vec3).__index.extra = print extra = print", {}));
    const std::string missing = missing_names();
    for (const char* name : {"cairn.input.extra", "vec3.extra", "_G.extra"}) {
        EXPECT_TRUE(contains(missing, fmt("the reference lacks {}\n", name)));
        EXPECT_TRUE(contains(missing, fmt("the editor definitions lack {}\n", name)));
    }
}

TEST_F(Reference, ListsWhatIsWrittenInLuaWithItsParametersAndResults) {
    for (const char* row : {
             "| `cairn.snapshot()` | [Snapshot](#snapshot) | The state of the game",
             "| `cairn.restore(snapshot, inputs?)` |  | After this tick",
             "| `cairn.load(slot)` | boolean, string or nil |",
             "| `cairn.after(seconds, callback)`, `cairn.after(seconds, owner, action)` | [Timer](#timer) |",
             "| `test.step_until(holds, most_ticks?)` | any |",
             "| `vec3(x?, y?, z?)` | vec3 |",
             "| `:decompose()` | vec3, quat, vec3 |",
             "| `:on_collision_enter(other, contact)` |",
         }) {
        EXPECT_TRUE(contains(reference, row));
    }
}

} // namespace
} // namespace cairn
