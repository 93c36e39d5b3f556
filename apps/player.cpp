#include <cairn/game.hpp>
#include <cairn/runner/player.hpp>

int main(int argc, char** argv) {
    return cairn::run_player(argc, argv, set_up_game);
}
