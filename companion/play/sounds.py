"""How each sound goes. Rhythms differ as well as pitches, since an active buzzer has only one note."""

from companion.core.events import Sound
from companion.phrases import phrase
from hardware.buzzer import Note, Tune


def _tune(*notes: tuple[float, float]) -> Tune:
    return tuple(Note(hertz, seconds) for hertz, seconds in notes)


def _rest(seconds: float = 0.05) -> tuple[float, float]:
    return (0, seconds)


TUNES: dict[Sound, Tune] = {
    Sound.READY: _tune((1047, 0.1), _rest(), (1319, 0.1), _rest(), (1568, 0.3)),
    Sound.START: _tune((1319, 0.1), _rest(), (1760, 0.35)),
    Sound.TURN: _tune((2093, 0.12)),
    Sound.UNSEEN: _tune((1568, 0.08), _rest(0.07), (1175, 0.08)),
    Sound.TIME_UP: _tune((880, 1.5)),
    Sound.TICK: _tune((2637, 0.025)),
    Sound.FOUL: _tune((659, 0.35), _rest(0.1), (494, 0.35)),
    Sound.COUNTDOWN: _tune(*[(1047, 0.12), _rest(0.58)] * 3, (2093, 0.3)),
    Sound.QUESTION: _tune((988, 0.3), _rest(), (1319, 0.08), _rest(), (1760, 0.08)),
    Sound.WIN: _tune(*[(1568, 0.1), _rest()] * 3, (2093, 0.3), _rest(), (1568, 0.1), _rest(), (2093, 0.5)),
    Sound.ACCEPTED: _tune((1760, 0.04), _rest(0.04), (2093, 0.04), _rest(0.04), (2637, 0.04)),
    Sound.ERROR: _tune(*[(440, 0.12), _rest(0.08)] * 4),
    Sound.GOODBYE: _tune((1568, 0.3), _rest(), (1319, 0.3), _rest(), (1047, 0.3)),
}
SOUND_OF = {tune: sound for sound, tune in TUNES.items()}

# (what is heard, what it means), for the printed card.
MEANINGS: dict[Sound, tuple[str, str]] = {
    Sound.READY: (phrase("Two short notes and a long one"), phrase("The table is ready")),
    Sound.START: (phrase("A short note, then a long one"), phrase("A round, a game or a duel begins")),
    Sound.TURN: (phrase("One short beep"), phrase("The turn passed, a reveal is settled, or dice clashed")),
    Sound.UNSEEN: (phrase("Two quick notes"), phrase("The turn passed unseen, or one side cannot move")),
    Sound.TIME_UP: (phrase("One long buzz"), phrase("Time is up")),
    Sound.TICK: (phrase("A click"), phrase("That move was legal, or that tap was counted")),
    Sound.FOUL: (phrase("Two long low notes"), phrase("A foul: put it right")),
    Sound.COUNTDOWN: (phrase("Three slow beats and a high note"), phrase("Show your card on the high note")),
    Sound.QUESTION: (phrase("A long note, then two quick ones"), phrase("The table has a question")),
    Sound.WIN: (phrase("A fanfare"), phrase("The game is over")),
    Sound.ACCEPTED: (phrase("Three quick chirps"), phrase("It did as you asked")),
    Sound.ERROR: (phrase("Four low buzzes"), phrase("Something is wrong: look at the phone")),
    Sound.GOODBYE: (phrase("Three long notes, falling"), phrase("The Pi is shutting down")),
}
