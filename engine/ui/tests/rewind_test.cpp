#include "rewind_trial.hpp"
#include "ui_fixture.hpp"

#include <cairn/ui/window.hpp>

namespace cairn::ui {
namespace {

class RewoundInterface : public UiTest {
protected:
    std::string shared_state() { return RewindTrial{world}.state(); }

    void rerun(const InputRecord& input) {
        world.rerunning = true;
        advance_clock(world);
        ok(handle_ui_input(world, input));
        ok(finish_ui_tick(world));
        world.rerunning = false;
    }
};

InputRecord random_record(Random& random) {
    InputRecord input{.mouse_position = {16 + 200 * random.next(), 16 + 150 * random.next()}, .viewport = {800, 600}};
    input.mouse_buttons[controls_by_name().at("mouse_left").code] = random.next() < 0.4;
    for (const char* key : {"down", "right", "enter", "backspace"}) {
        input.keys[controls_by_name().at(key).code] = random.next() < 0.2;
    }
    input.wheel = random.next() < 0.2 ? -1 : 0;
    input.text = random.next() < 0.3 ? "x" : "";
    return input;
}

TEST_F(RewoundInterface, RandomPlayContinuesAsTheUnbrokenRunWhateverLocalWidgetsThereAre) {
    RewindTrial trial{
        world,
        {R"({"MessageLog": {}, "Modal": {}, "Panel": {"height": 150}, "children": [{"CheckBox": {}}, {"Slider": {}},
             {"TextField": {}}, {"Button": {}}]})",
         R"({"Slider": {}, "MessageLog": {}})", R"({"TextField": {"offset": [16, 80]}})", R"({"Text": {"text": "a"}})",
         R"({"Theme": {"global": true, "size": 24}})", R"({"Camera": {"current": true}})",
         R"({"WorldAnchor": {}, "CheckBox": {}})"},
        {{"Text", "text", R"("longer")"},
         {"Panel", "layer", "1"},
         {"Panel", "scroll", "0"},
         {"Slider", "enabled", "false"},
         {"TextField", "value", R"("abc")"},
         {"Theme", "size", "12"},
         {"Modal", "backdrop", "[0, 0, 0, 1]"}},
        [&](Random& random) {
            // With the same input left for them, the shared widgets must do the same.
            const bool rerunning = std::exchange(world.rerunning, true);
            ok(handle_ui_input(world, random_record(random)));
            world.rerunning = rerunning;
            ok(finish_ui_tick(world));
        },
        [&](Hasher& hasher) {
            for (const Entity entity : world.entities.all(Side::shared)) {
                hash(hasher, ok(Widget::methods().front().invoke({world, entity}, {})));
            }
            hash(hasher, ok(call("ui.hovered")));
            hasher.add(game_has("mouse_left"));
        }};
    trial.run(12, 60, 40);
}

TEST_F(RewoundInterface, TicksRunAgainWithTheSharedInputGiveTheSameStateAndLeaveLocalWidgetsAlone) {
    make(R"({"MessageLog": {}, "Panel": {}, "children": [{"Slider": {}}, {"TextField": {}}, {"CheckBox": {}}]})");
    make(R"({"local_only": true, "Column": {"offset": [120, 60]}, "children": [
        {"name": "chat", "TextField": {}}, {"Slider": {}}]})");
    const SharedSnapshot start = ok(take_snapshot(world));
    Random random{7};
    std::vector<std::tuple<InputRecord, InputRecord, std::string>> ticks;
    for (int tick = 0; tick < 300; ++tick) {
        advance_clock(world);
        ok(handle_ui_input(world, random_record(random)));
        ok(finish_ui_tick(world));
        ticks.emplace_back(shared_input(world), world.input.records.current, shared_state());
    }
    const std::string typed = get<TextField>("chat").value;
    EXPECT_NE(typed, "");

    ok(rewind(world, *start));
    for (const auto& [input, seen_by_game, state] : ticks) {
        rerun(input);
        ASSERT_EQ(shared_state(), state) << world.tick;
        ASSERT_TRUE(world.input.records.current == seen_by_game) << world.tick;
    }
    EXPECT_EQ(get<TextField>("chat").value, typed);
    EXPECT_NE(received(), "");
}

