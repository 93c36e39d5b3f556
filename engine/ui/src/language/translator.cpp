#include "translator.hpp"

#include "languages.hpp"
#include "markup.hpp"
#include "ui_system.hpp"

#include <cairn/assets/types/data.hpp>
#include <cairn/core/log.hpp>

#include <charconv>
#include <cmath>
#include <ranges>

namespace cairn::ui {
namespace {

Translator& translator_of(const Self& self) {
    return ui_system_of(self.world).translator;
}

std::string translate(const Self& self, const std::string& key, const std::optional<TextArguments>& arguments) {
    const TextArguments given = arguments.value_or(TextArguments());
    return compose_text({.world = self.world,
                         .language = translator_of(self).language(),
                         .arguments = given,
                         .translates = true},
                        key)
        .text;
}

std::string get_language(const Self& self) {
    return translator_of(self).language();
}

Status set_language(const Self& self, const std::string& language) {
    return translator_of(self).choose(language);
}

std::vector<std::string> list_languages(const Self& self) {
    return translator_of(self).languages();
}

std::string language_name(const Self& self, const std::string& language) {
    const Translations& all = translator_of(self).all();
    const auto texts = all.find(language);
    const bool has_name = texts != all.end() && texts->second.contains("language.name");
    return has_name ? std::string(translator_of(self).text_of("language.name", {}, language)) : own_name_of(language);
}

std::string escape(const Self& /*self*/, const std::string& text) {
    return escape_markup(text);
}

} // namespace

Status Translator::read_files() {
    AssetLibrary& assets = world_.assets;
    reload_count_ = assets.reload_count();
    all_.clear();
    Status outcome;
    for (const std::string& id : assets.ids(DataFile::asset_type())) {
        const std::string file = assets.file_of(DataFile::asset_type(), id);
        if (!is_translation_file(file)) {
            continue;
        }
        Result<Translations> read =
            assets.load<DataFile>(id).and_then([](const Asset<DataFile>& data) { return read_translations(*data); });
        if (!read) {
            if (!outcome) {
                log::error(summarize(outcome.error()));
            }
            outcome = in_file(std::move(read.error()), file);
            continue;
        }
        for (auto& [language, texts] : *read) {
            files_[language] = file;
            // A mod's texts replace the game's.
            if (!id.starts_with("game:")) {
                std::swap(all_[language], texts);
            }
            all_[language].merge(texts);
        }
    }
    all_.try_emplace(fallback_);
    languages_.assign_range(std::views::keys(all_));
    std::erase(languages_, "");
    return outcome;
}

void Translator::refresh() {
    if (reload_count_ != world_.assets.reload_count()) {
        if (const Status read = read_files(); !read) {
            log::error(summarize(read.error()));
        }
    }
}

const std::vector<std::string>& Translator::languages() {
    refresh();
    return languages_;
}

const std::string& Translator::resolve(const std::string& chosen, const std::string& of_system) {
    const std::string* match = match_language(chosen.empty() ? of_system : chosen, languages());
    return match != nullptr ? *match : fallback_;
}

const std::string& Translator::language() {
    // Online, shared code has no choice of its own, and the input has the lead player's.
    return resolve(chosen_.get(), world_.input.records.current.language);
}

const std::string& Translator::own_language() {
    return resolve(chosen_.latest(), world_.input.own().current.language);
}

Status Translator::choose(const std::string& language) {
    const std::string* match = match_language(language_tag(language), languages());
    if (match == nullptr && !language.empty()) {
        return fail("the game has no translation into '{}'{}", language, suggest(language, languages_));
    }
    chosen_.set(match != nullptr ? *match : "");
    return {};
}

std::string_view Translator::text_of(std::string_view key, const TextArguments& arguments, std::string_view language) {
    refresh();
    const auto given = [&]<class T>(const char* name, const T& /*type*/) {
        const auto found = arguments.find(name);
        const T* value = found != arguments.end() ? found->second.value.get_if<T>() : nullptr;
        return value != nullptr ? std::optional(*value) : std::nullopt;
    };
    const std::optional<std::string> context = given("context", std::string());
    std::optional<double> count = given("count", 0.0);
    // A TextField gives a number as text.
    if (const std::optional<std::string> typed = given("count", std::string())) {
        double number = 0;
        const char* end = typed->data() + typed->size();
        count = std::from_chars(typed->data(), end, number).ptr == end && std::isfinite(number) ? number : count;
    }
    const std::string with_context = context ? fmt("{}{}{}", *context, context_separator, key) : "";
    const std::array<std::string_view, 4> chain{language, language.substr(0, language.find('-')), fallback_, ""};
    for (const std::string_view wanted : {context ? std::string_view(with_context) : key, key}) {
        for (const std::string_view tried : chain) {
            const auto texts = all_.find(tried);
            if (texts == all_.end()) {
                continue;
            }
            if (const auto found = texts->second.find(wanted); found != texts->second.end()) {
                return found->second.form_for(tried, count);
            }
        }
    }
    return key;
}

std::vector<Function> language_functions() {
    using enum Effect;
    return {
        function<translate>("translate", {"key", "arguments"}, reads,
                            "The key's text in the player's language, with each `{name}` replaced. The argument "
                            "`count` picks a plural form."),
        getter<get_language>(
            "language",
            "The player's language, such as `pt-BR`. Setting it to \"\" follows the system, as at the start."),
        player_option(setter<set_language>("language", writes)),
        getter<list_languages>("languages", "Those that the game has texts in, sorted."),
        function<language_name>("language_name", {"language"}, reads,
                                "What its speakers call it, or its text for the key `language.name`."),
        function<escape>("ui.escape", {"text"}, reads, "Rich text that shows this text as it is."),
    };
}

} // namespace cairn::ui
