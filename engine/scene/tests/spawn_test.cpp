#include "world_fixture.hpp"

#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

using Journal = std::vector<std::string>;

/// Notes each of its callbacks in the world's journal.
struct Lamp {
    double watts = 40;
    double hours = 0;
    Entity wired_to;

    static const Record& schema() {
        static const Record record{
            "Lamp",
            "",
            {field<&Lamp::watts>("watts", "", {.range = Range{0, 1000}}), field<&Lamp::hours>("hours", ""),
             field<&Lamp::wired_to>("wired_to", "")},
        };
        return record;
    }

    static void note(const Self& self, const std::string& what) {
        self.world.service<Journal>()->push_back(what + " " + self.world.entities.name(self.entity));
    }
    static std::vector<Function> methods() { return {function<note>("on_note", {"what"}, Effect::writes, "")}; }

    Status init(const Self& self) const {
        note(self, wired_to && store_of<Lamp>(self.world).has(wired_to) ? "init wired" : "init");
        return watts == 13 ? Status(fail("is unlucky")) : Status();
    }
    void update(const Self& self, double dt) {
        hours += dt;
        note(self, "update");
    }
    void shutdown(const Self& self) const { note(self, hours > 0 ? "shutdown used" : "shutdown"); }
};

class SpawnTest : public WorldFixture {
protected:
    SpawnTest() { ok(register_part<Lamp>(world)); }

    Journal take_journal() { return std::exchange(journal, {}); }

    void step() {
        advance_clock(world);
        store_of<Lamp>(world).begin_tick();
        ok(run_phase(world, Phase::update, 1));
        ok(world.timers.fire_due(world));
        ok(finish_destruction(world));
    }

    Entity child(Entity parent, std::size_t index) { return world.hierarchy.children(parent).at(index); }

    Journal& journal = world.add_service<Journal>();
};

constexpr std::string_view post_scene = R"({
    "version": 1, "name": "post", "position": [0, 1, 0], "rotation_degrees": [0, 90, 0], "Lamp": {"watts": 60, "hours": 2},
    "children": [{"name": "bulb", "Lamp": {"wired_to": "post"}}, {"name": "sign"}]
})";

TEST_F(SpawnTest, InitRunsWhenAllOfTheSpawnExists) {
    make(R"({"name": "a", "Lamp": {"wired_to": "b"}, "children": [{"name": "b", "Lamp": {}}]})");
    EXPECT_EQ(take_journal(), (Journal{"init wired a", "init b"}));
}

TEST_F(SpawnTest, PartsUpdateInCreationOrderWhateverSlotsTheyReuse) {
    const Entity first = make(R"({"name": "first", "Lamp": {}})");
    make(R"({"name": "second", "Lamp": {}})");
    destroy(world, first);
    step();
    make(R"({"name": "third", "Lamp": {}})");
    take_journal();
    step();
    EXPECT_EQ(take_journal(), (Journal{"update second", "update third"}));
    EXPECT_FALSE(world.entities.exists(first));
}

TEST_F(SpawnTest, DestructionWaitsAndShutsChildrenDownFirstAndOnce) {
    const Entity top = make(R"({"name": "top", "Lamp": {}, "children": [{"name": "low", "Lamp": {}}]})");
    take_journal();
    destroy(world, child(top, 0));
    destroy(world, top);
    destroy(world, top);
    EXPECT_TRUE(world.entities.exists(top));
    EXPECT_FALSE(world.entities.find("low"));
    step();
    EXPECT_EQ(take_journal(), (Journal{"shutdown low", "shutdown top"}));
    EXPECT_EQ(world.entities.count(), 0);
}

TEST_F(SpawnTest, AFailedSpawnLeavesNothingAndShutsDownOnlyWhatStarted) {
    const auto spawned = try_spawn(R"({"name": "a", "Lamp": {}, "children": [
        {"name": "b", "Lamp": {"watts": 13}}, {"name": "c", "Lamp": {}}]})");
    EXPECT_EQ(error_of(spawned), "test:2: entity \"b\": Lamp: is unlucky");
    step();
    EXPECT_EQ(take_journal(), (Journal{"init a", "init b", "shutdown a"}));
    EXPECT_EQ(world.entities.count(), 0);
}

