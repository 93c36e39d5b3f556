// What a save and a rollback hold of Lua's state.
#include "state_fixture.hpp"

namespace cairn {
namespace {

using LuaValues = StateTest;

TEST_F(LuaValues, VariablesGlobalsAndModulesGoOn) {
    game.write("quests.lua", "local done = 0 return { finish = function() done = done + 1 return done end }");
    expect_after_save(R"(
        local quests, gold = require("quests"), 1
        function string.shout(text) return text:upper() end
        at(2, function() gold, title, math.tau = gold + 9, "sir", 6.28 quests.finish() end)
        at(5, function() print(gold, title:shout(), math.tau, quests.finish()) end))",
                      "10\tSIR\t6.28\t2\n");
}

TEST_F(LuaValues, ClosuresStillShareTheirUpvalues) {
    expect_after_save(R"(
        local function account() local sum = 0 return function(n) sum = sum + n end, function() return sum end end
        local add, get, other_add, other_get
        at(1, function() add, get = account() other_add, other_get = account() add(2) other_add(30) end)
        at(5, function() add(5) print(get(), other_get()) end))",
                      "7\t30\n");
}

TEST_F(LuaValues, ACoroutineSharesItsLocalsWithTheClosuresThatItMade) {
    expect_after_save(R"(
        cairn.start(function()
          local hits = 0
          cairn.every(1 / 60, function() hits = hits + 1 end)
          print(pcall(function(...) cairn.wait_ticks(6) return hits, ... end, "a", nil))
        end))",
                      "true\t6\ta\tnil\n");
}

TEST_F(LuaValues, TablesKeepTheirLinksKeysAndMetatables) {
    expect_after_save(R"(
        local Node = {} Node.__index = Node
        function Node:name() return "node " .. self.id end
        local Bag, ring, keys = cairn.part("Bag", { things = {} })
        at(1, function()
          ring = setmetatable({ id = 1 }, Node)
          ring.next = { next = ring }
          keys = { [ring] = "table", [print] = "function", [0 / 1] = 0 / 0, ["\0"] = -math.huge }
          cairn.spawn { name = "a", Bag = {} }.Bag.things = ring.next
          cairn.spawn { name = "b", Bag = {} }.Bag.things = ring.next
        end)
        at(5, function()
          local a, b = cairn.find("a").Bag, cairn.find("b").Bag
          print(a.things == b.things, a.things.next == ring, ring:name(), keys[ring], keys[print], keys[0] ~= keys[0], keys["\0"])
        end))",
                      "true\ttrue\tnode 1\ttable\tfunction\ttrue\t-inf\n");
}

TEST_F(LuaValues, HandlesViewsAndIteratorsGoOn) {
    expect_after_save(R"(
        local box, body, tint, gone, words, timer, turn
        at(1, function()
          box = cairn.spawn { name = "box", Body = { mass = 3 }, Model = {} }
          body, tint, gone, turn = box.Body, box.Model.tint, cairn.spawn {}, mat4.compose(vec3(1, 2, 3))
          gone:destroy()
          words, timer = ("a b c"):gmatch("%a"), cairn.after(0.1, function() print("too late") end)
          words()
        end)
        at(5, function()
          tint[1] = 0.5
          timer:cancel()
          print(box == cairn.find("box"), body == box.Body, body.mass, box.Model.tint[1], gone.alive, words(), turn * vec3.zero)
        end))",
                      "true\ttrue\t3\t0.5\tfalse\tb\tvec3(1, 2, 3)\n");
}

/// A walk that followed each path would never end, and a recursive one would overflow its stack.
TEST_F(LuaValues, ALinkedBoardAndALongChainAreHashedClonedAndSaved) {
    expect_after_save(R"(
        local N, Board = 60, cairn.part("Board", { cells = {}, chain = {} })
        at(1, function()
          local cells, chain = {}, {}
          for i = 1, N * N do cells[i] = { id = i } end
          for i = 1, N * N do
            cells[i].east, cells[i].west, cells[i].south, cells[i].north = cells[i + 1], cells[i - 1], cells[i + N], cells[i - N]
          end
          for _ = 1, 30000 do chain = { chain } end
          cairn.spawn { name = "board", Board = { cells = cells, chain = chain } }
        end)
        at(10, function()
          local board, hash = cairn.find("board").Board, cairn.state_hash()
          board.cells[N * N].id = 0
          local is_hashed, copy, length = hash ~= cairn.state_hash(), board.entity:clone().Board, 0
          local link = copy.chain
          while link[1] do link, length = link[1], length + 1 end
          print(is_hashed, copy.cells[1].east.south == copy.cells[N + 2], copy.cells[1] == board.cells[1], length)
        end))",
                      "true\ttrue\tfalse\t30000\n");
}

