"""The installer takes every library from apt, so pip never checks that they are there."""

from importlib.util import find_spec

DEBIAN_NAMES = {
    "aiohttp": "python3-aiohttp",
    "av": "python3-av",
    "babel": "python3-babel",
    "cattrs": "python3-cattr",
    "charset_normalizer": "python3-charset-normalizer",
    "cv2": "python3-opencv",
    "gpiozero": "python3-gpiozero",
    "jeepney": "python3-jeepney",
    "numpy": "python3-numpy",
    "PIL": "python3-pil",
    "platformdirs": "python3-platformdirs",
    "segno": "python3-segno",
    "tomlkit": "python3-tomlkit",
    "tqdm": "python3-tqdm",
}


def missing() -> str:
    """What is missing and how to get it, or nothing if all is well."""
    packages = " ".join(package for module, package in DEBIAN_NAMES.items() if not find_spec(module))
    return packages and f"A library is missing. Install the companion again, or run `sudo apt install {packages}`."