TEST_F(SpawnTest, MessagesAndTimersReachAPartsMethods) {
    const Entity lamp = make(R"({"name": "a", "Lamp": {}})");
    take_journal();
    ok(send(world, lamp, "on_note", List{"hello"}));
    ok(send(world, lamp, "on_nothing", {}));
    EXPECT_EQ(error_of(send(world, lamp, "on_note", List{5})),
              "entity \"a\": Lamp.on_note(what): expected a string, got 5");
    world.timers.start(world, {.ticks = 2, .entity = lamp, .part = &store_of<Lamp>(world), .method = "init"});
    step();
    step();
    step();
    EXPECT_EQ(take_journal(), (Journal{"hello a", "update a", "update a", "init a", "update a"}));
}

TEST_F(SpawnTest, APrefabTakesOverridesAndKeepsItsReferencesInside) {
    add_file("props/post.scene.json", post_scene);
    const Entity street = make(R"({"children": [
        {"prefab": "game:post"},
        {"prefab": "game:post", "name": "far", "position": [9, 0, 0], "rotation": [0, 0, 0, 1], "Lamp": {"watts": 5},
         "overrides": {"bulb": {"Lamp": {"watts": 7}}, "sign": false}, "children": [{"name": "bird"}]},
        {"prefab": "game:post", "Lamp": false}]})");
    const Entity plain = child(street, 0);
    const Entity changed = child(street, 1);

    EXPECT_EQ(part<Lamp>(plain).watts, 60);
    EXPECT_EQ(part<Lamp>(child(plain, 0)).wired_to, plain);
    EXPECT_EQ(world.transforms.local(changed), (Pose{.position = {9, 0, 0}}));
    EXPECT_EQ(part<Lamp>(changed).watts, 5);
    EXPECT_EQ(part<Lamp>(changed).hours, 2);
    EXPECT_EQ(part<Lamp>(child(changed, 0)).watts, 7);
    EXPECT_EQ(part<Lamp>(child(changed, 0)).wired_to, changed);
    EXPECT_EQ(world.entities.name(child(changed, 1)), "bird");
    EXPECT_FALSE(store_of<Lamp>(world).has(child(street, 2)));
}

TEST_F(SpawnTest, AnInstanceMayHaveAnotherOfItsPrefabAsAChild) {
    add_file("post.scene.json", post_scene);
    const Entity post = make(R"({"prefab": "game:post", "children": [{"prefab": "game:post"}]})");
    EXPECT_EQ(place_of(child(post, 2)), Vec3(0, 2, 0));
}

TEST_F(SpawnTest, ANameThatSeveralHaveMeansTheNearestInTheTree) {
    const Entity room = make(R"({"Lamp": {"wired_to": "plug"}, "children": [
        {"children": [{"Lamp": {"wired_to": "plug"}}, {"name": "plug"}]},
        {"children": [{"Lamp": {"wired_to": "plug"}}, {"name": "plug"}]}]})");
    const auto children = [&](Entity parent) { return std::vector(std::from_range, world.hierarchy.children(parent)); };
    for (const Entity corner : children(room)) {
        EXPECT_EQ(part<Lamp>(children(corner)[0]).wired_to, children(corner)[1]);
    }
    EXPECT_EQ(part<Lamp>(room).wired_to, children(children(room)[0])[1]);
}

TEST_F(SpawnTest, AReferenceToAChildThatWasLeftOutIsNotAnotherInstances) {
    add_file("pair.scene.json", R"({"Lamp": {"wired_to": "plug"}, "children": [{"name": "plug"}]})");
    make(R"({"prefab": "game:pair"})");
    EXPECT_FALSE(part<Lamp>(make(R"({"prefab": "game:pair", "overrides": {"plug": false}})")).wired_to);
    EXPECT_TRUE(contains(error_of(try_spawn(R"({"prefab": "game:pair", "overrides": {"plug": {"name": "x"}}})")),
                         "cannot be renamed"));
}

