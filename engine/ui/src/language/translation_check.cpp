#include <cairn/ui/translation_check.hpp>

#include "markup.hpp"
#include "text/system_font.hpp"
#include "text/unicode.hpp"
#include "ui_system.hpp"

#include <ranges>

namespace cairn {
namespace {

using namespace ui;

std::string shown_key(const std::string& key) {
    const std::size_t separator = key.find(context_separator);
    return separator == std::string::npos ? fmt("'{}'", key)
                                          : fmt("'{}' ({})", key.substr(separator + 1), key.substr(0, separator));
}

/// The names in braces, in any form.
std::set<std::string> placeholders_of(const Translation& translation) {
    std::set<std::string> names;
    for (const std::string& form : translation.forms) {
        for (std::size_t open = form.find('{'); open != std::string::npos; open = form.find('{', open + 2)) {
            const std::size_t end = form.find_first_of("{}", open + 1);
            if (end != std::string::npos && form[end] == '}') {
                names.insert(form.substr(open, end + 1 - open));
            }
        }
    }
    return names;
}

class TranslationChecker {
public:
    explicit TranslationChecker(World& world) : world_(world) {
        for (const std::string& id : world.assets.ids(FontFile::asset_type())) {
            AssetRef<FontFile> file{id};
            if (const Result<ReloadableFont*> font =
                    file.load(world.assets).and_then([&] { return ui_.fonts.open(file); })) {
                game_fonts_.push_back(*font);
            }
        }
        // The fallback's texts are the originals, or else a PO file's keys are.
        for (const std::string& language : {translator_.fallback(), std::string()}) {
            if (const auto texts = translator_.all().find(language); texts != translator_.all().end()) {
                originals_.insert_range(texts->second);
            }
        }
        for (const auto& texts : std::views::values(translator_.all())) {
            originals_.insert_range(texts);
        }
    }

    TranslationFindings run(std::vector<KeyUse> uses) {
        add_widget_keys(uses);
        std::set<std::string> known;
        for (const std::string& key : std::views::keys(originals_)) {
            known.insert(key.substr(key.find(context_separator) + 1));
        }
        for (const KeyUse& use : uses) {
            if (!use.key.empty() && known.insert(use.key).second) {
                findings_.warnings.push_back(
                    {.message = fmt("no language has the key '{}'", use.key), .file = use.file, .line = use.line});
            }
        }
        for (const auto& [language, texts] : translator_.all()) {
            if (!language.empty()) {
                check_keys(language, texts);
            }
            check_glyphs(language, texts);
        }
        return std::move(findings_);
    }

private:
    void add_widget_keys(std::vector<KeyUse>& uses) const {
        for (const Entity entity : world_.entities.all()) {
            const WidgetEntry* entry = ui_.entry_of(world_, entity);
            const Captioned* widget = entry != nullptr ? widget_cast<Captioned>(entry->part()) : nullptr;
            if (widget == nullptr || !widget->translate) {
                continue;
            }
            uses.push_back({widget->text});
            if (const Choice* choice = widget_cast<Choice>(entry->part())) {
                // One such as "60" or "75%" is the same in every language.
                for (const std::string& option : choice->options) {
                    uses.push_back({option.find_first_not_of("0123456789%") == std::string::npos ? "" : option});
                }
            } else if (const TextField* text_field = widget_cast<TextField>(entry->part())) {
                uses.push_back({text_field->placeholder});
            }
        }
        ui_.tooltips->each([&](Entity /*entity*/, const Tooltip& tooltip) {
            uses.push_back({tooltip.translate ? tooltip.text : ""});
        });
    }

    Error about(const std::string& language, int line, std::string message) const {
        const auto file = translator_.files().find(language);
        return {
            .message = std::move(message), .file = file != translator_.files().end() ? file->second : "", .line = line};
    }

