"""Pages, the canvas that they draw on, and the colours. It knows no bandit."""
