"""Small random maps that tmrender and tmxrasterizer 1.8.2 should draw alike.

Where 1.8.2 is wrong, or differs from current Tiled, the generator keeps away and a comment says why.
It never uses what 1.8.2 lacks: oblique maps, blend modes, capsules, object opacity, sub-rectangles,
tilerendersize and fillmode.
"""