    void check_keys(const std::string& language, const TranslationsByKey& texts) {
        const auto has = [&](std::string_view other, const std::string& key) {
            const auto found = translator_.all().find(other);
            return found != translator_.all().end() && found->second.contains(key);
        };
        std::vector<std::string> missing;
        for (const auto& [key, original] : originals_) {
            if (const auto own = texts.find(key); own != texts.end()) {
                check_forms(language, key, own->second, original);
            } else if (key != "language.name" && !has(language.substr(0, language.find('-')), key) &&
                       (language != translator_.fallback() || !has("", key))) {
                missing.push_back(shown_key(key));
            }
        }
        if (!missing.empty()) {
            findings_.warnings.push_back(
                about(language, 0,
                      fmt("{} lacks {} of {} keys: {}", language, missing.size(), originals_.size(), join(missing))));
        }
    }

    Status check_tags(const std::string& text) const {
        Status problem;
        const Typeface face = ui_.fonts.typeface(nullptr);
        compose_text({.world = world_, .arguments = {}, .is_rich = true, .face = &face, .problem = &problem}, text);
        return problem;
    }

    void check_forms(const std::string& language, const std::string& key, const Translation& own,
                     const Translation& original) {
        const auto warn = [&](const std::string& problem) {
            findings_.warnings.push_back(
                about(language, own.line, fmt("{} in {} {}", shown_key(key), language, problem)));
        };
        for (const std::string& name : placeholders_of(own)) {
            if (name != "{count}" && !placeholders_of(original).contains(name)) {
                warn(fmt("has {}, which the original has not", name));
            }
        }
        const std::string forms = join(own.forms, " ");
        if (forms.contains("%s") || forms.contains("%d")) {
            warn("has %s or %d, which are shown as they are: an argument is a name in braces, such as {count}");
        }
        // Only a text with a closing tag is surely rich.
        if (const Status tags = forms.contains("[/") ? check_tags(forms) : Status(); !tags) {
            warn(fmt("has a wrong tag: {}", tags.error().message));
        }
        const auto is_plural = [](const Translation& text) {
            return std::ranges::count_if(text.forms, std::not_fn(&std::string::empty)) > 1;
        };
        std::set<std::string> lacking;
        for (int count = 0; count <= 111 && (is_plural(own) || is_plural(original)); ++count) {
            const std::size_t form = own.formula ? evaluate_plural_formula(*own.formula, count).value_or(0)
                                                 : std::to_underlying(plural_category(language, count));
            if (form >= own.forms.size() || own.forms[form].empty()) {
                lacking.insert(own.formula ? fmt("msgstr[{}]", form) : fmt(".{}", plural_category_names[form]));
            }
        }
        if (!lacking.empty()) {
            warn(fmt("lacks the plural form {}", join(lacking)));
        }
    }

    void check_glyphs(const std::string& language, const TranslationsByKey& texts) {
        const Typeface face = ui_.fonts.typeface(nullptr, game_fonts_);
        std::set<char32_t> seen;
        std::vector<std::string> missing;
        std::size_t from_system = 0;
        int first_line = 0;
        for (const Translation& translation : std::views::values(texts)) {
            for (const Character& character : characters_of(join(translation.forms, " "))) {
                const char32_t code = character.code;
                if (!seen.insert(code).second || is_invisible(code)) {
                    continue;
                }
                if (!face.font_for(code)->has(code)) {
                    missing.push_back(fmt("{} (U+{:04X})", to_utf8(code), static_cast<std::uint32_t>(code)));
                    first_line = first_line == 0 ? translation.line : first_line;
                }
                from_system += face.font_for(code) == face.fallbacks->back() ? 1 : 0;
            }
        }
        if (!missing.empty()) {
            findings_.errors.push_back(about(language, first_line,
                                             fmt("no font has these characters of {}: {}",
                                                 language.empty() ? "the keys" : language, join(missing))));
        }
        if (from_system > 0) {
            findings_.warnings.push_back(about(language, 0,
                                               fmt("{} characters of {} are in none of the game's fonts, so the "
                                                   "player's system must have a font for them",
                                                   from_system, language)));
        }
    }

    World& world_;
    UiSystem& ui_ = ui_system_of(world_);
    Translator& translator_ = ui_.translator;
    std::vector<ReloadableFont*> game_fonts_;
    TranslationsByKey originals_;
    TranslationFindings findings_;
};

} // namespace

TranslationFindings check_translations(World& world, std::vector<KeyUse> uses) {
    return TranslationChecker(world).run(std::move(uses));
}

} // namespace cairn
