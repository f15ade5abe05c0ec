"""The installer, always under --root: it runs neither apt nor any service there."""

import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

from companion.cli.libraries import DEBIAN_NAMES

CHECKOUT = Path(__file__).parents[2]
INSTALLER = CHECKOUT / "systemd/install.sh"
ENABLED = "etc/systemd/system/multi-user.target.wants/companion.service"
DATA = "var/lib/companion"
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "SUDO_USER": "ada", "OPENBLAS_NUM_THREADS": "1"}

pytestmark = pytest.mark.usefixtures("debian")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def blank_pi(root, codename="bookworm"):
    write(root / "etc/os-release", f"ID=debian\nVERSION_CODENAME={codename}\n")
    write(root / "etc/rpi-issue", "Raspberry Pi reference\n")
    write(root / "etc/passwd", "root:x:0:0::/root:/bin/sh\nada:x:1000:1000::/home/ada:/bin/sh\n")
    write(root / "etc/group", "root:x:0:\nvideo:x:44:ada\nada:x:1000:\n")
    return root


def install(root, *options, installer=INSTALLER, replacing=""):
    """`replacing` is shell code that redefines some of the installer's functions."""
    command = ["bash", "-c", f'source "$1"; shift; {replacing}\nmain "$@"', "test"] if replacing else []
    command += [installer, "--root", root, *options]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)


def failing(words):
    return f'on_machine() {{ [[ $* != *"{words}"* ]]; }}'


def contents(folder):
    def content(path):
        return path.readlink() if path.is_symlink() else path.is_dir() or path.read_bytes()

    return {path.relative_to(folder): content(path) for path in folder.rglob("*")}


