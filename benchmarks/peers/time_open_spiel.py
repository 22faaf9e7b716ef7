"""Prints the CPU seconds that OpenSpiel's C++ bot takes over a first move, at best."""

import sys
from time import process_time

import pyspiel


def seconds(name: str, playouts: int, seed: int) -> float:
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2 * 2**0.5,  # our c = 2, for results that run from −1 to 1
        max_simulations=playouts,
        max_memory_mb=4000,
        solve=False,
        seed=seed,
        verbose=False,
    )
    began = process_time()
    bot.step(game.new_initial_state())
    return process_time() - began


name, playouts, tries = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
print(min(seconds(name, playouts, seed) for seed in range(tries)))
