#include <cairn/runner/flags.hpp>

#include <cairn/core/os/paths.hpp>
#include <cairn/runner/player.hpp>

namespace cairn {
namespace {

glm::ivec2 parse_size(const std::string& text) {
    const std::size_t separator = text.find_first_of("xX");
    if (separator == std::string::npos) {
        throw CLI::ValidationError("--size", fmt("expected a width and a height, as in 1280x720, got '{}'", text));
    }
    return {parse_number("--size", text.substr(0, separator), 1, Image::longest_side),
            parse_number("--size", text.substr(separator + 1), 1, Image::longest_side)};
}

} // namespace

void add_engine_flags(CLI::App& run, RunOptions& options) {
    add_number(run, "--threads", options.threads, 1, 256, "Threads to work on (default: one for each core)");
    const std::map<std::string, ScriptOptions::Jit> modes{
        {"on", ScriptOptions::Jit::on}, {"off", ScriptOptions::Jit::off}, {"log", ScriptOptions::Jit::log}};
    run.add_option_function<std::string>(
           "--jit", [modes, &options](const std::string& mode) { options.jit = modes.at(mode); },
           "Compile Lua, interpret it, or compile it and list the traces (default: on)")
        ->check(CLI::IsMember({"on", "off", "log"}))
        ->type_name("");
}

void add_recording_flags(CLI::App& run, RunOptions& options) {
    CLI::Option* record =
        run.add_option("--record", options.record, "Write all that is needed to play this run again")->type_name("F");
    add_number(run, "--hash-every", options.hash_every, 1, INT_MAX,
               "With --record: ticks between state hashes (default: a second's)");
    CLI::Option* random =
        run.add_flag("--random-input", options.random_input, "Press keys and move the mouse at random, by --seed");
    run.add_option_function<std::string>(
           "--saves", [&](const std::string& folder) { options.saves = folder; },
           "Store saves here (default: in the user's data folder)")
        ->type_name("DIR");
    CLI::Option* load =
        run.add_option("--load", options.load, "Load this save before the first tick")->type_name("SLOT");
    CLI::Option* replay = run.add_option("--replay", options.replay, "Play a recording, and exit 1 where it diverges")
                              ->type_name("F")
                              ->excludes(record, random, load);
    run.add_flag("--unchecked", options.unchecked, "With --replay: only warn where it diverges")->needs(replay);
    add_number(run, "--sync-test", options.sync_test, 1, 600,
               "After each tick, go back this many and run them again; exit 1 if they differ");
}

void add_run_flags(CLI::App& run, RunOptions& options) {
    run.add_flag("--headless", options.headless, "No window, and as fast as the machine can");
    run.add_flag("--render", options.render, "With --headless: draw every tick, not only for a screenshot");
    add_number<std::int64_t>(run, "--ticks", options.ticks, 0, INT64_MAX, "Stop after this many ticks");
    add_number<std::uint64_t>(run, "--seed", options.seed, 0, UINT64_MAX, "Seeds math.random (default: 0)");
    add_engine_flags(run, options);
    run.add_option_function<std::string>(
           "--size", [&](const std::string& text) { options.size = parse_size(text); },
           "The picture's size in pixels (default: from cairn.json)")
        ->type_name("WxH");
    run.add_option("--screenshot", options.screenshot, "Write a picture of the last tick")
        ->check([](const std::string& file) {
            const std::filesystem::path extension = std::filesystem::path(file).extension();
            return extension.empty() || extension == ".png" || extension == ".PNG" ? ""
                                                                                   : "screenshots are written as .png";
        })
        ->type_name("F.png");
    run.add_option("--stats", options.stats, "Write the state hash, timings and draw counts")->type_name("F.json");
}

int run_player(int argument_count, char** arguments, SetUp set_up) {
    CLI::App player("Plays the game in this folder.", "play");
    player.set_version_flag("--version", "cairn " CAIRN_VERSION);
    player.footer(exit_codes);
    RunOptions options{.folder = os::program_path().parent_path(), .set_up = std::move(set_up)};
    add_run_flags(player, options);
    add_recording_flags(player, options);
    try {
        player.parse(argument_count, arguments);
    } catch (const CLI::ParseError& error) {
        return player.exit(error) == 0 ? 0 : wrong_usage;
    }
    return run_game(options);
}

} // namespace cairn
