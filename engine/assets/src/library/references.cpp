#include "references.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <vector>

namespace cairn {
namespace {

std::string with_forward_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

/// How many components two paths share, from the start or, reversed, from the end.
std::ptrdiff_t shared_steps(auto&& first, auto&& second) {
    return std::count(first.begin(), std::ranges::mismatch(first, second).in1, '/');
}

} // namespace

std::string file_name_of(const std::string& path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

std::optional<std::string> path_within(const std::string& from, std::string reference) {
    reference = with_forward_slashes(std::move(reference));
    // A drive or a URI's scheme.
    const bool has_root = reference.starts_with('/') || reference.find(':') < reference.find('/');
    const std::filesystem::path path = (std::filesystem::path(from).parent_path() / reference).lexically_normal();
    if (has_root || (!path.empty() && *path.begin() == "..")) {
        return std::nullopt;
    }
    return path.generic_string();
}

Result<FoundFile> find_reference(std::span<const std::string> files, const std::string& from,
                                 const std::string& reference, bool loose) {
    const std::optional<std::string> meant = path_within(from, reference);
    if (!meant && !loose) {
        return fail("the path '{}' leaves the package", reference);
    }
    if (meant && std::ranges::binary_search(files, *meant)) {
        return FoundFile{*meant};
    }
    const std::string wanted = "/" + lower_case(meant.value_or(with_forward_slashes(reference)));
    const std::string folder = from.substr(0, from.rfind('/') + 1);
    using Nearness = std::tuple<bool, std::ptrdiff_t, bool, std::ptrdiff_t>;
    std::vector<std::pair<Nearness, std::string>> named_so;
    for (const std::string& file : files) {
        const std::string lowered = "/" + lower_case(file);
        const std::ptrdiff_t ending = shared_steps(std::views::reverse(lowered), std::views::reverse(wanted));
        if (ending > 0) {
            const bool beside = file == folder + file_name_of(file);
            named_so.emplace_back(Nearness(meant && lowered == wanted, shared_steps(file, from), beside, ending), file);
        }
    }
    std::ranges::stable_sort(named_so, std::greater(), [](const auto& named) { return named.first; });
    if (named_so.empty()) {
        return fail("there is no file '{}'", reference);
    }
    if (named_so.size() > 1 && named_so[0].first == named_so[1].first) {
        return fail("there is no file '{}', and it could be {} or {}", reference, named_so[0].second,
                    named_so[1].second);
    }
    return FoundFile{named_so[0].second, !std::get<0>(named_so[0].first)};
}

} // namespace cairn
