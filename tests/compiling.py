"""Kernels on demand, for tests that must not be served by plain Python."""

from bandit_engine import Deal, Instance
from bandit_engine.algorithms.players import player
from bandit_engine.running.experiment import Job, play
from bandit_engine.running.pace import Pace, kernel_for
from bandit_engine.running.workers import cores

COINS = Instance([0.4, 0.6])


def compile_now(*algorithms, instance=COINS):
    jobs = [Job(0, player(text), Deal(instance, 1, 0), 1, Pace.WAIT) for text in algorithms]
    coming = [kernel_for(job.series(), job.pace, cores()) for job in jobs]
    assert all(kernel.result() for kernel in coming)


def compiled_batch(deal, algorithm, runs=1):
    compile_now(algorithm, instance=deal.instance)
    return play(Job(0, player(algorithm), deal, runs, Pace.WAIT))
