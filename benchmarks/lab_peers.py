"""The lab beside pymab and SMPyBandits on I₁, on one core. uv gives each an environment."""

import subprocess
from pathlib import Path

from bandit_engine import i1
from lab_timing import step_ns

PEERS = {
    "pymab": ["pymab==2.0.1"],
    "smpybandits": ["SMPyBandits==0.9.7", "numpy==1.26.4", "scipy==1.11.4", "setuptools"],
}
IN_BOTH = ["eg3", "ucb", "kl-ucb", "thompson"]
IN_PYMAB = ["softmax", "moss", "exp3", "sw-ucb", "discounted-thompson"]


def peer_ns(peer: str, algorithm: str) -> list[float]:
    script = Path(__file__).parent / "peers" / f"time_{peer}.py"
    command = ["uv", "run", "--quiet", "--no-project", "--isolated", "--python", "3.11"]
    command += [f"--with={package}" for package in PEERS[peer]]
    done = subprocess.run([*command, script, algorithm], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{peer} failed:\n{done.stderr}")
    return [float(word) for word in done.stdout.splitlines()[-1].split()]


def main() -> None:
    print("Nanoseconds a step, and how many times ours that is.")
    titles = ["pymab's Rust call", "pymab's run()", "SMPyBandits"]
    print(f"{'':20}{'ours':>6}" + "".join(f"{title:>20}" for title in titles))
    for algorithm in IN_BOTH + IN_PYMAB:
        ours = step_ns(i1(), algorithm, 100_000, 6)
        theirs = peer_ns("pymab", algorithm)
        if algorithm in IN_BOTH:
            theirs += peer_ns("smpybandits", algorithm)
        cells = "".join(f"{each:13,.0f}{each / ours:6,.0f}×" for each in theirs)
        print(f"{algorithm:20}{ours:6.0f}{cells}", flush=True)


if __name__ == "__main__":
    main()
