"""Print pymab's nanoseconds a step: its Rust call alone, then its public `run()`.

The arguments are our name for an algorithm, and the problem: i1, testbed, or a number of features.
"""

import sys
from time import process_time

import numpy as np
import pymab
from pymab import policies
from pymab.simulation import run_native_experiment

POLICIES = {
    "eg3": (policies.EpsilonGreedyPolicy, {"epsilon": 0.1}),
    "ucb": (policies.UCBPolicy, {}),
    "kl-ucb": (policies.KLUCBPolicy, {}),
    "thompson": (policies.BernoulliThompsonSamplingPolicy, {}),
    "softmax": (policies.SoftmaxPolicy, {"temperature": 0.01}),
    "moss": (policies.MOSSPolicy, {"horizon": 100_000}),
    "exp3": (policies.EXP3Policy, {"gamma": 0.1}),
    "sw-ucb": (policies.SlidingWindowUCBPolicy, {"window_size": 200}),
    "discounted-thompson": (
        policies.DiscountedBernoulliThompsonSamplingPolicy,
        {"discount_factor": 0.99},
    ),
    "bayes-ucb": (policies.BernoulliBayesianUCBPolicy, {}),
    "gradient": (policies.GradientBanditPolicy, {}),
    "normal-thompson": (policies.GaussianThompsonSamplingPolicy, {}),
    "linucb": (policies.LinUCBPolicy, {}),
    "linear-thompson": (policies.LinearThompsonSamplingPolicy, {"exploration_scale": 0.5}),
}


def setting(problem):
    """The environment, the sizes that a policy is told, the horizon and the number of runs."""
    luck = np.random.default_rng(0)
    if problem == "i1":
        coins = pymab.BanditEnvironment(np.arange(1, 21) / 100, pymab.BernoulliReward())
        return coins, {"n_arms": 20}, 100_000, 1
    if problem == "testbed":
        bells = pymab.BanditEnvironment(luck.normal(size=10), pymab.GaussianReward())
        return bells, {"n_arms": 10}, 1000, 100
    sizes = {"n_arms": 10, "n_features": int(problem)}
    contexts = pymab.GaussianContextProvider(**sizes)
    linear = pymab.LinearContextualEnvironment(luck.normal(size=(10, int(problem))), contexts)
    return linear, sizes, 10_000, 1


def fastest(call):
    """The best of up to 15 tries in about two seconds, as for the lab."""
    seconds = []
    while len(seconds) < 15 and sum(seconds) < 2:
        began = process_time()
        call()
        seconds.append(process_time() - began)
    return min(seconds)


def main(name, problem):
    (policy, constants), (environment, sizes, horizon, runs) = POLICIES[name], setting(problem)
    config = pymab.ExperimentConfig(horizon=horizon, n_replicates=runs, seed=0)

    def native():
        run_native_experiment(
            environment=environment,
            policies={name: policy(**sizes, **constants)},
            horizon=horizon,
            n_replicates=runs,
            seed=0,
            reward_coupling=config.reward_coupling,
            record_contexts=False,
        )

    field = {name: policy(**sizes, **constants)}
    public = pymab.Experiment(environment=environment, policies=field, config=config)
    print(*(fastest(call) / (horizon * runs) * 1e9 for call in (native, public.run)))


if __name__ == "__main__":
    main(*sys.argv[1:])
