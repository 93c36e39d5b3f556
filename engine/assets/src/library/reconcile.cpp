#include "reconcile.hpp"

#include "references.hpp"

#include <algorithm>
#include <set>
#include <utility>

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

/// The runs of letters in a path, in lower case. A capital after a small letter starts a new one.
std::multiset<std::string> words_of(const std::string& file) {
    std::multiset<std::string> words;
    std::string word;
    for (const unsigned char letter : without_extension(file) + " ") {
        const bool is_new = std::isupper(letter) != 0 && !word.empty() && word.back() >= 'a';
        if (std::isalpha(letter) == 0 || is_new) {
            words.insert(lower_case(std::exchange(word, "")));
        }
        word.append(std::isalpha(letter) != 0 ? 1 : 0, static_cast<char>(letter));
    }
    return words;
}

/// Whether a move looks like setting a file aside: to `crate_2.png` or `crate (copy).png` beside `crate.png`, or to a
/// path with a new word such as `old`.
bool is_backup(const std::string& file, const std::string& original) {
    const auto folder_of = [](const std::string& path) { return path.substr(0, path.rfind('/') + 1); };
    if (folder_of(file) == folder_of(original) && stem_of(file) != stem_of(original) &&
        stem_of(file).contains(stem_of(original))) {
        return true;
    }
    constexpr std::array marks{"archive", "bak",      "backup",    "backups", "bkp",      "copy", "old",
                               "orig",    "original", "originals", "prev",    "previous", "temp", "tmp"};
    const std::multiset<std::string> now = words_of(file);
    const std::multiset<std::string> before = words_of(original);
    return std::ranges::any_of(marks, [&](const char* mark) { return now.count(mark) > before.count(mark); });
}

void follow(ManifestEntry& entry, const std::string& file, const std::string& hash) {
    const std::string original = entry.backup_of.empty() ? entry.file : entry.backup_of;
    entry.backup_of = is_backup(file, original) ? original : "";
    entry.file = file;
    entry.hash = hash;
    entry.is_missing = false;
}

/// A new file where one was set aside takes its name, whatever its format. The backup is then a new file itself.
void leave_backups(ManifestEntries& entries, Unclaimed& unclaimed) {
    Unclaimed backups;
    for (auto& [name, entry] : entries) {
        if (entry.backup_of.empty()) {
            continue;
        }
        const auto is_successor = [&](const auto& file) {
            return without_extension(file.first) == without_extension(entry.backup_of);
        };
        const auto successor = unclaimed.contains(entry.backup_of) ? unclaimed.find(entry.backup_of)
                                                                   : std::ranges::find_if(unclaimed, is_successor);
        if (successor != unclaimed.end()) {
            if (!entry.is_missing) {
                backups.emplace(entry.file, entry.hash);
            }
            follow(entry, successor->first, successor->second);
        }
    }
    unclaimed.merge(backups);
    for (const auto& [name, entry] : entries) {
        unclaimed.erase(entry.file);
    }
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

void find_moved(ManifestEntries& entries, Unclaimed& unclaimed, Evidence evidence) {
    std::map<std::string, std::vector<ManifestEntry*>> lost;
    for (auto& [name, entry] : entries) {
        if (entry.is_missing && entry.candidates.empty() && (evidence > Evidence::content || !entry.hash.empty())) {
            lost[key_of(evidence, entry.file, entry.hash, name)].push_back(&entry);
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
        const bool certain = files.size() == 1 && std::ranges::all_of(claimants, [&](const ManifestEntry* entry) {
                                 return entry->file == old_file;
                             });
        for (ManifestEntry* entry : claimants) {
            if (certain) {
                follow(*entry, files.front(), unclaimed[files.front()]);
            } else {
                entry->candidates = files;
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

/// `ending_counts` counts the files that have each ending.
std::string choose_name(const ManifestEntries& entries, const std::string& file,
                        const std::map<std::string, int>& ending_counts) {
    const auto [scope, path] = split_override(file);
    const std::string bare = without_extension(path);
    // An override's path is the whole of the name that it overrides.
    std::vector<std::string> candidates = scope.empty() ? endings_of(bare) : std::vector{bare};
    std::erase_if(candidates, [&](const std::string& candidate) {
        return scope.empty() && candidate.contains('/') && ending_counts.at(candidate) > 1;
    });
    candidates.append_range(endings_of(path));
    for (std::size_t attempt = 0;; ++attempt) {
        std::string name =
            attempt < candidates.size() ? candidates[attempt] : fmt("{}.{}", path, attempt - candidates.size() + 2);
        std::ranges::replace_if(name, [](char letter) { return letter == '#' || letter == ':'; }, '_');
        if (name.insert(0, scope); !entries.contains(name)) {
            return name;
        }
    }
}

void name_new_files(ManifestEntries& entries, const Unclaimed& unclaimed, std::span<const std::string> files) {
    std::map<std::string, int> ending_counts;
    for (const std::string& file : files) {
        for (const std::string& ending : endings_of(without_extension(file))) {
            ++ending_counts[ending];
        }
    }
    std::set<std::string> doubtful;
    for (const auto& [name, entry] : entries) {
        doubtful.insert_range(entry.candidates);
    }
    std::vector<std::tuple<std::ptrdiff_t, std::ptrdiff_t, std::string>> ranked;
    for (const auto& [file, hash] : unclaimed) {
        const FileType type = *type_of_file(file);
        const std::span<const std::string_view> extensions = type.type->extensions;
        ranked.emplace_back(std::ranges::count(file, '/'),
                            std::ranges::find(extensions, type.extension) - extensions.begin(), file);
    }
    std::ranges::sort(ranked);
    for (const auto& [depth, rank, file] : ranked) {
        entries.emplace(
            choose_name(entries, file, ending_counts),
            ManifestEntry{.file = file, .hash = unclaimed.at(file), .provisional = doubtful.contains(file)});
    }
}

} // namespace

std::string without_extension(const std::string& file) {
    const std::optional<FileType> type = type_of_file(file);
    return file.substr(0, file.size() - (type ? type->extension.size() : 0));
}

void reconcile(ManifestEntries& entries, std::span<const std::string> files,
               const std::function<std::string(const std::string& file)>& hash_of) {
    Unclaimed unclaimed;
    for (const std::string& file : files) {
        unclaimed.emplace(file, hash_of(file));
    }
    for (auto& [name, entry] : entries) {
        const auto found = unclaimed.find(entry.file);
        entry.is_missing = found == unclaimed.end();
        // A file that cannot be read, such as a Git LFS pointer, has no hash.
        entry.hash = entry.is_missing || found->second.empty() ? entry.hash : found->second;
    }
    for (const auto& [name, entry] : entries) {
        unclaimed.erase(entry.file);
    }
    if (unclaimed.empty()) {
        return;
    }
    leave_backups(entries, unclaimed);
    using enum Evidence;
    for (const Evidence evidence : {content_and_name, content, file_name, stem, asset_name}) {
        find_moved(entries, unclaimed, evidence);
    }
    leave_backups(entries, unclaimed);
    name_new_files(entries, unclaimed, files);
}

} // namespace cairn
