"""The command and its page, in a real browser."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
import yaml


@pytest.fixture
def watch(tmp_path):
    """Starts the command, and gives its process and its address."""
    with ExitStack() as stack:

        def start(scenario, port=0):
            (path := tmp_path / "study.yaml").write_text(yaml.safe_dump(scenario, sort_keys=False))
            command = [sys.executable, "-c", "from firstwords.simulation.cli import app; app()"]
            command += ["watch", path, "--port", str(port)]
            quiet = os.environ | {"BROWSER": "true"}  # a command that opens nothing
            process = stack.enter_context(
                subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet)
            )
            stack.callback(process.kill)
            return process, re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]

        yield start


def press(browser, name):
    browser.find_element("id", name).click()


def see(browser, text):
    browser.find_element("xpath", f"//main[contains(., '{text}')]")


def heard(browser):
    browser.find_element("tag name", "progress")  # waits for the first answer
    return browser.execute_script("return document.querySelector('progress').value")


def test_one_can_step_play_and_choose(browser, watch, trials, markup):
    process, address = watch(trials)
    browser.get(address)
    browser.execute_script("document.getElementById('speed').value = 5")
    press(browser, "step")
    see(browser, "1 of 6 utterances")
    assert browser.find_element("id", "utterance").text == "ball"
    press(browser, "play")
    see(browser, "6 of 6 utterances")
    see(browser, "Accuracy: 1.00")
    assert browser.find_element("id", "scene").text == markup
    now, curve, *_ = browser.find_elements("css selector", ".panels section")
    assert now.rect["y"] == curve.rect["y"]

    browser.find_element("xpath", "//option[.='runs out']").click()
    see(browser, "schedule runs out")
    assert heard(browser) == 0
    press(browser, "play")
    see(browser, "no utterance left")

    loaded = browser.execute_script("return performance.getEntriesByType('resource')")
    assert loaded and all(x["name"].startswith(address) for x in loaded)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_play_stops_at_once_and_outlives_a_dropped_connection(browser, watch, trials):
    trials["schedules"] = {"long": {"utterances": 900, "repeat": True}}
    process, address = watch(trials)
    browser.get(address)
    browser.execute_script("document.getElementById('speed').value = 3")
    for button in ("play", "reset"):
        press(browser, "play")
        browser.find_element("xpath", f"//progress[@value > {heard(browser) + 3}]")
        # At this speed a step is always under way. It must not arrive after the click.
        click = f"document.getElementById('{button}').click();"
        then = browser.execute_script(f"{click} return document.querySelector('progress')?.value")
        time.sleep(0.3)
        assert browser.find_element("tag name", "progress") and heard(browser) == (then or 0)

    press(browser, "play")
    browser.find_element("xpath", "//progress[@value > 5]")
    process.kill()
    browser.find_element("xpath", "//*[@id='trouble'][contains(., 'connection')]")
    before = heard(browser)
    watch(trials, address.rpartition(":")[2])
    browser.find_element("xpath", f"//progress[@value > {before}]")
    assert not browser.find_element("id", "trouble").text
