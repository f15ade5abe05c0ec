"""What every game's corrections share: asking before play is lost, and tracing retold events to the old ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from companion.core.events import CORRECTS, REPEATS, Choice, Command, Event, QuestionError
from companion.phrases import phrase, plural, sentences


def ask_before_losing(lost: Sequence[Event], correction: Command) -> None:
    if not lost or correction.args.get("anyway") is True:
        return
    goes = plural(
        "{count} later call would no longer fit, and would go: {call}",
        "{count} later calls would no longer fit, and would go. The first is: {call}",
        len(lost),
        call=lost[0].text,
    )
    anyway = Choice(phrase("Correct it anyway"), Command(correction.name, {**correction.args, "anyway": True}))
    raise QuestionError(sentences(goes, phrase("Redo can bring the game back as it is now.")), [anyway])


def linked(retold: Sequence[Event], call: Event, later: Sequence[Event]) -> list[Event]:
    """The first call corrects `call`. Any other event repeats, silently, the later one of its time and kind."""
    originals: dict[tuple[float, str, bool], list[Event]] = defaultdict(list)
    for event in later:
        originals[event.t, event.kind, event.call].append(event)
    correction = next((event for event in retold if event.call), None)
    events = []
    for event in retold:
        data = {key: value for key, value in event.data.items() if key not in (REPEATS, CORRECTS)}
        if event is correction:
            events.append(replace(event, data={**data, CORRECTS: call.first_seq}))
        elif alike := originals[event.t, event.kind, event.call]:
            events.append(replace(event, data={**data, REPEATS: alike.pop(0).first_seq}, sound=None))
        else:
            events.append(replace(event, data=data))
    return events
