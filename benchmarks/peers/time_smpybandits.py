"""Print SMPyBandits' nanoseconds a step on I₁, for its policy alone in a bare loop."""

import sys
from time import process_time

import numpy as np
from SMPyBandits import Policies

ARMS, HORIZON = 20, 20_000  # its steps cost the same at any length, and are slow
POLICIES = {
    "eg3": lambda: Policies.EpsilonGreedy(ARMS, epsilon=0.1),
    "ucb": lambda: Policies.UCB(ARMS),
    "kl-ucb": lambda: Policies.klUCB(ARMS),
    "thompson": lambda: Policies.Thompson(ARMS),
}


def main(name):
    policy = POLICIES[name]()
    policy.startGame()
    lucks = np.random.default_rng(0).random(HORIZON).tolist()
    began = process_time()
    for luck in lucks:
        arm = policy.choice()
        policy.getReward(arm, float(luck < (arm + 1) / 100))
    print((process_time() - began) / HORIZON * 1e9)


if __name__ == "__main__":
    main(sys.argv[1])