def companion(root, *arguments):
    environment = ENVIRONMENT | {"COMPANION_HOME": str(root / DATA)}
    command = [root / "usr/local/bin/companion", *arguments]
    return subprocess.run(command, env=environment, cwd=root, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def first_install(tmp_path_factory, debian):
    root = blank_pi(tmp_path_factory.mktemp("a Pi"))
    done = install(root)
    assert done.returncode == 0, done.stderr
    return root, done.stdout


@pytest.fixture
def used_pi(first_install, tmp_path):
    root = shutil.copytree(first_install[0], tmp_path / "root", symlinks=True)
    write(root / DATA / "settings.toml", "[page]\nport = 9090\n")
    write(root / DATA / "profiles/dotto.profile", "learned")
    write(root / DATA / "hotspot.json", '{"version": 1, "name": "Tabletop-AB23", "password": "kept-for-good"}')
    return root


@pytest.fixture
def checkout(tmp_path):
    """A copy to upgrade from."""
    wanted = ["pyproject.toml", "README.md", "LICENSE", "companion", "hardware", "calibration", "systemd"]
    (tmp_path / "checkout").mkdir()
    subprocess.run(["cp", "-r", *wanted, tmp_path / "checkout"], cwd=CHECKOUT, check=True)
    return tmp_path / "checkout"


def test_the_scripts_pass_shellcheck(needs):
    needs("shellcheck")
    done = subprocess.run(["shellcheck", *INSTALLER.parent.glob("*.sh")], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_it_ends_with_the_address_which_is_also_on_the_card(first_install):
    root, said = first_install
    address = re.fullmatch(r"The table is at (http://[^/]+\.local:8080/)", said.splitlines()[-1])[1]
    assert address in (root / "opt/companion/card.html").read_text()


def test_the_service_has_a_user_and_is_enabled_and_started(first_install):
    root, said = first_install
    assert re.search(r"^companion:.*:/var/lib/companion:.*nologin$", (root / "etc/passwd").read_text(), re.M)
    groups = (root / "etc/group").read_text()
    assert re.search(r"^companion:.*:ada$", groups, re.M)
    assert re.search(r"^gpio:", groups, re.M)
    assert (root / ENABLED).is_symlink()
    assert (root / "etc/polkit-1/rules.d/50-companion.rules").exists()
    assert "systemctl restart companion.service" in said


def test_all_that_the_unit_names_is_installed(first_install):
    root, _ = first_install
    text = (root / "etc/systemd/system/companion.service").read_text()
    named = [*re.findall(r"/(opt/[\w/.]+)", text), "etc/systemd/system/companion-shutdown.service"]
    assert [name for name in named if not (root / name).exists()] == []
    assert "serve" in companion(root, "--help")


def test_every_dependency_comes_from_apt_and_numpy_is_left_alone(first_install):
    root, said = first_install
    (apt,) = (line.split() for line in said.splitlines() if "apt-get" in line and " install " in line)
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    in_debian = {"opencv-python-headless": "opencv", "pillow": "pil", "numpy": "opencv", "cattrs": "cattr"}
    names = [re.match(r"[\w-]+", text)[0] for text in [*project["dependencies"], "picamera2", "lgpio"]]
    assert {f"python3-{in_debian.get(name, name)}" for name in names} | {"avahi-daemon"} <= set(apt)
    assert len(DEBIAN_NAMES) == len(project["dependencies"])
    assert set(DEBIAN_NAMES.values()) - set(apt) == {"python3-numpy"}
    (packages,) = (root / "opt/companion/current").glob("lib/*/site-packages")
    assert [path.name.split("-")[0] for path in packages.glob("*.dist-info")] == ["tabletop_companion"]


def test_everything_in_the_packages_is_installed_and_readable_by_the_service(first_install):
    (packages,) = (first_install[0] / "opt/companion/current").glob("lib/*/site-packages")
    assert (packages / "companion/web/static/index.html").exists()
    assert [path for path in packages.rglob("*") if not path.stat().st_mode & 0o004] == []


def test_running_it_again_upgrades_and_keeps_the_data(used_pi, checkout):
    project = checkout / "pyproject.toml"
    project.write_text(re.sub(r'(?m)^version = ".*"', 'version = "99.0"', project.read_text()))
    before = [contents(folder) for folder in (used_pi / DATA, used_pi / "etc", checkout)]
    done = install(used_pi, installer=checkout / "systemd/install.sh")
    assert done.stdout.endswith(".local:9090/\n"), done.stderr
    assert "kept-for-good" in (used_pi / "opt/companion/card.html").read_text()
    assert companion(used_pi, "--version") == "99.0\n"
    assert [contents(folder) for folder in (used_pi / DATA, used_pi / "etc", checkout)] == before
    assert {path.name for path in (used_pi / "opt/companion").iterdir()} == {"b", "card.html", "current"}


def test_the_guides_upgrade_command_fetches_the_new_installer_and_runs_it(tmp_path, checkout, needs):
    needs("git")
    command = re.search(r"## Upgrade.*?```sh\n(.*?)```", (CHECKOUT / "docs/guide/install.md").read_text(), re.S)[1]
    script = f"""
        commit() {{ git add systemd *.toml && git -c user.name=Ada -c user.email=ada@example.org commit -m .; }}
        git init && commit && git clone . ~/companion
        sed -i 's/Building the/Building the newer/' systemd/install.sh && commit
        sudo() {{ "$@" --root ~/pi --dry-run; }}
        {command}"""
    blank_pi(tmp_path / "pi")
    environment = ENVIRONMENT | {"HOME": str(tmp_path)}
    done = subprocess.run(["bash", "-ec", script], cwd=checkout, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Building the newer" in done.stdout) == (0, True), done.stderr


def test_a_broken_upgrade_changes_nothing(used_pi, checkout):
    (checkout / "companion/cli/serve.py").write_text("import a_missing_module")
    before = contents(used_pi)
    done = install(used_pi, installer=checkout / "systemd/install.sh")
    assert (done.returncode, contents(used_pi)) == (1, before)
    assert re.search("a_missing_module.*did not build", done.stderr, re.S)


def test_apt_is_left_out_once_it_has_nothing_to_add(tmp_path):
    root = blank_pi(tmp_path)
    names = re.search(r"--no-install-recommends (.*)", install(root, "--dry-run").stdout)[1].split()
    entry = "Package: {}\nStatus: install ok installed\nVersion: 1\nArchitecture: all\n\n"
    for installed, fetches in ((names[1:], True), (names, False)):
        write(root / "var/lib/dpkg/status", "".join(map(entry.format, installed)))
        assert ("apt-get" in install(root, "--dry-run").stdout) == fetches


def test_without_a_network_it_says_so_and_changes_nothing(tmp_path):
    before = contents(blank_pi(tmp_path))
    done = install(tmp_path, replacing=failing("apt-get"))
    assert (done.returncode, contents(tmp_path)) == (1, before)
    assert "Check the network" in done.stderr


def test_a_service_that_does_not_start_is_not_called_installed(tmp_path):
    done = install(blank_pi(tmp_path), "--dry-run", replacing=failing("restart companion"))
    assert (done.returncode, "journalctl -u companion" in done.stderr) == (1, True)


@pytest.mark.parametrize("options", [[], ["--uninstall"], ["--purge"]])
def test_a_dry_run_changes_nothing(used_pi, options):
    before = contents(used_pi)
    done = install(used_pi, "--dry-run", *options)
    assert (done.returncode, contents(used_pi)) == (0, before)
    assert "would run: rm -rf" in done.stdout


def test_uninstalling_needs_no_checkout_and_keeps_the_data(used_pi):
    data = contents(used_pi / DATA)
    assert install(used_pi, "--uninstall", installer=used_pi / "opt/companion/current/install.sh").returncode == 0
    assert install(used_pi, "--uninstall").returncode == 0
    assert list(used_pi.rglob("*companion*")) == [used_pi / DATA]
    assert contents(used_pi / DATA) == data


def test_purging_leaves_nothing(used_pi):
    for _ in range(2):
        done = install(used_pi, "--purge")
        assert (done.returncode, done.stderr) == (0, "")
    assert list(used_pi.rglob("*companion*")) == []
    assert "companion" not in (used_pi / "etc/passwd").read_text() + (used_pi / "etc/group").read_text()


@pytest.mark.parametrize(("codename", "accepted"), [("bullseye", False), ("bookworm", True), ("trixie", True)])
def test_only_a_supported_system_is_accepted(tmp_path, codename, accepted):
    said = install(blank_pi(tmp_path, codename), "--dry-run").stdout
    assert ("A real run would stop" not in said) == accepted


@pytest.mark.parametrize(
    ("options", "words"),
    [([], "not 64-bit Pi OS"), (["--prge"], "no option '--prge'"), (["--root"], "needs a folder")],
)
def test_a_refusal_is_one_line_and_changes_nothing(tmp_path, options, words):
    done = install(tmp_path, *options)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, words in line, contents(tmp_path)) == (1, True, {})


@pytest.mark.parametrize(("login_groups", "said"), [("ada companion", "0002 doctor"), ("ada", "sudo -u ada")])
def test_the_launcher_joins_the_group_that_shares_the_data(tmp_path, login_groups, said):
    programs = {
        "id": f'case "$*" in -un) echo ada;; -nG) echo {login_groups};; *) echo ada companion;; esac',
        "sudo": 'echo sudo "$1" "$2"',
        "companion": 'echo "$(umask)" "$@"',
    }
    for name, code in programs.items():
        write(tmp_path / "bin" / name, f"#!/bin/sh\n{code}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    launcher = shutil.copy(INSTALLER.with_name("launcher.sh"), tmp_path)
    environment = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin"}
    assert subprocess.check_output([launcher, "doctor"], env=environment, text=True).strip() == said
