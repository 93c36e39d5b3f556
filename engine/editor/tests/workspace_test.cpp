#include "support.hpp"
#include "workspace.hpp"

#include <cairn/api/by_name.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/core/random.hpp>
#include <cairn/import/model.hpp>
#include <cairn/scene/spawn.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/sim/sim.hpp>

#include <algorithm>
#include <regex>

namespace cairn::editor {
namespace {

/// An entity and all under it, as text that does not depend on the order of siblings.
std::string outline(World& world, Entity entity) {
    const Affine place = world.transforms.world(entity);
    std::string text = world.entities.name(entity);
    for (int index = 0; index < 12; ++index) {
        text += fmt(" {:.5f}", std::round(place[index / 3][index % 3] * 1e5) / 1e5 + 0.0);
    }
    for (PartStore* store : *world.parts.ordered()) {
        for (std::size_t field = 0; store->has(entity) && field < store->schema().fields.size(); ++field) {
            text += store->schema().fields[field].role == Role::authored
                        ? to_json_line(ok(store->get(store->slot_of(entity), field)))
                        : "";
        }
    }
    std::multiset<std::string> children;
    for (const Entity child : world.hierarchy.children(entity)) {
        children.insert(outline(world, child));
    }
    return fmt("{} [{}]\n", text, join(children));
}

class Editing : public testing::Test {
protected:
    void open(const std::string& scene) {
        folder.write("lamp.scene.json", R"({"name": "lamp", "Model": {"asset": "core:cylinder"},
            "children": [{"name": "bulb", "position": [0, 1, 0], "Light": {"type": "point", "range": 3}}]})");
        folder.write("level.scene.json", scene);
        ASSERT_TRUE(assets.open({.root = folder.path(), .importers = all_importers()}));
        ASSERT_TRUE(set_up_world(world, {}, jobs, 0));
        session.emplace(Document(folder.path(), "level.scene.json"));
        work.emplace(*session, world, stage);
        stage.show(work->document.scene());
    }

    Entity named(const std::string& name) { return ok(entity_lookup(world)(name)); }
    Address select(const std::string& name) {
        work->select(named(name), false);
        return work->selection.at(0);
    }
    std::string text() const { return print(*work->document.scene()); }

    void set_field(const Address& address, const std::string& part, const std::string& field,
                   const std::function<void(Value&)>& change) {
        const Record& schema = ok(world.parts.find(part))->schema();
        const Value before = ok(get(world, stage.entity_at(address), part + "." + field));
        Value after = before;
        change(after);
        work->set_field({&address, 1}, part, schema.fields[ok(schema.find(field))], before, after);
    }

    /// What is shown must be what a game would make of the file.
    void expect_as_spawned() {
        World fresh(assets);
        ASSERT_TRUE(set_up_world(fresh, {}, jobs, 0));
        const Entity root = ok(spawn(fresh, ok(parse_document(text(), "level", 1))));
        ASSERT_EQ(outline(world, stage.entity_at({work->document.scene()->id})), outline(fresh, root)) << text();
        ASSERT_EQ(world.entities.count(), fresh.entities.count()) << text();
    }

    TempFolder folder;
    JobPool jobs{1};
    AssetLibrary assets;
    World world{assets};
    Stage stage{world};
    std::optional<Session> session;
    std::optional<Workspace> work;
};

TEST_F(Editing, ACurvesOtherPointsStayAsTheyWereWritten) {
    const auto scene = [](std::string_view points) {
        return fmt(R"({{"children": [{{"name": "river", "Water": {{"path": [{}
  ]}}}}]}})",
                   points);
    };
    const std::string source = "\n  [-3, 0, 0], // source";
    const std::string bend = "\n  [0, 0, 0.500001], // bend";
    const std::string mouth = "\n  [3.0, 0, 0] // mouth";
    open(scene(source + bend + mouth));
    set_field(select("river"), "Water", "path",
              [](Value& path) { path.get_if<List>()->insert(path.as<List>().begin() + 1, Vec3(-1, 0, 0)); });
    EXPECT_EQ(text(), scene(source + "\n  [-1, 0, 0]," + bend + mouth));
    set_field(select("river"), "Water", "path",
              [](Value& path) { path.get_if<List>()->erase(path.as<List>().begin(), path.as<List>().begin() + 2); });
    EXPECT_EQ(text(), scene(bend + mouth));
}

TEST_F(Editing, WhatWouldShearAChildOrNestASceneInItselfIsRefused) {
    const std::string original = R"({"children": [{"name": "crate", "position": [3, 2, 0]},
        {"name": "ramp", "rotation_degrees": [0, 30, 0], "scale": [2, 1, 1]}]})";
    folder.write("world.scene.json", R"({"children": [{"prefab": "game:level"}]})");
    open(original);
    select("crate");
    work->reparent_selected(stage.owner_of(named("ramp")));
    EXPECT_TRUE(contains(session->status, "shear"));
    work->add({Map{{"prefab", "game:world"}}});
    EXPECT_TRUE(contains(session->status, "inside itself"));
    EXPECT_EQ(text(), original);
    expect_as_spawned();
}