TEST_F(LuaValues, WhatCannotBeSavedIsNamedByItsPath) {
    const std::string saving = play(R"(
        local rules, Door = {}, cairn.part("Door", { action = cairn.field { type = "any" } })
        function Door:on_load() print(rules.spells[1].cast, rules.spells[1].cost) end
        at(1, function()
          rules.spells = { { cast = load("return 1"), cost = 3 } }
          cairn.spawn { Door = { action = 1LL } }
          cairn.save("s")
        end))",
                                    "--ticks 1");
    EXPECT_TRUE(contains(saving, "main.lua:rules.spells[1].cast is a function that `load` compiled"));
    EXPECT_TRUE(contains(saving, "Door.action of entity #1 is a 64-bit integer"));
    EXPECT_EQ(play("--ticks 0 --load s"), "nil\t3\n");
}

TEST_F(LuaValues, ACacheOfMadeAssetsStaysTrue) {
    game.write("main.lua", R"(
        local cache = {}
        local function icon(color) cache[color] = cache[color] or cairn.texture.new { color = color } return cache[color] end
        cairn.part("P").on_load = function() print(unpack(cairn.texture.get_pixel(icon("#0000ff"), 0, 0))) end
        cairn.spawn { P = {} }
        if #cairn.list_saves() == 0 then
          cairn.spawn { Image = { asset = icon("#ff0000") } }
          cairn.save("s")
        else
          icon("#0000ff")
          cairn.load("s")
        end)");
    play("--ticks 0");
    EXPECT_EQ(play("--ticks 0"), "0\t0\t1\t1\n");
}

TEST_F(LuaValues, ACoroutineThatOnLoadStartsAgainRunsOnce) {
    game.write("main.lua", R"(
        local Lamp = cairn.part("Lamp", { blinks = 0 })
        function Lamp:blink() while true do cairn.wait_ticks(2) self.blinks = self.blinks + 1 end end
        function Lamp:init()
          cairn.start(self, function() self:blink() end)
          cairn.every(4 / 60, function() print("beat") end)
        end
        Lamp.on_load = Lamp.init
        function Lamp:shutdown() print(self.blinks) end
        cairn.spawn { Lamp = {} }
        at(4, function() cairn.save("s") end))");
    EXPECT_EQ(play("--ticks 9"), "beat\nbeat\n4\n");
    EXPECT_EQ(play("--ticks 5 --load s"), "beat\n4\n");
}

TEST_F(LuaValues, RestoreLeavesTheVariablesThatSteerItAndRewindsTheRest) {
    EXPECT_EQ(play(R"(
        local Walker, rewinds, checkpoint = cairn.part("Walker", { trail = {} }), 0
        local walker = cairn.spawn { Walker = {} }.Walker
        cairn.start(walker, function()
          for step = 1, 5 do table.insert(walker.trail, step) cairn.wait_ticks() end
        end)
        checkpoint = cairn.snapshot()
        cairn.start(function()
          while rewinds < 2 do
            cairn.wait_ticks(3)
            print(cairn.time.tick, table.concat(walker.trail))
            rewinds = rewinds + 1
            cairn.restore(rewinds == 1 and checkpoint or checkpoint.bytes)
          end
          cairn.wait_ticks(5)
          print(cairn.time.tick, table.concat(walker.trail))
        end))",
                   "--ticks 20"),
              "3\t123\n3\t123\n5\t12345\n");
}

TEST_F(LuaValues, WhatTheTickThatRestoresHasInjectedReachesTheNextTick) {
    EXPECT_EQ(play(R"(
        local Peer, snapshot, live = cairn.part("Peer"), nil, 0
        local function input(tick) return { mouse_position = { tick, 0 } } end
        function Peer:update()
          local tick = cairn.time.tick
          if tick == 5 then print(cairn.input.mouse_position.x) end
          if tick <= live then return end
          live, snapshot = tick, tick == 2 and cairn.snapshot() or snapshot
          if tick == 4 then cairn.restore(snapshot, { input(3), input(4) }) end
          cairn.input.inject(input(tick + 1))
        end
        cairn.spawn { Peer = {} })",
                   "--ticks 5"),
              "5\n");
}

} // namespace
} // namespace cairn
