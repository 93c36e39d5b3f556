#include "rebinding.hpp"
#include "widget_fields.hpp"

namespace cairn::ui {
namespace {

Record control_record(std::string name, std::string doc, std::string_view text_doc, std::vector<Field> own) {
    own.insert(own.begin(), field<&Interactive::text>("text", text_doc));
    own.push_back(field<&Interactive::enabled>("enabled", "If not, it is dimmed and cannot be used."));
    return widget_record(std::move(name), std::move(doc), std::move(own));
}

constexpr std::string_view label_doc = "A label before it, lined up with those of its neighbours.";
constexpr std::string_view change_doc = "Sent with the new value and the entity when the player changes it.";
constexpr FieldOptions changeable{.role = Role::state};

} // namespace

const Record& Button::schema() {
    static const Record record =
        control_record("Button", "Something to click.", "On it.",
                       {
                           field<&Button::icon>("icon", "The ID of an image to show before the text."),
                           field<&Button::message>("message", "Sent with the entity when it is clicked."),
                       });
    return record;
}

Status Button::init(const Self& self) {
    return enlist(self, this);
}

const Record& CheckBox::schema() {
    static const Record record = control_record("CheckBox", "Switches something on and off.", label_doc,
                                                {
                                                    field<&CheckBox::value>("value", "Whether it is on.", changeable),
                                                    field<&CheckBox::message>("message", change_doc),
                                                });
    return record;
}

Status CheckBox::init(const Self& self) {
    return enlist(self, this);
}

const Record& Slider::schema() {
    constexpr Range values{-1e15, 1e15};
    static const Record record = control_record(
        "Slider", "Chooses a number.", label_doc,
        {
            field<&Slider::value>("value", "One outside the range shows at its end.",
                                  {.range = values, .role = Role::state}),
            field<&Slider::min>("min", "At the left.", {.range = values}),
            field<&Slider::max>("max", "At the right.", {.range = values}),
            field<&Slider::step>("step", "Between the values that the player can choose; 0 for any.",
                                 {.range = Range{0, values.max}}),
            field<&Slider::unit>("unit", "If given, the value is shown with this after it. It may be empty."),
            field<&Slider::message>("message", change_doc),
        });
    return record;
}

Status Slider::init(const Self& self) {
    CAIRN_TRY(changed(self, FieldId::of<&Slider::min>()));
    return enlist(self, this);
}

Status Slider::changed(const Self& /*self*/, FieldId /*field*/) const {
    return min < max ? Status() : fail("min ({}) must be less than max ({})", min, max);
}

const Record& TextField::schema() {
    static const Record record = control_record(
        "TextField", "A line to type in. While it has the focus, it has the keyboard.", label_doc,
        {
            field<&TextField::value>("value", "What it holds, as UTF-8.", changeable),
            field<&TextField::placeholder>("placeholder", "Shown faintly while it is empty."),
            field<&TextField::max_length>("max_length", "The most characters that the player can put in it.",
                                          {.range = Range{1, 4096}}),
            field<&TextField::message>("message", change_doc),
            field<&TextField::submit_message>("submit_message", "Sent likewise when the player presses Enter."),
        });
    return record;
}

Status TextField::init(const Self& self) {
    return enlist(self, this);
}

const Record& BindingField::schema() {
    static const Record record = control_record(
        "BindingField", "Shows one control of an action. Once clicked, it binds the next that is pressed.", label_doc,
        {
            field<&BindingField::action>("action", "An action or axis of cairn.json."),
            field<&BindingField::slot>("slot", "Which of its controls, from 1.", {.range = Range{1, 64}}),
            field<&BindingField::negative>("negative", "For an axis: whether this control turns it below zero."),
            field<&BindingField::player>("player", "Whose it is. If nil, that which all players share."),
            field<&BindingField::prompt>("prompt", "Shown while it waits."),
            field<&BindingField::message>("message", "Sent with the control's name and the entity once it is bound."),
        });
    return record;
}

Status BindingField::init(const Self& self) {
    CAIRN_TRY(blame_field(changed(self, FieldId::of<&BindingField::action>()), "action"));
    return enlist(self, this);
}

Status BindingField::changed(const Self& self, FieldId /*field*/) const {
    CAIRN_TRY(bound_controls(self.world, action, player));
    return {};
}

Status add_controls(World& world) {
    CAIRN_TRY(register_part<Button>(world, widget_traits));
    CAIRN_TRY(register_part<CheckBox>(world, widget_traits));
    CAIRN_TRY(register_part<Slider>(world, widget_traits));
    CAIRN_TRY(register_part<TextField>(world, widget_traits));
    return register_part<BindingField>(world, widget_traits);
}

} // namespace cairn::ui