TEST_F(RewoundInterface, ARewindLaysOutOnlyWhatItChanged) {
    make(R"({"Panel": {}, "children": [{"Text": {"text": "Score"}}, {"Button": {"text": "Quit"}}]})");
    const Entity clock = make(R"({"Text": {"text": "1"}})");
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    ok(set_field(world, clock, store_of<Label>(world), 0, "2", {}));
    painted();
    const LayoutCounts before = layout_counts(world);
    ok(rewind(world, *snapshot));
    painted();
    EXPECT_EQ(layout_counts(world), (LayoutCounts{before.widgets_placed + 1, before.texts_shaped + 1}));
}

TEST_F(RewoundInterface, ALocalMenuTakesTheInputAndKeepsItsFocusWithoutChangingTheSharedState) {
    const Entity game = make(R"({"MessageLog": {}, "Modal": {}, "Panel": {}, "children": [
        {"name": "shared", "TextField": {}}]})");
    step();
    const std::string before = shared_state();
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    const std::string save = ok(save_world(world));
    const Entity menu = make(R"({"local_only": true, "Modal": {}, "Panel": {}, "children": [
        {"name": "chat", "TextField": {}}, {"name": "send", "Button": {}}]})");
    ok(world.transforms.set_parent(menu, game, /*keep_world=*/false));
    click("send");
    click("chat");
    type("ac");
    tap("left");
    EXPECT_TRUE(text_input_area(world));
    EXPECT_EQ(shared_state(), before);

    ok(rewind(world, *snapshot));
    ok(restore_world(world, save));
    EXPECT_EQ(focus(), "chat");
    type("b");
    EXPECT_EQ(get<TextField>("chat").value, "abc");
    destroy(world, menu);
    step();
    EXPECT_EQ(focus(), "shared");
}

TEST_F(RewoundInterface, LocalCodeFocusesOnlyLocalControls) {
    const Entity shared = make(R"({"name": "shared", "Button": {}})");
    const Entity own = make(R"({"name": "own", "local_only": true, "Button": {}})");
    ok(call("ui.focus", {shared}));
    const AccessScope scope(world, Access::local);
    EXPECT_TRUE(contains(error_of(call("ui.focus", {shared})), "only to a local_only control"));
    ok(call("ui.focus", {own}));
    EXPECT_EQ(focus(), "own");
    ok(call("ui.focus", {Value()}));
    EXPECT_EQ(focus(), "shared");
}

TEST_F(RewoundInterface, OptionsAreNotHashedOrRestoredButARepeatedTickSeesThoseThatItHad) {
    const std::string save = ok(save_world(world));
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    hold("space");
    const InputRecord input = shared_input(world);
    const std::string before = shared_state();
    ok(call("ui.scale", {2}));
    ok(call("input.bind", {"jump", List{"k"}}));
    EXPECT_EQ(shared_state(), before);

    ok(rewind(world, *snapshot));
    rerun(input);
    EXPECT_TRUE(game_has("jump"));
    ok(restore_world(world, save));
    step();
    EXPECT_FALSE(game_has("jump"));
    EXPECT_EQ(ok(call("ui.scale")), Value(2));
}

TEST_F(RewoundInterface, WhatLocalCodeHasDrawnStaysThroughARewindAndItsRepeatedTicks) {
    const SharedSnapshot snapshot = ok(take_snapshot(world));
    step();
    for (const Access access : {Access::shared, Access::local}) {
        const AccessScope scope(world, access);
        ok(call("draw.circle", {Vec3(0), 5}));
    }
    EXPECT_EQ(painted().size(), 2);
    ok(rewind(world, *snapshot));
    rerun(shared_input(world));
    EXPECT_EQ(painted().size(), 1);
}

} // namespace
} // namespace cairn::ui