TEST_F(Editing, TheWorldFollowsAnyMixOfCommandsAndUndos) {
    const std::string original = R"({"children": [
        {"name": "shed", "position": [4, 0, 0], "rotation_degrees": [0, 90, 0], "Model": {}, "children": [{"name": "door", "Model": {}}]},
        {"prefab": "game:lamp", "name": "post"},
        {"name": "sun", "position": [1, 5, 0], "rotation": [0, 1, 0, 0], "Light": {}}]})";
    open(original);
    Random random{3};
    for (int step = 0; step < 400; ++step) {
        const std::vector<Entity> all = world.entities.all();
        const Entity entity = all[random.next_bits() % all.size()];
        work->select(entity, false);
        const Address address = work->selection.at(0);
        Pose pose = world.transforms.local(entity);
        pose.position.x += 1;
        pose.rotation = random.next_bits() % 2 == 0 ? pose.rotation : euler_rotation({0.1, step, 0});
        switch (random.next_bits() % (all.size() < 30 ? 11 : 8)) {
        case 0:
            work->remove_selected();
            break;
        case 1:
            work->set_poses(std::array{std::pair(entity, pose)});
            break;
        case 2:
            work->reparent_selected(stage.owner_of(all[random.next_bits() % all.size()]));
            break;
        case 3:
            work->set(address, {"Light", "intensity"}, step);
            break;
        case 4:
            work->remove_part(address, "Light");
            break;
        case 5:
        case 6:
            ASSERT_TRUE(work->document.undo());
            break;
        case 7:
            ASSERT_TRUE(work->document.redo());
            break;
        case 8:
            work->duplicate_selected();
            break;
        case 9:
            work->paste(work->copy_selected());
            break;
        default:
            work->add({Map{{"prefab", "game:lamp"}, {"name", "post"}, {"position", Vec3(step, 0, 0)}}});
        }
        ASSERT_TRUE(work->document.commit());
        stage.show(work->document.scene());
        ASSERT_NO_FATAL_FAILURE(expect_as_spawned()) << "step " << step;
    }
    while (work->document.can_undo()) {
        ASSERT_TRUE(work->document.undo());
    }
    stage.show(work->document.scene());
    EXPECT_EQ(text(), original);
    expect_as_spawned();
}

TEST_F(Editing, AFieldIsWrittenAloneAndAsAPersonWould) {
    open(
        R"({"children": [{"name": "a", "Model": {"material": {"roughness": 0.50}}, "Body": {}}, {"name": "b", "Joint": {}}]})");
    set_field(select("a"), "Model", "material", [](Value& value) { merge(value, Map{{"color", List{1, 0, 0, 1}}}); });
    set_field(select("a"), "Body", "shapes",
              [](Value& value) { merge(value.get_if<List>()->at(0), Map{{"size", Vec3(1, 2.00001, 1)}}); });
    set_field(select("b"), "Joint", "body", [&](Value& value) { value = named("a"); });
    EXPECT_EQ(text(), R"({"children": [{"name": "a", "Model": {"material": {"roughness": 0.50, "color": "#ff0000"}}, )"
                      R"("Body": { "shapes": [{ "size": [1, 2, 1] }] }}, {"name": "b", "Joint": { "body": "a" }}]})");
}

TEST_F(Editing, ReferencesFollowARenamedEntityAndOtherTextsDoNot) {
    const std::string scene = R"({"children": [{"name": "NAME", "Body": {}}, {"name": "c", "Body": {}},
        {"tags": ["a"], "Body": {"ignore": ["c", "NAME"]}, "Joint": {"body": "NAME"}, "Text": {"text": "a"}},
        {"prefab": "game:lamp", "overrides": {"bulb": {"Body": {"ignore": ["NAME"]}}}}, {"parent": "NAME"}]})";
    const auto with_name = [&](const char* name) { return std::regex_replace(scene, std::regex("NAME"), name); };
    open(with_name("a"));
    const Address address = select("a");
    work->set_field({&address, 1}, "", {.name = "name"}, "a", "anchor");
    EXPECT_EQ(text(), with_name("anchor"));
    EXPECT_TRUE(stage.problems.empty());
    expect_as_spawned();
}

TEST_F(Editing, WhatIsChangedInAPrefabsCopyIsAnOverride) {
    open(R"({"children": [{"prefab": "game:lamp", "name": "post"}]})");
    set_field(select("bulb"), "Light", "range", [](Value& value) { value = 9; });
    work->remove_part(select("post"), "Model");
    EXPECT_EQ(
        text(),
        R"({"children": [{"prefab": "game:lamp", "name": "post", "overrides": { "bulb": { "Light": { "range": 9 } } }, "Model": false}]})");
    expect_as_spawned();
}

