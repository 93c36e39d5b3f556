#include "ui_fixture.hpp"

#include <cairn/api/api.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/state/save.hpp>
#include <cairn/ui/window.hpp>
#include <cairn/world/frame.hpp>

namespace cairn::ui {
namespace {

class Controls : public UiTest {
protected:
    void add_hud() {
        make(R"({"MessageLog": {}, "Panel": {"offset": [0, 0], "padding": 20},
                 "children": [{"name": "build", "Button": {"width": 100, "height": 40}}]})");
    }

    Entity add_menu() {
        const Entity menu = make(R"({"MessageLog": {}, "Modal": {}, "Panel": {"anchor": "center"}, "children": [
            {"name": "play", "Button": {"text": "Play"}},
            {"name": "locked", "Button": {"enabled": false}},
            {"name": "volume", "Slider": {"step": 0.1, "value": 0.2}},
            {"name": "music", "CheckBox": {"text": "Music"}},
            {"Row": {}, "children": [{"name": "ok", "Button": {"grow": 1}}, {"name": "back", "Button": {"grow": 1}}]}
        ]})");
        step();
        return menu;
    }

    /// Its handle runs from x = 10 to x = 210.
    void add_slider() {
        make(
            R"({"name": "s", "MessageLog": {}, "Theme": {"size": 20},
                 "Slider": {"offset": [0, 0], "width": 220, "max": 100}})");
    }

    void tilt(float y) {
        queue.push(input_event::Axis{GamepadAxis::left_y, y});
        step();
    }
};

TEST_F(Controls, AClickIsAPressAndAReleaseOnOneButtonAndTheGameSeesNeither) {
    add_hud();
    move_to({50, 30});
    hold("mouse_left");
    EXPECT_FALSE(game_has("mouse_left"));
    EXPECT_EQ(received(), "");
    hold("mouse_left", false);
    EXPECT_FALSE(ok(world.input.read("mouse_left", {})).was_down);
    EXPECT_EQ(received(), "click build; ");

    hold("mouse_left");
    move_to({400, 400});
    EXPECT_FALSE(game_has("mouse_left"));
    EXPECT_EQ(world.input.records.current.mouse_delta, Vec2(0));
    hold("mouse_left", false);
    EXPECT_EQ(received(), "");
}

TEST_F(Controls, ADragThatStartsInTheWorldStillReachesTheGameOverAPanel) {
    add_hud();
    move_to({400, 400});
    hold("mouse_left");
    move_to({50, 30});
    EXPECT_TRUE(game_has("mouse_left"));
    hold("mouse_left", false);
    EXPECT_EQ(received(), "");
}

