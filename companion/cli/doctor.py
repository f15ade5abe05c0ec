"""`companion doctor`: check every part, and say what to do about each."""

import argparse
import os
import sys
from contextlib import nullcontext
from dataclasses import asdict
from itertools import chain

from companion.cli import libraries, options, output
from companion.errors import CompanionError
from companion.service.doctor import Doctor
from companion.service.findings import Finding, Result
from companion.storage.paths import Home
from companion.vision.pictures import save_picture
from hardware.service import ServiceState, service_paused, service_state


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pause", action="store_true", help="stop the service meanwhile, to free its devices")
    parser.add_argument("--picture", type=options.absolute, metavar="IMAGE", help="save what the camera sees")
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    """The status is 1 if any check found a problem."""
    service = service_state()
    pausing = args.pause and service in (ServiceState.RUNNING, ServiceState.FAILING)
    owner = _Terminal() if sys.stdin and sys.stdin.isatty() and not args.json else None
    doctor = Doctor(Home.find(), service, owner, devices_held=service is ServiceState.RUNNING and not pausing)
    missing = libraries.missing()
    installed = Finding("software", Result.PROBLEM if missing else Result.OK, missing or "Every library is there.")
    problems = 0
    with service_paused() if pausing else nullcontext():
        for finding in chain([installed], doctor.examine()):
            problems += finding.result is Result.PROBLEM
            if args.json:
                output.show_json(asdict(finding))
            else:
                mark = finding.result.upper() if finding.result is Result.PROBLEM else finding.result
                output.show(f"{mark:10}{finding.check:9}{finding.text}")
    if not args.json:
        output.show(f"\n{problems or 'No'} problem{'' if problems == 1 else 's'} found.")
    if doctor.camera_stuck:
        os._exit(1)  # an ordinary exit would hang in the driver's own cleanup
    if args.picture:
        if doctor.picture is None:
            raise CompanionError("There is no picture to save. See what the camera check says.")
        save_picture(doctor.picture, args.picture)
    return 1 if problems else 0


class _Terminal:
    def tell(self, text: str) -> None:
        output.show(text)

    def confirms(self, question: str) -> bool:
        print(question, "[y/n] ", end="", flush=True)
        return sys.stdin.readline().strip().lower().startswith("y")
