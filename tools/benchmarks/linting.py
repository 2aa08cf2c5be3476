"""Linting the game. It is measured against a quarter of the time that rendering the game takes."""
from .job import Job

JOBS = [
    Job("game-lint", "lint game --disable unused-tileset --disable dangling-object"),
    Job("game-lint-renders", "-q game -o out/"),
]