TEST_F(Controls, APanelCapturesEveryButtonAndTheWheelButTextAndBareContainersDoNot) {
    add_hud();
    make(R"({"Column": {"anchor": "center"}, "children": [{"Text": {"text": "111", "background": "#000000"}}]})");
    for (const auto& [position, reaches] : {std::pair(Vec2(5, 5), false), std::pair(Vec2(400, 300), true)}) {
        move_to(position);
        queue.push(input_event::Wheel{1});
        hold("mouse_right");
        EXPECT_EQ(game_has("mouse_right"), reaches);
        EXPECT_EQ(game_has("mouse_wheel"), reaches);
        EXPECT_EQ(ok(call("ui.hovered")).is_nil(), reaches);
        hold("mouse_right", false);
    }
}

TEST_F(Controls, AFrameDoesNotSeeInputThatTheNextTickWillCapture) {
    add_world_functions(world);
    add_hud();
    const auto frame_has = [&](const char* control) {
        const Frame frame(world, queue.pending());
        return ok(call("input.down", {control})).as<bool>();
    };
    queue.push(input_event::MouseMotion{{50, 30}});
    queue.push(input_event::Button{controls_by_name().at("mouse_left"), true});
    queue.push(input_event::Button{controls_by_name().at("w"), true});
    EXPECT_FALSE(frame_has("mouse_left"));
    EXPECT_TRUE(frame_has("w"));
    step();
    EXPECT_FALSE(frame_has("mouse_left"));
    hold("mouse_left", false);
    queue.push(input_event::MouseMotion{{500, 300}});
    queue.push(input_event::Button{controls_by_name().at("mouse_left"), true});
    EXPECT_TRUE(frame_has("mouse_left"));
}

TEST_F(Controls, AButtonOfTheHudLeavesTheKeysToTheGame) {
    add_hud();
    click("build");
    hold("space");
    EXPECT_TRUE(game_has("jump"));
    EXPECT_EQ(received(), "click build; ");
}

TEST_F(Controls, ACapturedPointerClicksNothingUntilAModalFreesIt) {
    add_hud();
    world.input.relative_mouse = true;
    click("build");
    EXPECT_EQ(received(), "");
    EXPECT_TRUE(is_pointer_captured(world));
    add_menu();
    EXPECT_FALSE(is_pointer_captured(world));
    click("play");
    EXPECT_EQ(received(), "click play; ");
}

TEST_F(Controls, AModalBlocksThePointerButLeavesEscapeToTheGame) {
    add_menu();
    add_hud();
    click("build");
    click("locked");
    EXPECT_EQ(received(), "");
    move_to({790, 590});
    hold("mouse_left");
    hold("escape");
    EXPECT_FALSE(game_has("mouse_left"));
    EXPECT_TRUE(game_has("escape"));
    EXPECT_EQ(focus(), "play");
}

TEST_F(Controls, KeysNavigateAMenuSkippingDisabledControlsAndWrappingAround) {
    add_menu();
    const std::vector<std::pair<std::string, std::string>> walk{
        {"down", "volume"}, {"down down", "ok"},        {"right", "back"}, {"right", "back"},
        {"down", "play"},   {"left_shift+tab", "back"}, {"tab", "play"},   {"up up", "music"},
    };
    for (const auto& [keys, reached] : walk) {
        tap(keys);
        EXPECT_EQ(focus(), reached) << keys;
    }
    hold("space");
    EXPECT_FALSE(game_has("jump"));
    tap("up right left left left left up enter");
    EXPECT_EQ(received(), "music = true; volume = 0.3; volume = 0.2; volume = 0.1; volume = 0; click play; ");
}

TEST_F(Controls, AGamepadNavigatesAMenuAndItsStickHasHysteresis) {
    add_menu();
    for (const float y : {-0.3F, -0.55F, -0.45F, -0.55F}) {
        tilt(y);
        EXPECT_EQ(ok(world.input.read("gamepad_left_y", {})).value, 0);
    }
    queue.push(input_event::Axis{GamepadAxis::left_x, 0.6F});
    tilt(-0.8F);
    EXPECT_EQ(focus(), "volume");
    tap("gamepad_down gamepad_south");
    EXPECT_EQ(received(), "music = true; ");
}

TEST_F(Controls, TheKeyThatClosesAMenuNeverReachesTheGame) {
    const Entity menu = add_menu();
    hold("space");
    destroy(world, menu);
    step(3);
    EXPECT_EQ(focus(), "none");
    EXPECT_FALSE(game_has("jump"));
    hold("space", false);
    hold("space");
    EXPECT_TRUE(game_has("jump"));
}

TEST_F(Controls, ADialogTakesTheFocusAndGivesItBackWhereItWas) {
    const Entity menu = add_menu();
    tap("down down");
    const Entity dialog = make(R"({"Modal": {}, "Panel": {}, "children": [{"name": "yes", "Button": {}}]})");
    ok(world.transforms.set_parent(dialog, menu, false));
    step();
    EXPECT_EQ(focus(), "yes");
    world.hierarchy.set_visible(dialog, false);
    step();
    EXPECT_EQ(focus(), "music");
}

TEST_F(Controls, ASliderFollowsADragBeyondItsEnds) {
    add_slider();
    move_to({60, 20});
    hold("mouse_left");
    move_to({160, 300});
    move_to({700, 20});
    move_to({750, 20});
    hold("mouse_left", false);
    move_to({60, 20});
    EXPECT_EQ(received(), "s = 25; s = 75; s = 100; ");
}

TEST_F(Controls, AHeldKeyRepeatsAfterFourTenthsOfASecondTenTimesASecond) {
    add_slider();
    ok(call("ui.focus", {"s"}));
    hold("right");
    step(23);
    EXPECT_EQ(get<Slider>("s").value, 5);
    step(1 + 60);
    EXPECT_EQ(get<Slider>("s").value, 5 + 5 + 50);
}

TEST_F(Controls, AnOverflowingListScrollsByWheelBarAndFocusAndIsClickedOnlyWhereVisible) {
    make(R"({"name": "list", "MessageLog": {}, "Column": {"offset": [0, 0], "width": 200, "height": 100, "gap": 0}})");
    for (int row = 0; row < 10; ++row) {
        make(fmt(R"({{"name": "{}", "parent": "list", "Button": {{"height": 50}}}})", row));
    }
    EXPECT_FALSE(centre_of_widget(world, named("2")));
    click(Vec2{50, 125});
    move_to({50, 50});
    queue.push(input_event::Wheel{-100});
    click(Vec2{50, 25});
    EXPECT_EQ(received(), "click 8; ");

    // The handle is 36 pixels long, so 64 of travel stand for 400 of scrolling.
    move_to({195, 90});
    hold("mouse_left");
    move_to({195, 90 - 32});
    hold("mouse_left", false);
    EXPECT_EQ(rect("4"), "0 0 200 50");

    ok(call("ui.focus", {"5"}));
    tap("down");
    EXPECT_EQ(rect("6"), "0 50 200 50");
    EXPECT_EQ(received(), "");
}

class Typing : public UiTest {
protected:
    /// Its text starts at x = 12.
    Typing() {
        make(R"({"name": "f", "MessageLog": {}, "Theme": {"size": 20},
                 "TextField": {"offset": [0, 0], "width": 144, "max_length": 20}})");
        click("f");
    }

    std::string& value() { return get<TextField>("f").value; }
};

