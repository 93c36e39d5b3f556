// What a new version of a game does to an old save.
#include "patches_fixture.hpp"

namespace cairn {
namespace {

TEST_F(Patches, ChangeConstantsAndCodeButNotWhatPlayAltered) {
    save(R"(
        local SPEED, gold, prices = 4, 10, { sword = 5, shield = 6, gone = 1 }
        local function tax(price) return price + 1 end
        local callback
        at(1, function() gold, prices.shield = 99, 0 callback = function() return "old " .. gold end end)
        function report() print(SPEED, gold, tax(prices.sword), prices.shield, prices.bow, prices.gone, callback()) end)");
    EXPECT_EQ(load_after({{"4, 10", "7, 20"},
                          {"5, shield = 6, gone = 1", "50, shield = 60, bow = 8"},
                          {"+ 1", "* 2"},
                          {"\"old", "\"new"}}),
              "7\t99\t100\t0\t8\tnil\tnew 99\n");
}

TEST_F(Patches, ThatSpawnOneMoreThingMixNothingUp) {
    save(R"(-- top
        local hero, door = cairn.spawn { name = "hero" }, cairn.spawn { position = vec3(1, 0, 0) }
        local red, blue = cairn.material.new { color = { 1, 0, 0 } }, cairn.material.new { color = { 0, 0, 1 } }
        local coin
        at(1, function() door.position, coin = vec3(2, 0, 0), cairn.spawn { name = "coin" } end)
        function report()
          print(hero.name, door.position.x, coin.name, cairn.material.get(red).color[1], cairn.material.get(blue).color[3])
          print(tree and tree == cairn.find("tree"), green and cairn.material.get(green).color[2])
        end)");
    EXPECT_EQ(load_after({{"-- top",
                           "tree, green = cairn.spawn { name = 'tree' }, cairn.material.new { color = { 0, 1, 0 } }"}}),
              "hero\t2\tcoin\t1\t1\ntrue\t1\n");
}

TEST_F(Patches, ReachScenesAndTheCopiesOfPrefabsThatPlaySpawned) {
    game.write("orc.scene.json", R"({"Orc": {"hp": 30, "loot": {"gold": 1}}, "children": [{"name": "club"}]})");
    save(R"(
        cairn.part("Orc", { hp = 0, loot = {}, speed = 1 })
        cairn.spawn { prefab = "game:orc" }
        at(1, function() cairn.spawn { prefab = "game:orc" } cairn.spawn { prefab = "game:orc" }.Orc.hp = 5 end)
        function report()
          for _, orc in ipairs(cairn.find_all("Orc")) do print(orc.Orc.hp, orc.Orc.loot.gold, orc.Orc.speed, #orc.children) end
        end)");
    edit("orc.scene.json", {{"30", "45"}, {"\"gold\": 1", "\"gold\": 2"}, {"[{", R"([{"name": "helmet"}, {)"}});
    EXPECT_EQ(load_after({{"speed = 1", "speed = 3"}}), "45\t2\t3\t2\n45\t2\t3\t2\n5\t2\t3\t2\n");
}

TEST_F(Patches, ThatRegroupALaterScenesEntitiesKeepWhatPlayDidToThem) {
    game.write("level.scene.json",
               R"({"children": [{"name": "key"}, {"name": "boss"}, {"name": "cart"}, {"name": "well"}]})");
    save(R"(
        local hero = cairn.spawn { name = "hero" }
        at(1, function()
          cairn.spawn { prefab = "game:level" }
          cairn.find("key").parent, cairn.find("cart").position = hero, vec3(3, 0, 0)
          cairn.find("boss"):destroy()
        end)
        function report()
          local cart, well = cairn.find("cart"), cairn.find("well")
          print(#hero.children, cairn.find("boss"), cart.world_position.x, well.world_position.x, #well.parent.children)
        end)");
    edit("level.scene.json", {{"]}", "]}]}"}, {"[{", R"([{"name": "props", "position": [10, 0, 0], "children": [{)"}});
    EXPECT_EQ(load_after({}), "1\tnil\t3\t10\t2\n");
}

TEST_F(Patches, MoveAndRemoveWhatPlayLeftAloneAndBringNothingBack) {
    save(R"(
        for _, name in ipairs { "wall", "pushed", "taken", "bush", "well" } do cairn.spawn { name = name, position = vec3(1) } end
        at(1, function() cairn.find("pushed").position = vec3(5) cairn.find("taken"):destroy() end)
        function report() print(cairn.find("wall").position.x, cairn.find("pushed").position.x, cairn.find("taken"), cairn.find("bush")) end)");
    EXPECT_EQ(load_after({{"vec3(1)", "vec3(2)"}, {"\"bush\", ", ""}}), "2\t5\tnil\tnil\n");
}

TEST_F(Patches, ResumeACoroutineWhoseLinesHaveMovedAndReportOneThatHasChanged) {
    save(R"(-- top
        local function say(line) print(line) end
        cairn.start(function() cairn.wait_ticks(5) say("moved") end)
        cairn.start(function()
          cairn.wait_ticks(5)
          print("changed")
        end))");
    const std::string text = load_after({{"-- top", "\n\nlocal more = 1"},
                                         {"print(line)", "print(line:upper())"},
                                         {"cairn.wait_ticks(5)\n", "math.abs(1) cairn.wait_ticks(5)\n"}},
                                        5);
    EXPECT_TRUE(text.starts_with("MOVED\ncairn: warning: the coroutine from main.lua:4 is dropped")) << text;
}

TEST_F(Patches, ResumeACoroutineWhoseLiteralsOrLaterLinesHaveChanged) {
    save(R"(
        local gold = 0
        cairn.start(function()
          local reward, text = 10, "Helo"
          cairn.wait_ticks(5)
          gold = gold + reward + 1
          print(text, gold)
        end)
        cairn.start(function()
          for wave = 1, 2 do
            cairn.wait_ticks(4)
            print("wave", wave)
          end
        end)
        cairn.start(function()
          local unused = 7
          cairn.wait_ticks(6) print("needs nothing")
        end))");
    const std::string text = load_after({{"Helo", "Hello"},
                                         {"+ 1", "+ 0.5"},
                                         {"print(\"wave\", wave)", "if gold > 0 then print(gold, wave) end"},
                                         {"\"needs nothing\"", "unused"}},
                                        6);
    EXPECT_TRUE(text.starts_with("Helo\t10.5\n10.5\t2\ncairn: warning: the coroutine from main.lua:15 is dropped"))
        << text;
}

TEST_F(Patches, ThatLengthenAListAndChangeItsItemsKeepWhatPlayPutThere) {
    save(R"(
        local slots, field = {}, {}
        for i = 1, 3 do slots[i] = { count = 0 } end
        local SIDE = 2
        for y = 1, SIDE do field[y] = {} for x = 1, SIDE do field[y][x] = 0 end end
        at(1, function() slots[2].item, slots[2].count, field[2][1] = "sword", 1, 7 end)
        function report() print(#slots, slots[2].item, slots[2].count, slots[2].most, cairn.json.encode(field)) end)");
    EXPECT_EQ(load_after({{"1, 3", "1, 4"}, {"count = 0", "count = 0, most = 9"}, {"SIDE = 2", "SIDE = 3"}}),
              "4\tsword\t1\t9\t[[0,0,0],[7,0,0],[0,0,0]]\n");
}

TEST_F(Patches, ThatMoveAllOfASetAndAddToItDoubleNothing) {
    save(R"(
        cairn.part("Coin")
        for _, x in ipairs { 1, 2, 3 } do cairn.spawn { position = vec3(x, 0, 0), Coin = {} } end
        at(1, function() cairn.find_all("Coin")[2]:destroy() end)
        function report()
          for _, coin in ipairs(cairn.find_all("Coin")) do print(coin.position.x, coin.position.y) end
        end)");
    EXPECT_EQ(load_after({{"{ 1, 2, 3 }", "{ 1, 9, 2, 3 }"}, {"x, 0, 0", "x, 0.25, 0"}}),
              "1\t0.25\n3\t0.25\n9\t0.25\n");
}

TEST_F(Patches, FindASavedRowByItsId) {
    game.write("items.csv", "ID,Hit Points\nsword,1\nbread,2\nbow,3\n");
    save(R"(
        local Bag = cairn.part("Bag", { things = cairn.field { type = "list" } })
        local bag, counts = cairn.spawn { Bag = {} }.Bag, {}
        at(1, function()
          local items = cairn.data("game:items")
          bag.things = { items[1], items[2] }
          counts[items[1]], counts[items[3]] = 5, 6
        end)
        function report()
          print(bag.things[1].id, bag.things[1].hit_points, bag.things[2].id)
          for row, count in pairs(counts) do print(row.id, count, row == cairn.data("game:items")[2]) end
        end)");
    game.write("items.csv", "ID,Hit Points\naxe,9\nbow,3\nsword,4\n");
    EXPECT_EQ(load_after({}), "sword\t4\tnil\nbow\t6\ttrue\nsword\t5\tfalse\n"
                              "cairn: warning: game:items no longer has the row bread, so it is empty\n");
}

TEST_F(Patches, FindARowThatHasNoIdByItsName) {
    game.write("items.csv", "Price,Name\n1,Sword\n");
    save(R"(
        local held
        at(1, function() held = cairn.data("game:items")[1] end)
        function report() print(held.name, held.price) end)");
    game.write("items.csv", "Price,Name\n9,Apple\n2,Sword\n");
    EXPECT_EQ(load_after({}), "Sword\t2\n");
}

TEST_F(Patches, StartNewTimersAndLeaveTheRandomLevelAsItWas) {
    save(R"(-- top
        local level = math.random(1000000)
        cairn.store("level", cairn.stored("level") or level)
        function report() print(level == cairn.stored("level")) end)");
    edit("main.lua",
         {{"-- top", "local weather = math.random() cairn.after(2 / 60, function() print(cairn.time.tick) end)"}});
    EXPECT_EQ(play("--load s --ticks 4 --seed 9"), "true\n5\n");
}

TEST_F(Patches, TellTimersOfOneFunctionApartByWhatTheyCapture) {
    save(R"(
        local function announce(tick, text) cairn.after(tick / 60, function() print(text) end) end
        local function patrol(entity) cairn.start(function() while true do cairn.wait_ticks(6) print(entity.name) end end) end
        local function hum(name) return cairn.every(5 / 60, function() print(name) end) end
        -- top
        announce(1, "first wave")
        announce(4, "boss")
        patrol(cairn.spawn { name = "rat" })
        patrol(cairn.spawn { name = "orc" })
        local fan = hum("fan")
        hum("pump")
        at(1, function() fan:cancel() end))");
    EXPECT_EQ(load_after({{"-- top", "announce(4, 'tip') patrol(cairn.spawn { name = 'bat' }) hum('bell')"}}, 6),
              "boss\npump\nrat\norc\ntip\nbell\nbat\n");
}

TEST_F(Patches, DoNotFireATimerAgainWhoseDelayAndBodyHaveChanged) {
    save(R"(
        local gold = 0
        cairn.after(1 / 60, function() gold = gold + 100 end)
        at(8, function() print(gold) end))");
    EXPECT_EQ(load_after({{"1 / 60", "2 / 60"}, {"100", "150"}}, 6), "100\n");
}

TEST_F(Patches, AddAHandlerInItsPlaceAndLeaveOutOneThatPlayRemoved) {
    save(R"(
        local handlers = {}
        local function on(handler) table.insert(handlers, handler) end
        -- top
        on(function() print("hint") end)
        on(function() print("score") end)
        at(1, function() table.remove(handlers, #handlers - 1) end)
        function report() for _, handler in ipairs(handlers) do handler() end end)");
    EXPECT_EQ(load_after({{"-- top", "on(function() print('shake') end)"}}), "shake\nscore\n");
}

TEST_F(Patches, FollowARenamedVariableAndReportOneThatIsGone) {
    save(R"(
        local player = { gold = 0 }
        local kills = 0
        local show
        at(1, function() player.gold = 50 show = function() print(player.gold) end end)
        at(2, function() kills = 3 end)
        function report() print(player.gold) show() end
        function count() return kills end)");
    const Edits edits{
        {"player", "hero"}, {"player", "hero"}, {"player", "hero"}, {"player", "hero"}, {"local kills", "kills"}};
    EXPECT_EQ(load_after(edits),
              "50\n50\ncairn: warning: the variable main.lua:kills is no longer in the game, so what "
              "play did to it is lost\n");
}

TEST_F(Patches, DoNotAddAChildThatALiveReloadHasAddedAlready) {
    const std::string branch = "cairn.spawn { parent = tree, name = 'branch', children = { { name = 'leaf' } } }";
    // A reload makes it after the start, as this timer does.
    save(fmt(R"(
        local tree = cairn.spawn {{ name = "tree" }}
        at(1, function() {} end)
        function report() print(#tree.children, #tree.children[1].children) end)",
             branch));
    EXPECT_EQ(load_after({{"at(1, function() " + branch + " end)", branch}}), "1\t1\n");
}

TEST_F(Patches, ToTheFirstSceneDoNotReachALaterOne) {
    save(R"(-- top
        cairn.spawn { name = "floor" }
        at(1, function() cairn.change_scene({ name = "cave" }, { keep = cairn.find_all("Reporter") }) end)
        function report() print(cairn.find("tree"), cairn.find("cave").name) end)");
    EXPECT_EQ(load_after({{"-- top", "cairn.spawn { name = 'tree' }"}}), "nil\tcave\n");
}

TEST_F(Patches, ReachTheTweensOfTheStart) {
    save(R"(
        local lift, door, gone = cairn.spawn {}, cairn.spawn {}, cairn.spawn {}
        cairn.tween(lift, { position = vec3(6, 0, 0) }, 0.1)
        -- more
        at(1, function() gone:destroy() end)
        at(20, function() print(lift.position.x, door.position.x) end))");
    const std::string more = "for _, it in ipairs { door, gone } do cairn.tween(it, { position = vec3(2) }, 0.1) end";
    EXPECT_EQ(load_after({{"vec3(6", "vec3(9"}, {"-- more", more}}, 18), "9\t2\n");
}

TEST_F(Patches, FollowOneAnotherThroughSavesOfEachVersion) {
    save(R"(-- top
        local VERSION, loads, hero = 1, 0, cairn.spawn { name = "hero" }
        function report() loads = loads + 1 print(VERSION, loads, hero.name, #cairn.find_tagged("new")) cairn.save("s") end)");
    EXPECT_EQ(load_after({{"-- top", "cairn.spawn { tags = { 'new' } } -- top"}, {"= 1, 0", "= 2, 0"}}, 1),
              "2\t1\thero\t1\n");
    EXPECT_EQ(load_after({{"-- top", "cairn.spawn { name = 'b', tags = { 'new' } }"}, {"= 2, 0", "= 3, 0"}}, 1),
              "3\t2\thero\t2\n");
    EXPECT_EQ(load_after({}), "3\t3\thero\t2\n");
}

TEST_F(Patches, ReachAModuleThatWasFirstRequiredInPlay) {
    game.write("shop.lua", "local shop = { price = 5, sold = 0 } return shop");
    save(R"(
        at(1, function() require("shop").sold = 2 end)
        function report() print(require("shop").price, require("shop").sold) end)");
    edit("shop.lua", {{"5", "8"}});
    EXPECT_EQ(load_after({}), "8\t2\n");
}

TEST_F(Patches, CheckTriesAFolderOfSavesAndChangesNone) {
    save(R"(
        local bag = {}
        at(1, function() bag.keys = 1 end)
        at(20, function() cairn.delete_save("s") print(bag.keys + 1) end))");
    const std::string check = fmt("check {} --saves {}", shell_quote(game_path), file("saves"));
    EXPECT_TRUE(contains(call(check).text, "1 of 1 saves load and play"));
    output.write("saves/broken.save", "CAIRNSAV");
    edit("main.lua", {{"bag.keys + 1", "#bag.keys"}});
    const CommandResult result = call(check);
    EXPECT_EQ(result.code, 1);
    EXPECT_TRUE(contains(result.text, "broken.save: is damaged"));
    EXPECT_TRUE(contains(result.text, "s.save: main.lua:4"));
    EXPECT_TRUE(contains(result.text, "0 of 2 saves"));
}

} // namespace
} // namespace cairn