TEST_F(Editing, AnEntityStaysInPlaceUnderANewParentAndAsAPrefab) {
    open(R"({"children": [{"name": "shed", "position": [4, 0, 0], "rotation_degrees": [0, 90, 0], "scale": [2, 2, 2]},
                          {"name": "crate", "position": [4, 0, -2], "Model": {}}]})");
    const int shed = select("shed").node;
    select("crate");
    work->reparent_selected(shed);
    EXPECT_TRUE(
        contains(text(), R"("position": [1, 0, 0], "rotation_degrees": [0, -90, 0], "scale": [0.5, 0.5, 0.5])"));
    select("shed");
    work->make_prefab("Lamp");
    EXPECT_TRUE(contains(session->status, "already"));
    work->make_prefab("hut");
    EXPECT_TRUE(contains(text(), R"("prefab": "game:hut")"));
    EXPECT_LT(glm::distance(world.transforms.world_position(named("crate")), Vec3(4, 0, -2)), 1e-9);
}

TEST_F(Editing, ThingsDropOntoWhatIsBelowOrRiseOutOfIt) {
    open(
        R"({"children": [{"name": "floor", "scale": [9, 2, 9], "Model": {}}, {"name": "high", "position": [2, 9, 0], "Model": {}},
                          {"name": "buried", "scale": [0.5, 0.5, 0.5], "Model": {}}]})");
    select("high");
    work->select(named("buried"), true);
    work->drop_selected();
    EXPECT_EQ(world.transforms.world_position(named("high")), Vec3(2, 1.5, 0));
    EXPECT_EQ(world.transforms.world_position(named("buried")), Vec3(0, 1.25, 0));
}

TEST_F(Editing, AReferenceToADeletedEntityIsAProblemUntilItIsBack) {
    open(R"({"children": [{"name": "post", "Body": {}}, {"name": "gate", "Body": {}, "Joint": {"body": "post"}}]})");
    select("post");
    work->remove_selected();
    ASSERT_EQ(stage.problems.size(), 1);
    EXPECT_EQ(stage.problems[0].node, select("gate").node);
    EXPECT_TRUE(contains(stage.problems[0].text, "Joint.body: there is no entity named 'post'"));
    ASSERT_TRUE(work->document.undo());
    stage.show(work->document.scene());
    EXPECT_TRUE(stage.problems.empty());
    EXPECT_EQ(ok(get(world, named("gate"), "Joint.body")), Value(named("post")));

    // This makes the post again.
    work->set(select("post"), {"Model"}, Map());
    EXPECT_EQ(ok(get(world, named("gate"), "Joint.body")), Value(named("post")));
    EXPECT_TRUE(stage.problems.empty());
}

TEST_F(Editing, ErrorsAreListedByEntityAndNothingIsLost) {
    const std::string faulty = R"({"children": [{"name": "a", "Glow": {"rate": 2}, "Model": {"tnit": 1}, "Light": {}},
        {"prefab": "game:gone", "name": "b", "position": [1, 0, 0], "children": [{"name": "c"}]}, 5]})";
    open(faulty);
    ASSERT_EQ(stage.problems.size(), 3);
    EXPECT_EQ(std::ranges::count(stage.problems, select("a").node, &Problem::node), 2);
    EXPECT_EQ(std::ranges::count(stage.problems, select("b").node, &Problem::node), 1);
    EXPECT_EQ(ok(get(world, named("a"), "Light.range")), 20);
    work->set_poses(std::array{std::pair(named("b"), Pose{{7, 0, 0}})});
    EXPECT_EQ(world.transforms.world_position(named("c")).x, 7);
    EXPECT_EQ(text(), std::string(faulty).replace(faulty.find("[1, "), 2, "[7"));
    work->set(select("a"), {"Glow"}, std::nullopt);
    work->set(select("a"), {"Model", "tnit"}, std::nullopt);
    EXPECT_EQ(stage.problems.size(), 1);
}

TEST_F(Editing, StrokesShapeATerrainAsTheyGrowAndAreUndone) {
    folder.write("flat.r32", std::string(std::size_t{65} * 65 * 4, '\0'));
    folder.write("assets.json", R"({"heightmaps": {"flat": {"file": "flat.r32", "import": {"cell_size": 1}}}})");
    open(R"({"name": "land", "position": [100, 0, 0], "Terrain": {"heightmap": "game:flat"}})");
    const auto height = [&](double x) {
        return ok(call(world, named("land"), "Terrain.height_at", {100 + x, 0})).as<double>();
    };
    work->set(select("land"), {"Terrain", "strokes", 0}, Map{{"amount", 2}, {"points", List{List{0, 0, 0}}}});
    ASSERT_TRUE(work->document.commit());
    work->set(select("land"), {"Terrain", "strokes", 0, "points", 1}, List{20, 0, 0});
    EXPECT_NEAR(height(0), 2, 1e-3);
    EXPECT_NEAR(height(20), 2, 1e-3);
    expect_as_spawned();
    const Entity copy = ok(clone(world, named("land")));
    EXPECT_NEAR(ok(call(world, copy, "Terrain.height_at", {100, 0})).as<double>(), 2, 1e-3);
    ASSERT_TRUE(work->document.undo());
    stage.show(work->document.scene());
    EXPECT_NEAR(height(0), 2, 1e-3);
    EXPECT_EQ(height(20), 0);
}

} // namespace
} // namespace cairn::editor
