"""Print pymab's nanoseconds a step on I₁: its Rust call alone, then its public `run()`."""

import sys
from time import process_time

import numpy as np
from pymab import BanditEnvironment, Experiment, ExperimentConfig, policies
from pymab.distributions import BernoulliReward
from pymab.simulation import run_native_experiment

ARMS, HORIZON = 20, 100_000
POLICIES = {
    "eg3": lambda: policies.EpsilonGreedyPolicy(n_arms=ARMS, epsilon=0.1),
    "ucb": lambda: policies.UCBPolicy(n_arms=ARMS),
    "kl-ucb": lambda: policies.KLUCBPolicy(n_arms=ARMS),
    "thompson": lambda: policies.BernoulliThompsonSamplingPolicy(n_arms=ARMS),
    "softmax": lambda: policies.SoftmaxPolicy(n_arms=ARMS, temperature=0.01),
    "moss": lambda: policies.MOSSPolicy(n_arms=ARMS, horizon=HORIZON),
    "exp3": lambda: policies.EXP3Policy(n_arms=ARMS, gamma=0.1),
    "sw-ucb": lambda: policies.SlidingWindowUCBPolicy(n_arms=ARMS, window_size=200),
    "discounted-thompson": lambda: policies.DiscountedBernoulliThompsonSamplingPolicy(
        n_arms=ARMS, discount_factor=0.99
    ),
}


def step_ns(call):
    """The best of up to 15 tries in about two seconds, as for the lab."""
    seconds = []
    while len(seconds) < 15 and sum(seconds) < 2:
        began = process_time()
        call()
        seconds.append(process_time() - began)
    return min(seconds) / HORIZON * 1e9


def main(name):
    means = np.arange(1, ARMS + 1) / 100
    environment = BanditEnvironment(means=means, reward_model=BernoulliReward())
    config = ExperimentConfig(horizon=HORIZON, n_replicates=1, seed=0)

    def native():
        run_native_experiment(
            environment=environment,
            policies={name: POLICIES[name]()},
            horizon=HORIZON,
            n_replicates=1,
            seed=0,
            reward_coupling=config.reward_coupling,
            record_contexts=False,
        )

    public = Experiment(environment=environment, policies={name: POLICIES[name]()}, config=config)
    print(step_ns(native), step_ns(public.run))


if __name__ == "__main__":
    main(sys.argv[1])
