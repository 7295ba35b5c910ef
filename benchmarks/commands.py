"""What users wait for: whole commands, with warm caches. See docs/findings/speed.md."""

import json
import os
import re
import subprocess
import tempfile
import urllib.request
from functools import partial

import psutil
from timing import OURS, command, fastest

REACTING = "schedules={s: {utterances: 240, repeat: true, caregiver: %s}}"


def run(folder, scenario, *changes, jobs=None):
    """Each call fills a new folder, and gives its path."""

    def work():
        out = tempfile.mkdtemp(dir=folder)
        options = [x for change in changes for x in ("--set", change)]
        command("run", scenario, "--out", out, *options, *(["--jobs", jobs] if jobs else []))
        return out

    return work


def seconds(*works, rounds=3):
    return [x for x, _ in fastest(*works, rounds=rounds)]


def cpu_of(work):
    before = sum(os.times()[2:4])
    work()
    return sum(os.times()[2:4]) - before


def cpu_of_watching(scenario):
    """Every step to the end and, after each look, the two figures that a window has room for."""
    arguments = [OURS, "watch", scenario, "--port", "0"]
    quiet = os.environ | {"BROWSER": "true"}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, env=quiet) as server:
        address = next(x for x in server.stdout.readline().split() if x.startswith("http"))
        looks_shown = {}
        answer = {"step": -1, "running": True}
        while answer["running"]:
            answer = ask(address, wants="step", step=answer["step"] + 1)
            for probe, looks in answer["looks"]:
                if looks != looks_shown.get(probe):
                    panel = ask(address, wants="probe", probe=probe)["html"]
                    figures = re.findall(r'data-name="([^"]+)"', panel)
                    ask(address, wants="probe", probe=probe, figures=figures[:2])
                    looks_shown[probe] = looks
        used = sum(psutil.Process(server.pid).cpu_times()[:2])
        server.terminate()
    return used


def ask(address, **request):
    """As the live view's page does. The address holds the token."""
    body = json.dumps({"tab": "", **request}).encode()
    origin = address.partition("/?")[0]
    asked = urllib.request.Request(address, body, {"Origin": origin})
    with urllib.request.urlopen(asked) as response:
        return json.load(response)


def main(out):
    for scenario, *changes in (["acorns", "replicates=1"], ["yu-smith"]):
        both = seconds(*(run(out, scenario, *changes, jobs=n) for n in (2, 1)))
        print(scenario, *changes, "with 2 jobs and 1: {:.1f} s, {:.1f} s".format(*both))

    short = ("sweep=null", "learners={delta: {}}", "corpus.per_trial=4")
    for redraw in ("false", "true"):
        for jobs in (2, 1):
            few, many = seconds(
                *(
                    run(out, "yu-smith", *short, f"redraw={redraw}", f"replicates={n}", jobs=jobs)
                    for n in (50, 300)
                )
            )
            print(f"A further run, redraw {redraw}, {jobs} jobs: {4 * (many - few):.1f} ms")

    kalman = ("learners={kalman: {}}", "hypotheses=null", "probes.0.every=20")
    for replicates in (1, 10):
        script, reacting = seconds(
            *(
                run(out, "acorns", *kalman, f"replicates={replicates}", REACTING % kind)
                for kind in ("null", "repeat-errors")
            )
        )
        print(f"kalman, {replicates} replicates: {script:.1f} s, or {reacting:.1f} s reacting")

    one = run(out, "sentences", "replicates=1", "learners.nmf=null", "hypotheses=null", jobs=1)
    one()
    print(f"CPU of watch: {cpu_of_watching('sentences'):.1f} s; of run: {cpu_of(one):.1f} s")

    for scenario in ("acorns", "responsive"):
        ((whole, made),) = fastest(run(out, scenario), rounds=1)
        (report,) = seconds(partial(command, "report", made))
        print(f"{scenario}: {whole:.0f} s; its report again: {report:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