TEST_F(Typing, AFieldHasTheKeyboardUntilEnterOrEscapeOrAClickElsewhere) {
    EXPECT_TRUE(text_input_area(world));
    queue.push(input_event::Text{"w "});
    hold("w");
    hold("space");
    hold("f5");
    EXPECT_FALSE(game_has("w") || game_has("jump"));
    EXPECT_TRUE(game_has("f5"));
    tap("enter");
    EXPECT_EQ(received(), R"(f = "w "; submit w ; )");
    EXPECT_FALSE(text_input_area(world));

    click("f");
    hold("escape");
    EXPECT_FALSE(game_has("escape"));
    EXPECT_EQ(focus(), "none");
    click("f");
    click(Vec2{500, 500});
    type("lost");
    EXPECT_EQ(value(), "w ");
}

TEST_F(Typing, KeysAndTextOfOneFrameKeepTheirOrder) {
    queue.push(input_event::Text{"ab"});
    queue.push(input_event::Button{controls_by_name().at("backspace"), true});
    queue.push(input_event::Text{"c"});
    step(3);
    EXPECT_EQ(value(), "ac");
}

TEST_F(Typing, EditsWorkOnWholeGraphemesAndWords) {
    type("one twe\u0301\u00f1 three");
    tap("left_ctrl+backspace backspace backspace backspace");
    EXPECT_EQ(value(), "one tw");
    tap("home delete left_ctrl+right left_shift+end");
    type("x");
    EXPECT_EQ(value(), "ne x");
    tap("left_ctrl+a left_ctrl+x");
    EXPECT_EQ(value(), "");
    EXPECT_EQ(window_requests(world).copy.value, "ne x");
}

