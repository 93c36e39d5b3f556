#include <cairn/ui/ui.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/ui/text.hpp>

namespace cairn {

const Record& WindowSettings::schema() {
    constexpr FieldOptions side{.unit = "px", .range = Range{1, 16384}};
    static const Record record{
        "WindowSettings",
        "The window's first size, which is also that of a headless picture.",
        {field<&WindowSettings::width>("width", "Across.", side),
         field<&WindowSettings::height>("height", "Down.", side)},
    };
    return record;
}

Status add_ui(World& world, const WindowSettings& /*window*/, const InputSettings& input) {
    CAIRN_TRY(world.input.configure(input));
    return add_text(world);
}

Status take_input(World& world, const InputRecord& input) {
    world.input.advance(input);
    return {};
}

Status lay_out_ui(World& /*world*/) {
    return {};
}

} // namespace cairn
