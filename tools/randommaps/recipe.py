"""Which features a random case may use, and which it turned out to use."""
import random
from pathlib import Path

ODDS = {
    "infinite": 0.25, "margins": 0.4, "colour-key": 0.25, "translucent-art": 0.25, "tile-offset": 0.3,
    "oversize": 0.4, "collection": 0.3, "animation": 0.25, "flips": 0.5, "hex-turns": 0.4, "groups": 0.4,
    "offsets": 0.35, "opacity": 0.25, "tint": 0.25, "invisible": 0.25, "image-layer": 0.3, "repeat": 0.5,
    "tile-objects": 0.4, "alignment": 0.5, "stretch": 0.3, "rotation": 0.3, "templates": 0.4, "shapes": 0.15,
    "text": 0.07, "show-layer": 0.1, "hide-layer": 0.15, "ignore-visibility": 0.15, "scale": 0.2,
    "world": 0.1,
}
# A feature, and those that it rules out.
CONFLICTS = {
    # Tiled's tint bleaches translucent pixels.
    "tint": {"translucent-art"},
    # Tiled premultiplies translucent text twice; enlarged, 1.8.2's other glyph widths exceed the text rule.
    "text": {"opacity", "scale"},
    # Tiled's canvas for a world ignores layer offsets, so a repeat would also end elsewhere.
    "world": {"offsets", "repeat"},
}
# The loosest rule first, with the features that call for it.
RULES = {
    "text": {"text"},
    "outline": {"shapes"},
    "resampled": {"stretch", "rotation", "hex-turns"},
    "rounding": {"translucent-art", "opacity", "tint"},
}


class Recipe(random.Random):
    """The source of every choice in one case. Its files go into `folder`."""

    def __init__(self, seed: str, folder: Path) -> None:
        super().__init__(seed)
        self.folder = folder
        self.used: set[str] = set()
        self.names_given = 0
        self.allowed = {feature for feature, odds in ODDS.items() if self.random() < odds}
        for feature, excluded in CONFLICTS.items():
            if feature in self.allowed:
                self.allowed -= excluded

    def uses(self, feature: str, odds: float = 1) -> bool:
        """Whether to use the feature here. The caller must act on a yes, since it can loosen the rule."""
        chosen = feature in self.allowed and self.random() < odds
        if chosen:
            self.used.add(feature)
        return chosen

    def pick(self, *features: str) -> str:
        feature = self.choice(features)
        self.used.add(feature)
        return feature

    def name(self, stem: str) -> str:
        self.names_given += 1
        return f"{stem}{self.names_given}"

    def color(self) -> str:
        return "#" + self.randbytes(3).hex()

    def rule(self) -> str:
        return next((rule for rule, features in RULES.items() if features & self.used), "exact")
