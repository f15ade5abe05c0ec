"""Private. A drawn table and scripted players, as a camera, for the demo and tests.

Lengths are millimetres: x to the right, y away from player 1, z up. Angles are degrees, anticlockwise from above.
"""

__all__: list[str] = []
