#include "reconcile.hpp"

#include "references.hpp"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

/// Files by path, with their hashes.
using Unclaimed = std::map<std::string, std::string>;

/// A path, as the package whose assets it overrides (`game:` under `overrides/game/`, else empty) and the rest.
std::pair<std::string, std::string> split_override(const std::string& file) {
    constexpr std::string_view folder = "overrides/";
    const std::size_t slash = file.find('/', folder.size());
    if (!file.starts_with(folder) || slash == std::string::npos) {
        return {"", file};
    }
    return {file.substr(folder.size(), slash - folder.size()) + ":", file.substr(slash + 1)};
}

std::string stem_of(const std::string& file) {
    return lower_case(file_name_of(without_extension(file)));
}

/// Reasons to take a new file for one that is gone, from the strongest.
enum class Evidence { content_and_name, content, file_name, stem, asset_name };

std::string key_of(Evidence evidence, const std::string& file, const std::string& hash, const std::string& name) {
    const std::string scope = split_override(file).first;
    switch (evidence) {
    case Evidence::content_and_name:
        return scope + hash + stem_of(file);
    case Evidence::content:
        return scope + hash;
    case Evidence::file_name:
        return scope + lower_case(file_name_of(file));
    case Evidence::stem:
        return scope + stem_of(file);
    case Evidence::asset_name:
        return name.empty() ? scope + stem_of(file) : lower_case(name);
    }
    return {};
}

void find_moved(Pins& pins, Unclaimed& unclaimed, Evidence evidence) {
    std::map<std::string, std::vector<Pin*>> lost;
    for (auto& [name, pin] : pins) {
        if (pin.gone && pin.candidates.empty() && (evidence > Evidence::content || !pin.hash.empty())) {
            lost[key_of(evidence, pin.file, pin.hash, name)].push_back(&pin);
        }
    }
    if (lost.empty()) {
        return;
    }
    std::map<std::string, std::vector<std::string>> found;
    for (const auto& [file, hash] : unclaimed) {
        found[key_of(evidence, file, hash, "")].push_back(file);
    }
    for (const auto& [key, claimants] : lost) {
        const std::vector<std::string>& files = found[key];
        // Several names may have been pinned to one file, each with its own settings.
        const std::string& old_file = claimants.front()->file;
        const bool certain =
            files.size() == 1 && std::ranges::all_of(claimants, [&](const Pin* pin) { return pin->file == old_file; });
        for (Pin* pin : claimants) {
            if (certain) {
                pin->file = files.front();
                pin->hash = unclaimed[files.front()];
                pin->gone = false;
            } else {
                pin->candidates = files;
            }
        }
        if (certain) {
            unclaimed.erase(files.front());
        }
    }
}

/// `c`, `b/c`, `a/b/c`.
std::vector<std::string> endings_of(const std::string& path) {
    std::vector<std::string> endings;
    for (std::size_t at = path.size(); at-- > 0;) {
        if (at == 0 || path[at - 1] == '/') {
            endings.push_back(path.substr(at));
        }
    }
    return endings;
}

/// `sharers` counts the files that have each ending.
std::string choose_name(const Pins& pins, const std::string& file, const std::map<std::string, int>& sharers) {
    const auto [scope, path] = split_override(file);
    const std::string bare = without_extension(path);
    // An override's path is the whole of the name that it overrides.
    std::vector<std::string> wishes = scope.empty() ? endings_of(bare) : std::vector{bare};
    std::erase_if(wishes,
                  [&](const std::string& wish) { return scope.empty() && wish.contains('/') && sharers.at(wish) > 1; });
    wishes.append_range(endings_of(path));
    for (std::size_t attempt = 0;; ++attempt) {
        std::string name = attempt < wishes.size() ? wishes[attempt] : fmt("{}.{}", path, attempt - wishes.size() + 2);
        std::ranges::replace_if(name, [](char letter) { return letter == '#' || letter == ':'; }, '_');
        if (name.insert(0, scope); !pins.contains(name)) {
            return name;
        }
    }
}

void name_new_files(Pins& pins, const Unclaimed& unclaimed, std::span<const std::string> files) {
    std::map<std::string, int> sharers;
    for (const std::string& file : files) {
        for (const std::string& ending : endings_of(without_extension(file))) {
            ++sharers[ending];
        }
    }
    std::set<std::string> doubtful;
    for (const auto& [name, pin] : pins) {
        doubtful.insert_range(pin.candidates);
    }
    std::vector<std::tuple<std::ptrdiff_t, std::ptrdiff_t, std::string>> ranked;
    for (const auto& [file, hash] : unclaimed) {
        const FileType type = *type_of_file(file);
        const std::span<const std::string_view> extensions = extensions_of(type.kind);
        ranked.emplace_back(std::ranges::count(file, '/'),
                            std::ranges::find(extensions, type.extension) - extensions.begin(), file);
    }
    std::ranges::sort(ranked);
    for (const auto& [depth, rank, file] : ranked) {
        pins.emplace(choose_name(pins, file, sharers),
                     Pin{.file = file, .hash = unclaimed.at(file), .provisional = doubtful.contains(file)});
    }
}

} // namespace

std::string without_extension(const std::string& file) {
    const std::optional<FileType> type = type_of_file(file);
    return file.substr(0, file.size() - (type ? type->extension.size() : 0));
}

void reconcile(Pins& pins, std::span<const std::string> files,
               const std::function<std::string(const std::string& file)>& hash_of) {
    Unclaimed unclaimed;
    for (const std::string& file : files) {
        unclaimed.emplace(file, hash_of(file));
    }
    for (auto& [name, pin] : pins) {
        const auto found = unclaimed.find(pin.file);
        pin.gone = found == unclaimed.end();
        pin.hash = pin.gone ? pin.hash : found->second;
    }
    for (const auto& [name, pin] : pins) {
        unclaimed.erase(pin.file);
    }
    if (unclaimed.empty()) {
        return;
    }
    using enum Evidence;
    for (const Evidence evidence : {content_and_name, content, file_name, stem, asset_name}) {
        find_moved(pins, unclaimed, evidence);
    }
    name_new_files(pins, unclaimed, files);
}

} // namespace cairn
