from .games import GAMES as GAMES
from .games import Position as Position
from .search import Search as Search
