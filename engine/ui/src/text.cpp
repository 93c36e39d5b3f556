#include <cairn/ui/text.hpp>

#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {

Status add_text(World& world) {
    return register_part<Text>(world, {.built_in = true, .cosmetic = true});
}

const Record& Text::schema() {
    static const Record record{
        "Text",
        "Text over the picture, the newest on top. Its pixels grow with the display's scale.",
        {
            field<&Text::text>("text", "UTF-8. Tabs line up in columns, and lines wrap at the picture's edge."),
            field<&Text::anchor>("anchor", "The corner or side of the picture that it keeps to."),
            field<&Text::offset>("offset", "Inwards from the anchored edges; ignored along an axis that is centred.",
                                 {.unit = "px", .range = Range{-1e5, 1e5}}),
            field<&Text::size>("size", "The font's size.", {.unit = "px", .range = Range{4, 512}}),
            field<&Text::color>("color", "Of the letters."),
            field<&Text::background>("background", "Of a panel behind them."),
            field<&Text::padding>("padding", "Between the letters and the panel's edge.",
                                  {.unit = "px", .range = Range{0, 1000}}),
        },
    };
    return record;
}

} // namespace cairn
