#include "ui_fixture.hpp"

#include <cairn/schema/field.hpp>

#include <ranges>

namespace cairn::ui {
namespace {

void on_click(const Self& self, Entity widget) {
    part_of<MessageLog>(self).received += fmt("click {}; ", self.world.entities.name(widget));
}

void on_change(const Self& self, const Value& value, Entity widget) {
    part_of<MessageLog>(self).received += fmt("{} = {}; ", self.world.entities.name(widget), describe(value));
}

void on_submit(const Self& self, const std::string& text, Entity /*widget*/) {
    part_of<MessageLog>(self).received += fmt("submit {}; ", text);
}

} // namespace

const Record& MessageLog::schema() {
    static const Record record{"MessageLog", "", {field<&MessageLog::received>("received", "")}};
    return record;
}

std::vector<Function> MessageLog::methods() {
    return {function<on_click>("on_click", {"widget"}, Effect::writes, ""),
            function<on_change>("on_change", {"value", "widget"}, Effect::writes, ""),
            function<on_submit>("on_submit", {"text", "widget"}, Effect::writes, "")};
}

UiTest::UiTest() {
    ok(add_visuals(world));
    ok(add_ui(world, {}, {.actions = {{"jump", {"space", "gamepad_south"}}}, .axes = {{"steer", {"d", "-a"}}}}));
    ok(register_part<MessageLog>(world));
    queue.push(input_event::Resize{{800, 600}});
    queue.push(input_event::GamepadConnection{true});
    step();
}

void UiTest::step(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        advance_clock(world);
        ok(handle_ui_input(world, queue.next_tick()));
        ok(finish_destruction(world));
        ok(finish_ui_tick(world));
    }
}

void UiTest::hold(const std::string& control, bool down) {
    queue.push(input_event::Button{controls_by_name().at(control), down});
    step();
}

void UiTest::move_to(Vec2 position) {
    queue.push(input_event::MouseMotion{position, position - world.input.records.current.mouse_position});
    step();
}

void UiTest::type(const std::string& text) {
    queue.push(input_event::Text{text});
    step();
}

void UiTest::tap(std::string_view controls) {
    for (const auto chord : std::views::split(controls, ' ')) {
        for (const bool down : {true, false}) {
            for (const auto control : std::views::split(chord, '+')) {
                hold(std::string(std::string_view(control)), down);
            }
        }
    }
}

void UiTest::click(Vec2 position) {
    move_to(position);
    tap("mouse_left");
}

void UiTest::click(const std::string& name) {
    click(centre_of_widget(world, named(name)).value());
}

std::string UiTest::rect(const std::string& name) {
    const Value found = ok(Widget::methods().front().invoke({world, named(name)}, {}));
    if (found.is_nil()) {
        return "hidden";
    }
    const PixelRect position = ok(decode<PixelRect>(found));
    return fmt("{} {} {} {}", position.position.x, position.position.y, position.size.x, position.size.y);
}

std::vector<DrawItem> UiTest::painted() {
    std::vector<DrawItem> draw_list;
    paint(world, world.input.records.current.viewport, draw_list);
    return draw_list;
}

Result<Value> UiTest::call(std::string_view name, List arguments) {
    for (const Function& function : world.functions) {
        if (function.name == name && (function.form != Form::getter || arguments.empty())) {
            arguments.resize(function.parameters.size());
            CAIRN_TRY(conform_arguments(function, arguments, entity_lookup(world)));
            return function.invoke({world, {}}, arguments);
        }
    }
    return fail("there is no function {}", name);
}

std::string UiTest::focus() {
    const Value entity = ok(call("ui.focus"));
    return entity.is_nil() ? "none" : world.entities.name(entity.as<Entity>());
}

std::string UiTest::received() {
    std::string all;
    store_of<MessageLog>(world).each([&](Entity, MessageLog& log) { all += std::exchange(log.received, ""); });
    return all;
}

} // namespace cairn::ui