TEST_F(SpawnTest, WorldPosesDoNotDependOnTheOrderOfSiblings) {
    make(
        R"({"children": [{"name": "a", "parent": "b", "world_position": [1, 0, 0]}, {"name": "b", "world_position": [10, 0, 0]}]})");
    EXPECT_EQ(place_of(world.entities.find("a")), Vec3(1, 0, 0));
}

TEST_F(SpawnTest, AFailedSpawnAlsoTakesBackWhatItGaveToOtherParents) {
    make(R"({"name": "host"})");
    EXPECT_FALSE(try_spawn(R"({"children": [{"parent": "host", "Lamp": {}}, {"Lamb": {}}]})"));
    step();
    EXPECT_EQ(world.entities.count(), 1);
}

TEST_F(SpawnTest, AnOverrideReachesIntoANestedPrefab) {
    add_file("post.scene.json", post_scene);
    add_file("gate.scene.json", R"({"children": [
        {"prefab": "game:post", "name": "left", "overrides": {"bulb": {"Lamp": {"hours": 3}}}}]})");
    const Entity gate = make(R"({"prefab": "game:gate", "overrides": {"left/bulb": {"Lamp": {"watts": 1}}}})");
    const Lamp& bulb = part<Lamp>(child(child(gate, 0), 0));
    EXPECT_EQ(bulb.watts, 1);
    EXPECT_EQ(bulb.hours, 3);
}

TEST_F(SpawnTest, MistakesNameTheFileThatTheyAreIn) {
    add_file("post.scene.json", post_scene);
    add_file("loop.scene.json", "{\"children\": [\n{\"prefab\": \"game:loop\"}]}");
    add_file("hot.scene.json", "{\"name\": \"hot\",\n\"Lamp\": {\n\"watts\": 2000}}");
    const std::vector<std::pair<const char*, const char*>> cases{
        {R"({"prefab": "game:loop"})", "loop.scene.json:2: the prefab 'game:loop' contains itself"},
        {R"({"prefab": "game:hot"})", "hot.scene.json:3: entity \"hot\": Lamp.watts: must be at most 1000, got 2000"},
        {R"({"prefab": "game:pots"})", "test:1: there is no scene 'game:pots'; did you mean 'game:post'?"},
        {R"({"prefab": "game:post", "overrides": {"blub": {}}})",
         "test:1: overrides: the prefab has no child named 'blub'; did you mean 'bulb'?"},
        {R"({"name": "x", "Lamb": {}})", "test:1: entity \"x\": there is no part named 'Lamb'; did you mean 'Lamp'?"},
        {R"({"name": "x", "postion": 1})",
         "test:1: entity \"x\": an entity has no 'postion'; did you mean 'position'?"},
        {R"({"name": "x", "Lamp": {"wired_to": "y"}})",
         "test:1: entity \"x\": Lamp.wired_to: there is no entity named 'y'"},
    };
    for (const auto& [json, message] : cases) {
        EXPECT_EQ(error_of(try_spawn(json)), message);
    }
    step();
    EXPECT_EQ(world.entities.count(), 0);
}

TEST_F(SpawnTest, AClonesReferencesLeadToItsOwnChildrenButStillOutside) {
    const Entity mains = make(R"({"name": "mains"})");
    const Entity original =
        make(R"({"name": "a", "tags": ["lit"], "position": [1, 2, 3], "Lamp": {"wired_to": "b", "watts": 9},
                                     "children": [{"name": "b", "Lamp": {"wired_to": "mains"}}]})");
    const Entity copy = ok(clone(world, original));
    EXPECT_EQ(place_of(copy), Vec3(1, 2, 3));
    EXPECT_EQ(part<Lamp>(copy).watts, 9);
    EXPECT_EQ(part<Lamp>(copy).wired_to, child(copy, 0));
    EXPECT_EQ(part<Lamp>(child(copy, 0)).wired_to, mains);
    EXPECT_EQ(world.entities.tagged("lit"), (std::vector{original, copy}));
}

} // namespace
} // namespace cairn
