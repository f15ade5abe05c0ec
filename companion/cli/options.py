"""Arguments that several commands share."""

import argparse
from dataclasses import replace
from pathlib import Path

from companion.core.match import Match, Switch
from companion.games import GAME_NAMES, all_games, game_named
from companion.games.game import Game
from companion.languages.translator import LANGUAGES
from companion.storage.paths import Home
from companion.storage.settings import CAMERAS, Settings, load_settings
from hardware.cameras import is_stream_address, without_password

_RULE = "rule_"


def absolute(text: str) -> Path:
    """Resolved at once, because importing lgpio may change the working directory."""
    return Path(text).absolute()


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=str.lower, choices=GAME_NAMES)
    parser.add_argument(
        "--profile", type=absolute, metavar="PATH", help="the set's profile (default: the one in the data folder)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", type=str.lower, choices=LANGUAGES, help="of what is said to the players")


def add_camera(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--camera", type=_camera, metavar="SOURCE", help="auto, pi, usb, usb:N, none, or an MJPEG or RTSP address"
    )


def _camera(text: str) -> str:
    if is_stream_address(text):
        return text.strip()
    if text.lower() not in CAMERAS:
        raise argparse.ArgumentTypeError(
            f"{without_password(text)[:60]!r} is not a camera. "
            "Choose auto, pi, usb, usb:N, none, or an address that starts with http:// or rtsp://"
        )
    return text.lower()


def add_match(parser: argparse.ArgumentParser, *, replaying: bool) -> None:
    parser.add_argument("--players", metavar="N|NAMES", help="how many play, or their names with commas between")
    flags: dict[str, tuple[Switch, list[str]]] = {}
    for game in all_games():
        for switch in game.switches:
            if replaying or not switch.replay_only:
                flags.setdefault(switch.name, (switch, []))[1].append(game.name)
    rules = parser.add_argument_group("house rules")
    for name, (switch, games) in flags.items():
        is_flag = isinstance(switch.default, bool)
        rules.add_argument(
            f"--{name.replace('_', '-')}",
            dest=_RULE + name,
            metavar="yes|no" if is_flag else "|".join(switch.choices) or ("N,N" if switch.per_player else "N"),
            nargs="?" if is_flag else None,
            const="yes" if is_flag else None,
            help=f"{', '.join(games)}: {switch.label} (default: {switch.default})".replace("%", "%%"),
        )


def home_from(args: argparse.Namespace) -> Home:
    chosen = {game_named(args.game).set_name: args.profile} if args.profile else {}
    return replace(Home.find(), chosen_profiles=chosen)


def settings_from(args: argparse.Namespace, home: Home) -> Settings:
    settings = load_settings(home.settings)
    return replace(
        settings,
        camera_source=args.camera or settings.camera_source,
        table_language=getattr(args, "language", None) or settings.table_language,
    )


def match_from(args: argparse.Namespace, game: Game, usual: Match) -> Match:
    """The usual match, changed by whatever the flags say."""
    players: int | list[str] = list(usual.players)
    rules = dict(usual.rules)
    if args.players is not None:
        counted = args.players.strip().lstrip("-").isdecimal() and len(args.players) < 10
        players = int(args.players) if counted else args.players.split(",")
        for switch in game.switches:
            if switch.per_player:
                # A value that everyone had carries over to the new players. Personal ones do not.
                shared = set(rules[switch.name])
                rules[switch.name] = shared.pop() if len(shared) == 1 else switch.default
    for key, value in vars(args).items():
        if key.startswith(_RULE) and value is not None:
            rules[key.removeprefix(_RULE)] = value
    return game.match(players, rules)
