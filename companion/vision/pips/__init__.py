"""Private. Finds pip dice in any picture and reads their top faces, with no profile."""

__all__: list[str] = []