TEST_F(Typing, AFlagAnEmojiWithItsToneAndASyllableOfJamoAreEachOneGrapheme) {
    type("a\U0001F1EF\U0001F1F5\U0001F1EB\U0001F1F7\U0001F44D\U0001F3FD\u1112\u1161\u11ab");
    tap("backspace backspace backspace");
    EXPECT_EQ(value(), "a\U0001F1EF\U0001F1F5");
    type(std::string(16, 'b') + "e\u0301");
    EXPECT_TRUE(value().ends_with('b')) << "there is room for half a letter";
}

TEST_F(Typing, ShortcutsFollowTheKeyboardLayoutOrElseTheKeysPositions) {
    type("one");
    queue.push(input_event::LayoutChange{{{4, U'q'}, {20, U'a'}}});
    tap("left_ctrl+a left_ctrl+x");
    EXPECT_EQ(value(), "one");
    tap("left_ctrl+q left_ctrl+x");
    EXPECT_EQ(value(), "");
    type("two");
    queue.push(input_event::LayoutChange{{{4, U'ф'}, {27, U'ч'}}});
    tap("left_ctrl+a left_ctrl+x");
    EXPECT_EQ(window_requests(world).copy.value, "two");
}

TEST_F(Typing, AHeldBackspaceRepeatsThirtyTimesASecond) {
    type("01234567890123456789");
    hold("backspace");
    step(24 + 10);
    EXPECT_EQ(value().size(), 20 - 1 - 1 - 5);
}

TEST_F(Typing, APasteIsCleanedAndCutToLength) {
    type("a\r\nb\x1b\xff<b>\t" + std::string(100, 'c'));
    EXPECT_EQ(value(), "a b<b> " + std::string(13, 'c'));
}

TEST_F(Typing, TheMousePlacesTheCaretAndSelectsEvenWhenTheTextHasScrolled) {
    type("0123");
    click(Vec2{12 + 25, 20});
    type("x");
    EXPECT_EQ(value(), "01x23");

    // Ten of its sixteen digits show.
    tap("left_ctrl+a");
    type("0123456789012345");
    move_to({12 + 12, 20});
    hold("mouse_left");
    move_to({12 + 48, 20});
    hold("mouse_left", false);
    tap("delete");
    EXPECT_EQ(value(), "0123456012345");
}

TEST_F(Typing, TheGameMayShortenTheTextUnderTheCaret) {
    type("0123456789");
    value() = "\u00e9";
    EXPECT_FALSE(painted().empty());
    type("!");
    EXPECT_EQ(value(), "\u00e9!");
}

class Rebinding : public UiTest {
protected:
    Rebinding() {
        make(R"({"MessageLog": {}, "Modal": {}, "Panel": {}, "children": [
            {"name": "jump", "BindingField": {"action": "jump"}},
            {"name": "left", "BindingField": {"action": "steer", "slot": 2, "negative": true}}]})");
        step();
    }

    std::string bound(const char* action) {
        return join(ok(decode<std::vector<std::string>>(ok(call("input.bindings", {action})))), " ");
    }
};

TEST_F(Rebinding, AFieldBindsTheNextControlWhichDoesNothingElse) {
    tap("enter");
    hold("down");
    EXPECT_EQ(bound("jump"), "down gamepad_south");
    EXPECT_EQ(received(), R"(jump = "down"; )");
    EXPECT_EQ(focus(), "jump");
    EXPECT_FALSE(game_has("jump"));

    click("jump");
    tap("mouse_left");
    EXPECT_EQ(bound("jump"), "mouse_left gamepad_south");
    click("jump");
    hold("escape");
    EXPECT_FALSE(game_has("escape"));
    tap("j");
    EXPECT_EQ(bound("jump"), "mouse_left gamepad_south");
}

