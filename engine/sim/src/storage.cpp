#include <cairn/sim/storage.hpp>

#include <cairn/core/files.hpp>
#include <cairn/core/os/files.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {

Result<Value> Storage::query(const std::string& topic, const Query& run) const {
    Result<Value> answer = interceptor ? interceptor(topic, run) : run();
    if (listener) {
        listener(topic, answer);
    }
    return answer;
}

bool Storage::has(const std::string& file) const {
    std::error_code ignored;
    return folder.empty() ? memory_.contains(file) : std::filesystem::exists(folder / os::to_file_name(file), ignored);
}

Result<std::string> Storage::read(const std::string& file) const {
    if (!has(file)) {
        return fail("does not exist");
    }
    return folder.empty() ? memory_.at(file) : read_file(folder / os::to_file_name(file));
}

Status Storage::write(const std::string& file, const std::string& bytes) {
    if (folder.empty()) {
        memory_[file] = bytes;
        return {};
    }
    return write_file_durably(folder / os::to_file_name(file), bytes);
}

Status Storage::remove(const std::string& file) {
    std::error_code problem;
    if (folder.empty()) {
        memory_.erase(file);
    } else {
        std::filesystem::remove(folder / os::to_file_name(file), problem);
    }
    return problem ? fail("cannot be deleted: {}", problem.message()) : Status();
}

std::vector<std::string> Storage::files() const {
    if (folder.empty()) {
        return {std::from_range, std::views::keys(memory_)};
    }
    std::vector names(std::from_range, std::views::transform(list_files(folder, 1), os::from_file_name));
    std::ranges::sort(names);
    return names;
}

Status check_storage_name(std::string_view what, std::string_view name) {
    constexpr std::size_t longest = 100;
    constexpr std::string_view banned = R"(/\:*?"<>|)";
    const auto is_banned = [&](char letter) { return (letter >= 0 && letter < ' ') || banned.contains(letter); };
    if (name.empty() || name.size() > longest || name.starts_with('.') || std::ranges::any_of(name, is_banned)) {
        return fail("'{}' cannot name {}: it takes 1 to {} bytes, no dot at the start, and none of {}", name, what,
                    longest, banned);
    }
    return {};
}

} // namespace cairn
