#include <cairn/app/player.hpp>
#include <cairn/game.hpp>

int main(int argc, char** argv) {
    return cairn::run_player(argc, argv, set_up_game);
}