TEST_F(Rebinding, AKeyIsLabelledByItsCharacterAndBoundByItsPosition) {
    const auto label = [&](const char* control) { return ok(call("input.label", {control})).as<std::string>(); };
    const auto last_glyph = [&] { return std::get<GlyphRun>(painted().back().shape).glyphs.front().id; };
    tap("down enter q");
    const std::uint32_t q = last_glyph();
    tap("enter a");
    ASSERT_NE(last_glyph(), q);

    queue.push(input_event::LayoutChange{{{4, U'q'}, {16, U','}, {51, U'ö'}, {26, U'ไ'}, {12, U'ı'}, {52, U'i'}}});
    step();
    EXPECT_EQ(last_glyph(), q);
    EXPECT_EQ(bound("steer"), "d -a");
    EXPECT_EQ(label("m"), "Comma");
    EXPECT_EQ(label("semicolon"), "Ö");
    EXPECT_EQ(label("i") + label("apostrophe"), "Iİ");
    EXPECT_EQ(label("w"), "W") << "the font has no Thai";
    EXPECT_EQ(label("-gamepad_left_x"), "Gamepad left x \u2212");
    EXPECT_TRUE(contains(error_of(call("input.label", {"spcae"})), "did you mean 'space'?"));
}

TEST_F(Rebinding, TheNegativeSideOfAnAxisTakesAKeyOrAStick) {
    click("left");
    tap("q");
    EXPECT_EQ(bound("steer"), "d -q");
    click("left");
    queue.push(input_event::Axis{GamepadAxis::right_x, -1});
    step();
    EXPECT_EQ(bound("steer"), "d gamepad_right_x");
}

TEST_F(Rebinding, OnePlayersChangeLeavesTheOthersAndABadOneChangesNothing) {
    ok(call("input.bind", {"steer", List{"l", "-j"}, 1}));
    hold("j");
    EXPECT_EQ(ok(world.input.read("steer", 1)).value, -1);
    EXPECT_EQ(ok(call("input.bindings", {"steer", 2})), Value(List{"d", "-a"}));

    EXPECT_TRUE(contains(error_of(call("input.bind", {"jump", List{"spcae"}})), "did you mean 'space'?"));
    EXPECT_TRUE(contains(error_of(call("input.bind", {"fly", List{"f"}})), "no action or axis 'fly'"));
    EXPECT_TRUE(contains(error_of(call("input.bind", {"jump", List{"f"}, 9})), "no player 9"));
    EXPECT_EQ(bound("jump"), "space gamepad_south");

    ok(call("input.reset_bindings"));
    EXPECT_EQ(ok(world.input.read("steer", 1)).value, 0);
}

TEST_F(Rebinding, ALoadRestoresTheInteractionStateAndLeavesTheBindings) {
    make(R"({"name": "f", "TextField": {"layer": 1, "anchor": "bottom"}})");
    click("left");
    tap("q");
    click("f");
    type("0123456789");
    tap("left left");
    hold("backspace");
    step(20);

    const auto play_on = [&] {
        step(10);
        Hasher hasher;
        for (const SaveHooks& hooks : world.save_hooks) {
            hooks.hash(world, hasher);
        }
        return fmt("{}, {}", get<TextField>("f").value, hasher.finish());
    };
    const std::string save = ok(save_world(world));
    const InputQueue input = queue;
    const std::string unbroken = play_on();
    EXPECT_TRUE(unbroken.starts_with("01289, ")) << unbroken;
    EXPECT_EQ(bound("steer"), "d -q");

    hold("backspace", false);
    click("jump");
    ok(call("input.reset_bindings"));
    ok(load_world(world, save));
    queue = input;
    EXPECT_EQ(play_on(), unbroken);
    EXPECT_EQ(bound("steer"), "d -a");
}

} // namespace
} // namespace cairn::ui
