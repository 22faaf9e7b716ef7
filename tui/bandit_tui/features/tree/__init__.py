"""A board game against UCT, with its search laid open."""
