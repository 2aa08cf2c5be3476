"""Things that people have built, centred on a model's origin."""
from PIL import Image

from .model import EAST, SOUTH, UP, Model, Texel, Texture, plain
from .paint import grain
from .palette import GLASS, LAGOON, PLASTER, RED, SLATE, STONE, STRAW, WOOD, Ramp

STOREY = 14


def masonry(along: float, up: float) -> Texel:
    along += up // 3 % 2 * 3
    return STONE, -1 if up % 3 < 1 or along % 6 < 1 else grain(along / 6, up / 3) * 0.7


def planks(along: float, across: float) -> Texel:
    return WOOD, -1 if along % 4 < 1 else grain(along / 4, 0) * 0.9


def shingles(tones: Ramp, length: float, run: float) -> Texture:
    """For a slope measured from its ridge."""
    def texture(along: float, down: float) -> Texel:
        if down < 1.2 or not 1 <= along < length - 1:
            return tones, 1
        if down > run - 1 or down % 3 < 0.8:
            return tones, -1
        shingle = grain((along + down // 3 % 2 * 2) / 3, down / 3)
        return tones, (shingle > 0.88) - (shingle < 0.12)
    return texture


def facade(length: int, eaves: int, has_door: bool, gable_pitch: float = 0) -> Texture:
    """A half-timbered wall with a window in each bay."""
    bays = length // 9
    bay = length / bays

    def texture(along: float, up: float) -> Texel:
        from_middle, in_bay = abs(along - length / 2), abs(along % bay - bay / 2)
        headroom = eaves + (length / 2 - from_middle) * gable_pitch - up
        shade = -(headroom < 3.5)
        if headroom < 0:
            return None
        if up > eaves:
            return (WOOD, -1) if from_middle < 1 or up < eaves + 1 else (PLASTER, shade)
        if has_door and along // bay == bays // 2 and in_bay < 3.5 and up < 11:
            return WOOD, -2 if in_bay > 2.5 or up > 10 else -0.6 * (along % 2 < 1)
        if up < 3:
            return masonry(along, up + 1)
        if from_middle > length / 2 - 1.5 or (up >= STOREY and up % STOREY < 1.5):
            return WOOD, -1
        if in_bay < 2.5 and 4.5 <= up % STOREY < 10.5:
            return (WOOD, 0) if up % STOREY < 5.5 else (GLASS, -2 if up % STOREY > 8.5 else 0)
        return PLASTER, shade
    return texture


def roof(model: Model, length: float, run: float, ridge: float, pitch: float, tones: Ramp) -> None:
    texture = shingles(tones, length, run)
    for south in (-1, 1):
        model.face((-length / 2, 0, ridge), EAST, (0, south, -pitch), (length, run), texture)


def house(model: Model, length: int, width: int, storeys: int, tones: Ramp) -> Image.Image:
    pitch, eaves = 0.85, storeys * STOREY + 1
    ridge = eaves + width / 2 * pitch
    for sign in (-1, 1):
        model.face((-length / 2, sign * width / 2, 0), EAST, UP, (length, eaves), facade(length, eaves, True))
        model.face((sign * length / 2, -width / 2, 0), SOUTH, UP, (width, ridge),
                   facade(width, eaves, width >= 27, pitch))
    roof(model, length + 4, width / 2 + 2, ridge + 1, pitch, tones)
    model.box((-length / 2 + 4, 2, ridge - 6), (5, 4, 10), masonry, plain(STONE, -3))
    return model.sprite()


def lighthouse(model: Model) -> Image.Image:
    model.cone((0, 5), (11, 11), masonry)
    model.cone((5, 6), (11, 9), plain(STONE))
    model.cone((5, 41), (9, 6), lambda along, up: (RED if up // 9 % 2 else PLASTER, 0.4))
    model.cone((40, 42), (8, 8), plain(SLATE, -1))
    model.cone((42, 43), (8, 4), plain(STONE))
    model.cone((43, 51), (4.5, 4.5), plain(STRAW, 2))
    model.cone((51, 60), (6, 0), plain(RED))
    model.box((-2, 9, 0), (5, 3, 9), plain(WOOD, -2), plain(STONE))
    return model.sprite()


def windmill(model: Model) -> Image.Image:
    span = 29

    def sails(across: float, up: float) -> Texel:
        right, above = across - span, up - span
        a, b = right * 0.8 + above * 0.6, above * 0.8 - right * 0.6
        for out, aside in ((a, b), (b, -a), (-a, -b), (-b, a)):
            if out > span:
                continue
            if out > 0 and abs(aside) < 1:
                return WOOD, -1
            if out > 7 and 0 < aside < 8:
                return (WOOD, 1) if out % 5 < 1 else (PLASTER, 1)
        return None

    model.cone((0, 12), (14, 12.5), masonry)
    model.cone((12, 36), (12.5, 9), plain(PLASTER))
    model.cone((35, 52), (12, 0), lambda along, up: (RED, -(up % 4 < 1)))
    model.box((-3, 12, 0), (7, 3, 10), plain(WOOD, -2), plain(STONE))
    model.face((-span, 15, 36 - span), EAST, UP, (span * 2, span * 2), sails)
    return model.sprite()


def well(model: Model) -> Image.Image:
    model.cone((0, 5), (6, 6), masonry)
    model.cone((5, 5.5), (6, 4), plain(STONE, 1))
    model.cone((3.5, 4), (5, 0), plain(LAGOON, -3))
    for east in (-6, 5):
        model.box((east, -0.5, 4), (1.5, 1.5, 13), plain(WOOD))
    roof(model, 14, 5, 20, 0.8, SLATE)
    return model.sprite()


def haystack(model: Model) -> Image.Image:
    def straw(along: float, up: float) -> Texel:
        return STRAW, grain(along, up / 3) * 1.4 - 0.4

    model.cone((0, 5), (6, 5.5), straw)
    model.cone((5, 12), (5.5, 0.5), straw)
    return model.sprite()


def fence(model: Model) -> Image.Image:
    model.box((-1, -1, 0), (2, 1.5, 9), plain(WOOD, -0.6), plain(WOOD, 1))
    for height in (2, 5.5):
        model.face((-8, 0, height), EAST, UP, (16, 1.6), plain(WOOD, 0))
    return Image.alpha_composite(model.shadow, model.image)


def bridge(model: Model) -> Image.Image:
    """One cell's length of it."""
    model.box((-8, -9, 0), (16, 18, 2), plain(WOOD, -1), planks)
    for south in (-9, 8):
        model.box((-1, south, 0), (2, 1.5, 9), plain(WOOD, -1))
        model.box((-8, south, 6), (16, 1.2, 1.2), plain(WOOD, -1), plain(WOOD, 1))
    return model.image


def sailing_boat(model: Model) -> Image.Image:
    def deck(along: float, across: float) -> Texel:
        spare = 7 * (1 - (abs(along - 14) / 20) ** 2.5) - abs(across - 7)
        return None if spare < 0 else (WOOD, 1) if spare < 1.5 else (WOOD, -1 - (along % 7 < 1))

    for height, step in enumerate((-2, -1, -1, 0)):
        model.face((-16, -7, height), EAST, SOUTH, (34, 14), lambda a, b: deck(a, b) and (RED, step))
    model.face((-16, -7, 4), EAST, SOUTH, (34, 14), deck)
    model.box((1, 0, 4), (1, 1, 32), plain(WOOD))
    model.face((-15, 0, 10), EAST, UP, (16, 25),
               lambda a, up: (PLASTER, 1 - (up % 6 < 1)) if up < 25 * (a / 16) ** 0.8 else None)
    model.face((3, 0, 9), EAST, UP, (12, 22), lambda a, up: (PLASTER, 0) if up < 22 - a * 1.9 else None)
    return model.sprite()
